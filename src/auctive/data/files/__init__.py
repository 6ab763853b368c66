"""Files to frames and back: the only place that knows file formats."""

from auctive.data.files.reading import read_table
from auctive.data.files.writing import table_bytes, write_table, write_todo
from auctive.data.names import find_column

__all__ = ["find_column", "read_table", "table_bytes", "write_table", "write_todo"]
