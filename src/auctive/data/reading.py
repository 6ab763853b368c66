"""The user's rows to a typed table: the one way in, for the library and for files."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from auctive.arrays import Floats, blocks
from auctive.data import cells, kinds
from auctive.data.frames import as_polars, as_rows, has_names
from auctive.data.table import CODED, MEASURED, UNSEEN, Column, Kind, Schema, Table
from auctive.errors import AuctiveError, unknown

MICROSECONDS_A_DAY = 86_400e6


def as_table(X: Any, *, columns: Mapping[str, Kind] | None = None, prune: bool = True) -> Table:
    """Work out what each column of `X` holds, and read it.

    `columns` overrules that for the columns it names. With `prune`, ids and constant columns are
    left out. A `Table` comes back as it is.
    """
    if isinstance(X, Table):
        return X
    rows = as_rows(X)
    if sparse.issparse(rows):
        return read_as(Schema((), named=False, sparse_width=rows.shape[1]), rows)
    if _is_matrix(rows) and not columns:
        described = [Column(f"x{j}", "number") for j in range(rows.shape[1])]
        # The first rows clear nearly every column, which spares a pass over a large matrix.
        head = np.nan_to_num(rows[:200].astype(np.float64))
        doubtful = (head == head.round()).all(axis=0) | (head == head[:1]).all(axis=0)
        suspects = {j: pl.Series(f"x{j}", rows[:, j]) for j in np.flatnonzero(doubtful & prune)}
    else:
        frame, given = as_polars(rows), columns or {}
        for name in given.keys() - set(frame.columns):
            raise unknown("column", name, frame.columns)
        described = [kinds.describe(series, given.get(series.name)) for series in frame]
        suspects = {j: s for j, s in enumerate(frame) if prune and s.name not in given}
    schema = Schema(_pruned(described, suspects), named=has_names(rows))
    return read_as(schema, rows)


def read_as(schema: Schema, X: Any) -> Table:
    """Read rows the way that `schema` says, such as new rows for a model that is already fitted."""
    if isinstance(X, Table):
        return X if X.schema is schema or X.schema == schema else read_as(schema, X.original())
    rows = as_rows(X)
    if schema.sparse_width:
        matrix = sparse.csr_array(rows, dtype=np.float64)
        _check_width(matrix.shape[1], schema.sparse_width)
        if not np.isfinite(matrix.data).all():
            matrix = matrix.copy()
            matrix.data[~np.isfinite(matrix.data)] = 0
        return Table(schema, np.empty((matrix.shape[0], 0)), sparse=matrix, source=rows)
    if sparse.issparse(rows):
        rows = rows.toarray()
    if _is_matrix(rows) and all(c.kind == "number" for c in schema.attributes) and not schema.texts:
        _check_width(rows.shape[1], len(schema.columns))
        used = [j for j, column in enumerate(schema.columns) if column.kind == "number"]
        return Table(schema, _finite(rows[:, used] if schema.left_out else rows), source=rows)
    series = _matched(schema, as_polars(rows), by_name=schema.named and has_names(rows))
    values = np.empty((len(rows), len(schema.attributes)))
    for j, column in enumerate(schema.attributes):
        values[:, j] = _read(series[column.name], column).to_numpy()
    texts = [cells.tidy(series[c.name]).fill_null("").alias(c.name) for c in schema.texts]
    return Table(schema, values, pl.DataFrame(texts) if texts else None, source=rows)


def _is_matrix(rows: Any) -> bool:
    if isinstance(rows, np.ndarray) and (rows.ndim > 2 or rows.dtype.kind == "c"):
        what = "Complex data not supported" if rows.ndim <= 2 else f"X has {rows.ndim} dimensions"
        raise AuctiveError(f"{what}: give one row of real numbers, or of other cells, an item.")
    return isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "fiub"


def _pruned(described: list[Column], suspects: dict[int, pl.Series]) -> tuple[Column, ...]:
    pruned = list(described)
    for j, series in suspects.items():
        column = described[j]
        if column.kind in MEASURED + CODED:
            reason = kinds.reason_to_leave_out(series, column, _read(series, column))
            pruned[j] = Column(column.name, reason) if reason else column
    if len(Schema(tuple(pruned)).left_out) < len(pruned):
        return tuple(pruned)
    # With nothing else to learn from, a running number is a measurement and a code is a word.
    return tuple(
        replace(kept, kind="text", levels=())
        if (left.kind, kept.kind) == ("id", "category")
        else kept
        for kept, left in zip(described, pruned, strict=True)
    )


def _matched(schema: Schema, frame: pl.DataFrame, by_name: bool) -> dict[str, pl.Series]:
    if not by_name:
        _check_width(frame.width, len(schema.columns))
        return {column.name: series for column, series in zip(schema.columns, frame, strict=True)}
    found = {series.name: series for series in frame}
    for column in schema.attributes + schema.texts:
        if column.name not in found:
            raise unknown("column", column.name, found)
    return found


def _check_width(found: int, wanted: int) -> None:
    if found != wanted:
        raise AuctiveError(
            f"X has {found} features, but auctive is expecting {wanted} features as input. "
            "Give the same columns as before."
        )


def _finite(matrix: Floats) -> Floats:
    """The matrix as floats with infinities as blanks, and not a copy where it already is that."""
    values = np.ascontiguousarray(matrix, dtype=np.float64)
    if any(np.isinf(values[block]).any() for block in blocks(*values.shape)):
        return np.where(np.isinf(values), np.nan, values)
    return values


def _read(series: pl.Series, column: Column) -> pl.Series:
    """One column as floats, null where it is blank."""
    dtype = series.dtype
    if column.kind == "category":
        text = series.cast(pl.String) if isinstance(dtype, pl.Enum) else cells.tidy(series)
        codes = text.cast(pl.Enum(column.levels), strict=False).to_physical().cast(pl.Float64)
        return codes.set(codes.is_null() & text.is_not_null(), UNSEEN)
    if dtype in (pl.String, pl.Categorical, pl.Enum):
        text = cells.tidy(series)
        if column.kind == "boolean":
            series = cells.booleans(text)
        else:
            parse = cells.numbers if column.kind == "number" else cells.dates
            series = parse(text, column.spelling)
    if series.dtype in (pl.Date, pl.Datetime):
        return series.dt.epoch("us") / MICROSECONDS_A_DAY
    numbers = (series.to_physical() if series.dtype.is_temporal() else series).cast(pl.Float64)
    return numbers.set(~numbers.is_finite().fill_null(True), None)
