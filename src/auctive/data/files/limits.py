"""How large a file may be."""

import polars as pl

from auctive.errors import AuctiveError

MOST_ROWS = 50_000_000
MOST_COLUMNS = 100_000
MOST_CHARACTERS = 10_000_000
"""In one cell."""
MOST_BYTES = 8_000_000_000
"""Once unpacked."""
MOST_SHEET_CELLS = 200_000_000
"""In the rectangle that holds a sheet's cells, all of which is loaded."""


def check(count: int, most: int, what: str) -> None:
    if count > most:
        raise AuctiveError(f"it has more than {most:,} {what}, which is the limit. Split it up.")


def check_bytes(count: int) -> None:
    check(count, MOST_BYTES, "bytes unpacked")


def check_shape(rows: int, columns: int) -> None:
    check(rows, MOST_ROWS, "rows")
    check(columns, MOST_COLUMNS, "columns")


def check_frame(frame: pl.DataFrame) -> None:
    check_shape(*frame.shape)
    for series in frame.get_columns():
        if series.dtype == pl.String and series.estimated_size() > MOST_CHARACTERS:
            longest = series.str.len_chars().fill_null(0).to_numpy().max()
            check(longest, MOST_CHARACTERS, f"characters in one cell of column {series.name!r}")
