"""The project's copy of the data: blocks of rows as Parquet, with the cells as they came."""

from collections import defaultdict
from collections.abc import Sequence
from io import BytesIO
from itertools import accumulate
from sqlite3 import Connection
from threading import Lock

import polars as pl

from auctive.data.files import limits
from auctive.project.store import Store

BLOCK_BYTES = 16_000_000
"""Small enough that reading one never keeps a writer waiting."""


def packed(frame: pl.DataFrame) -> list[tuple[int, bytes]]:
    """The frame as blocks, each with its number of rows."""
    step = max(1, int(BLOCK_BYTES * len(frame) / max(1, frame.estimated_size())))
    found = []
    for block in frame.iter_slices(step):
        block.write_parquet(buffer := BytesIO(), statistics=False)
        found.append((len(block), buffer.getvalue()))
    return found


def append(db: Connection, first_row: int, blocks: Sequence[tuple[int, bytes]]) -> None:
    for n_rows, parquet in blocks:
        db.execute("INSERT INTO blocks VALUES (?, ?, ?)", (first_row, n_rows, parquet))
        first_row += n_rows


class Rows:
    """Reads each block once."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, Lock()
        self._frame = pl.DataFrame()

    def frame(self) -> pl.DataFrame:
        frame = self._frame
        query = "SELECT first_row, n_rows FROM blocks WHERE first_row >= ? ORDER BY first_row"
        if fresh := self._store.read(query, len(frame)):
            starts, sizes = zip(*fresh, strict=True)
            *expected, total = accumulate(sizes, initial=len(frame))
            if list(starts) != expected or total > limits.MOST_ROWS:
                raise self._store.damaged("its blocks of rows do not add up")
            parts = [self._block(*block) for block in fresh]
            frame = stacked([frame, *parts] if len(frame) else parts)
            with self._lock:
                self._frame = max(self._frame, frame, key=len)
        return frame

    def _block(self, first_row: int, n_rows: int) -> pl.DataFrame:
        parquet = self._store.value("SELECT parquet FROM blocks WHERE first_row = ?", first_row)
        try:
            block = pl.read_parquet(BytesIO(parquet), n_rows=n_rows)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, TypeError):
            block = pl.DataFrame()
        if len(block) != n_rows:
            raise self._store.damaged(f"the rows from {first_row} on cannot be read")
        return block


def stacked(frames: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """Frames one below another. A column whose types do not mix becomes text."""
    types: dict[str, set[pl.DataType]] = defaultdict(set)
    for frame in frames:
        for name, dtype in frame.schema.items():
            types[name] |= {dtype} - {pl.Null()}
    mixed = [n for n, t in types.items() if len(t) > 1 and not all(d.is_numeric() for d in t)]
    alike = [
        f.with_columns(as_text(f[name]) for name in mixed if name in f.columns) for f in frames
    ]
    return pl.concat(alike, how="diagonal_relaxed")


def as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Duration):
        cells = [None if cell is None else str(cell) for cell in column.to_list()]
        return pl.Series(column.name, cells, dtype=pl.String)
    return column.cast(pl.String)


def search(frame: pl.DataFrame, text: str, limit: int) -> list[int]:
    """The first rows that hold every word of `text`, in any column and any case."""
    words, found, start = text.lower().split(), list[int](), 0
    for block in frame.iter_slices(20_000) if words else ():
        cells = pl.DataFrame([as_text(column) for column in block])
        joined = cells.select(
            pl.concat_str(pl.all(), separator="\n", ignore_nulls=True).alias("all")
        )
        lower = joined.select(pl.col("all").str.to_lowercase())
        has = pl.all_horizontal(pl.col("all").str.contains(word, literal=True) for word in words)
        found += [start + row for row in lower.select(has).to_series().arg_true().head(limit)]
        start += len(block)
        if len(found) >= limit:
            break
    return found[:limit]
