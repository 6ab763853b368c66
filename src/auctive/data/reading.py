"""The user's rows to a typed table: the one way in, for the library and for files."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from auctive.arrays import Floats, blocks
from auctive.data import categories, cells, kinds, spellings
from auctive.data.frames import as_polars, as_rows, has_names
from auctive.data.names import check_names, find_names
from auctive.data.survey import Survey, Written, finite, surveyed
from auctive.data.table import CODED, LEFT_OUT, MEASURED, Column, Kind, Schema, Table
from auctive.errors import AuctiveError


def as_table(X: Any, *, columns: Mapping[str, str] | None = None, prune: bool = True) -> Table:
    """Work out what each column of `X` holds, and read it.

    `columns` overrules that for the columns it names, each with one of `kinds.CHOICES`. With
    `prune`, ids and constant columns are left out. A `Table` comes back as it is.
    """
    if isinstance(X, Table):
        return X
    rows = as_rows(X)
    if sparse.issparse(rows):
        return read_as(Schema((), named=False, sparse_width=rows.shape[1]), rows)
    if _is_matrix(rows) and not columns:
        return read_as(_matrix_schema(rows, prune), rows)
    frame, columns = as_polars(rows), columns or {}
    check_names(frame.columns)
    names = find_names(frame.columns, [str(name) for name in columns])
    given = dict(zip(names, map(kinds.chosen, columns.values()), strict=True))
    described, values = _described(frame.get_columns(), given, prune)
    if prune and all(column.kind in LEFT_OUT for column in described):
        # With nothing else to learn from, a running number is a measurement and a code is a word.
        ids = {column.name for column in described if column.kind == "id"}
        described, values = _described(frame.get_columns(), given, prune=False)
        described = [
            Column(c.name, "text") if c.name in ids and c.kind == "category" else c
            for c in described
        ]
    schema = Schema(tuple(described), named=has_names(rows))
    series = dict(zip(frame.columns, frame.get_columns(), strict=True))
    return _table(schema, [values[c.name] for c in schema.attributes], series, rows)


def read_as(schema: Schema, X: Any) -> Table:
    """Read rows the way that `schema` says, such as new rows for a model that is already fitted."""
    if isinstance(X, Table):
        return X if X.schema is schema or X.schema == schema else read_as(schema, X.original())
    rows = as_rows(X)
    if schema.sparse_width:
        return _sparse_table(schema, rows)
    if sparse.issparse(rows):
        rows = rows.toarray()
    bare = all(c.kind == "number" and "%" not in c.spelling for c in schema.attributes)
    if _is_matrix(rows) and bare and not schema.texts:
        _check_width(rows.shape[1], len(schema.columns))
        kept = [j for j, column in enumerate(schema.columns) if column.kind == "number"]
        matrix = rows.take(kept, axis=1) if schema.left_out else rows
        return Table(schema, finite(np.ascontiguousarray(matrix, dtype=np.float64)), source=rows)
    series = _matched(schema, as_polars(rows), by_name=schema.named and has_names(rows))
    used = schema.attributes
    surveys = surveyed([series[c.name] for c in used], [c.kind == "category" for c in used])
    ways = spellings.settled(used, surveys)
    return _table(schema, list(map(_read, surveys, used, ways)), series, rows)


def schema_from(stored: Mapping[str, Any]) -> Schema:
    """The schema that `dataclasses.asdict` gave this for, perhaps by way of JSON."""
    columns = (Column(**{**c, "levels": tuple(c["levels"])}) for c in stored["columns"])
    return Schema(**{**stored, "columns": tuple(columns)})


def _described(
    columns: list[pl.Series], given: Mapping[str, tuple[Kind, str]], prune: bool
) -> tuple[list[Column], dict[str, Floats]]:
    """How to read each column, and the values of those that are attributes."""
    said: dict[str, tuple[Kind | None, str]] = {
        s.name: given.get(s.name) or (_kind_at_a_glance(s), "") for s in columns
    }
    found = {
        n: Column(n, kind) for n, (kind, _) in said.items() if kind in ("text", *LEFT_OUT) and kind
    }
    series = {s.name: _plain(s) for s in columns if s.name not in found}
    as_written = [said[name][0] == "category" for name in series]
    surveys = dict(zip(series, surveyed(list(series.values()), as_written), strict=True))
    for name, survey in surveys.items():
        found[name] = kinds.describe(series[name], survey, *said[name], prune and name not in given)
    used = [found[name] for name in surveys if found[name].kind in MEASURED + CODED]
    values = {}
    for column, way in zip(
        used, spellings.settled(used, [surveys[c.name] for c in used]), strict=True
    ):
        name, survey = column.name, surveys[column.name]
        values[name] = _read(survey, column, way)
        if way and not column.spelling.rstrip("%"):
            found[name] = replace(column, spelling=way + column.spelling)
        if name not in given and isinstance(survey, Written):
            # Until it is read, 1, 2 and " 3" does not look like an id, nor 1 and 1.0 constant.
            if prune and (
                why := kinds.reason_to_leave_out(name, values[name], series[name], column.kind)
            ):
                found[name] = Column(name, why)
            elif column.kind in MEASURED and column.levels:
                spellings.remark_on_strays(survey, column, spellings.strays(survey, column.kind))
    return [found[name] for name in said], values


def _kind_at_a_glance(series: pl.Series) -> Kind | None:
    """The kind of a column that cannot be surveyed, or of long prose, which is slow to survey."""
    if _is_opaque(series):
        return "ignored"
    if series.dtype == pl.String and len(series) > 10_000:
        some = series.gather_every(len(series) // 2000)
        long = some.str.len_bytes().sum() > 60 * len(some)
        if long and kinds.describe(some, surveyed([some], [True])[0]).kind == "text":
            return "text"
    return None


def _read(survey: Survey, column: Column, way: str) -> Floats:
    if column.kind == "boolean":
        return categories.flags(survey)
    if column.kind == "category" and isinstance(survey, Written):
        return categories.codes(survey, column.levels)
    return spellings.measurements(survey, column, way)


def _table(
    schema: Schema, columns: Sequence[Floats], series: Mapping[str, pl.Series], rows: Any
) -> Table:
    values = np.empty((len(rows), len(columns)))
    # A few rows at a time, so that turning columns into rows stays within the cache.
    for block in blocks(len(rows), min(len(columns), 50), cells=100_000):
        for j, column in enumerate(columns):
            values[block, j] = column[block]
    texts = [cells.tidy(series[c.name]).fill_null("").alias(c.name) for c in schema.texts]
    return Table(schema, values, pl.DataFrame(texts) if texts else None, source=rows)


def _sparse_table(schema: Schema, rows: Any) -> Table:
    if not sparse.issparse(rows) and not _is_matrix(rows):
        rows = as_polars(rows).to_numpy()
        if not _is_matrix(rows):
            raise AuctiveError(
                "The earlier rows were a sparse matrix, so give a matrix of numbers."
            )
    matrix = sparse.csr_array(rows, dtype=np.float64)
    _check_width(matrix.shape[1], schema.sparse_width)
    if not np.isfinite(matrix.data).all():
        matrix = matrix.copy()
        matrix.data[~np.isfinite(matrix.data)] = 0
    return Table(schema, np.empty((matrix.shape[0], 0)), sparse=matrix, source=rows)


def _is_matrix(rows: Any) -> bool:
    if isinstance(rows, np.ndarray) and (rows.ndim > 2 or rows.dtype.kind == "c"):
        what = "Complex data not supported" if rows.ndim <= 2 else f"X has {rows.ndim} dimensions"
        raise AuctiveError(f"{what}: give one row of real numbers, or of other cells, an item.")
    return isinstance(rows, np.ndarray) and rows.ndim == 2 and rows.dtype.kind in "fiub"


def _matrix_schema(matrix: Floats, prune: bool) -> Schema:
    columns = [Column(f"x{j}", "number", spelling="point") for j in range(matrix.shape[1])]
    if prune:
        values = finite(matrix) if matrix.dtype.kind == "f" else matrix.astype(np.float64)
        reasons = [kinds.reason_to_leave_out("", column) for column in values.T]
        if not all(reasons):
            columns = [Column(c.name, r) if r else c for c, r in zip(columns, reasons, strict=True)]
    return Schema(tuple(columns), named=False)


def _is_opaque(series: pl.Series) -> bool:
    return series.dtype.is_nested() or series.dtype == pl.Binary


def _plain(series: pl.Series) -> pl.Series:
    """The column in a type that can be surveyed."""
    if _is_opaque(series):
        raise AuctiveError(
            f"Column {series.name!r} holds {series.dtype}, not single values. "
            "Split it into columns, or leave it out."
        )
    if series.dtype == pl.Object:
        return pl.Series(series.name, [None if c is None else str(c) for c in series], pl.String)
    return series


def _matched(schema: Schema, frame: pl.DataFrame, by_name: bool) -> dict[str, pl.Series]:
    used = [column.name for column in schema.attributes + schema.texts]
    if by_name:
        series = dict(zip(frame.columns, frame.get_columns(), strict=True))
        names = find_names(frame.columns, used)
        return {name: _plain(series[found]) for name, found in zip(used, names, strict=True)}
    _check_width(frame.width, len(schema.columns))
    series = {column.name: s for column, s in zip(schema.columns, frame, strict=True)}
    return {name: _plain(series[name]) for name in used}


def _check_width(found: int, wanted: int) -> None:
    if found != wanted:
        raise AuctiveError(
            f"X has {found} features, but auctive is expecting {wanted} features as input. "
            "Give the same columns as before."
        )
