"""Whatever holds the user's rows (a data frame, an array, a sparse matrix, a list), by position."""

from collections import Counter
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl
from narwhals.dependencies import (
    is_into_dataframe,
    is_into_series,
    is_pandas_like_dataframe,
    is_pandas_like_series,
    is_pyarrow_table,
)
from scipy import sparse

from auctive.arrays import Ints
from auctive.data.names import matching_names
from auctive.errors import AuctiveError


def as_rows(X: Any) -> Any:
    """`X` as one of: a data frame, a series, a CSR matrix, or a NumPy array."""
    if is_into_dataframe(X) or is_into_series(X):
        return X
    if isinstance(X, pl.LazyFrame):
        return X.collect()
    if sparse.issparse(X):
        return X if X.format == "csr" else X.tocsr()
    if isinstance(X, dict):
        return _from_columns(X)
    if isinstance(X, list | tuple):
        return _from_list(X)
    if isinstance(X, np.ma.MaskedArray):
        return np.where(X.mask, np.nan if X.dtype.kind in "fiub" else None, X.data)  # type: ignore[arg-type]
    if hasattr(X, "__arrow_c_stream__") and not hasattr(X, "__array__"):
        return pl.DataFrame(X)
    array = np.asarray(X)
    if array.dtype.names:
        return _from_columns({name: array[name] for name in array.dtype.names})
    if array.ndim == 0:
        raise AuctiveError(
            f"X must be a table, an array, a sparse matrix or a list of texts, not "
            f"{type(X).__name__}. To start from a file, pass auctive.read_table(path)."
        )
    return array


def has_names(rows: Any) -> bool:
    return is_into_dataframe(rows)


def as_polars(rows: Any) -> pl.DataFrame:
    """The result of `as_rows`, unless it is sparse, as a Polars frame with the same row order."""
    if isinstance(rows, pl.DataFrame):
        return rows
    if isinstance(rows, np.ndarray):
        if rows.ndim == 1:
            return pl.DataFrame([_series("x0", rows)])
        return pl.DataFrame([_series(f"x{j}", column) for j, column in enumerate(rows.T)])
    if is_into_series(rows):
        rows = nw.from_native(rows, series_only=True).alias("x0").to_frame().to_native()
    if not is_pandas_like_dataframe(rows):
        return nw.from_native(rows, eager_only=True).to_polars()
    names = [str(name) for name in rows.columns]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise AuctiveError(f"Two columns are both named {repeated[0]!r}. Rename one of them.")
    if names and all(dtype == np.float64 for dtype in rows.dtypes):
        return pl.DataFrame(list(map(pl.Series, names, rows.to_numpy().T)))
    return pl.DataFrame([_from_pandas(str(name), column) for name, column in rows.items()])


def take_rows(rows: Any, positions: Ints) -> Any:
    if isinstance(rows, np.ndarray) or sparse.issparse(rows):
        return rows[positions]
    if hasattr(rows, "iloc"):
        return rows.iloc[positions]
    return nw.from_native(rows, eager_only=True, allow_series=True)[positions].to_native()


def append_rows(rows: Any, more: Any) -> Any:
    """Both sets of rows, in the first one's kind of container and under its column names.

    A column that `more` lacks is blank there, and one that only `more` has is dropped.
    """
    if sparse.issparse(rows):
        matrix = as_polars(more).to_numpy() if has_names(more) else more
        return sparse.vstack([rows, sparse.csr_array(matrix)], format="csr")
    more = more.toarray() if sparse.issparse(more) else more
    if isinstance(rows, np.ndarray):
        return _stacked(rows, more)
    first, second = as_polars(rows), as_polars(more)
    names = dict(zip(first.columns, second.columns, strict=False))
    if has_names(rows) and has_names(more):
        names = matching_names(second.columns, first.columns)
    blank = pl.Series(dtype=pl.Null).extend_constant(None, len(second))
    added = [(second[names[n]] if n in names else blank).alias(n) for n in first.columns]
    if is_pandas_like_dataframe(rows) or is_pandas_like_series(rows):
        return _pandas_appended(rows, added)
    both = pl.DataFrame(list(map(_joined, first.get_columns(), added)))
    if not has_names(rows):
        return both.to_series()
    return both.to_arrow() if is_pyarrow_table(rows) else both


def _stacked(rows: Any, more: Any) -> Any:
    if not isinstance(more, np.ndarray):
        frame = as_polars(more)
        numeric = all(dtype.is_numeric() for dtype in frame.dtypes)
        more = frame.to_numpy() if numeric else np.array(frame.rows(), dtype=object)
    # NumPy would make text of numbers that come beside text.
    alike = rows.dtype.kind == more.dtype.kind or {rows.dtype.kind, more.dtype.kind} <= set("fiub")
    parts = rows, more.reshape(len(more), *rows.shape[1:])
    return np.concatenate([part if alike else part.astype(object) for part in parts])


def _joined(first: pl.Series, second: pl.Series) -> pl.Series:
    """One column after the other, as text where no other type holds both."""
    if second.null_count() == len(second):
        return first.extend_constant(None, len(second))
    if first.dtype == second.dtype:
        return pl.concat([first, second])
    if first.dtype.is_numeric() and second.dtype.is_numeric():
        return pl.concat([first.to_frame(), second.to_frame()], how="vertical_relaxed").to_series()
    if first.dtype.is_nested() or second.dtype.is_nested() or first.dtype == pl.Null:
        return _series(first.name, np.fromiter(first.to_list() + second.to_list(), dtype=object))
    both = pl.concat([_as_text(first), _as_text(second)])
    if first.dtype not in (pl.Enum, pl.Categorical):
        return both
    fitted = both.cast(first.dtype, strict=False)
    return fitted if fitted.null_count() == both.null_count() else both.cast(pl.Categorical)


def _as_text(series: pl.Series) -> pl.Series:
    if series.dtype == pl.Duration:
        series = series.dt.total_microseconds() / 1e6
    return series.cast(pl.String)


def _pandas_appended(rows: Any, added: list[pl.Series]) -> Any:
    """A pipeline may pick its columns by pandas's own names and types."""
    pandas = nw.get_native_namespace(nw.from_native(rows, allow_series=True))
    frame, columns = rows if has_names(rows) else rows.to_frame(), []
    for (_, old), series in zip(frame.items(), added, strict=True):
        new = pandas.Series(series.to_numpy() if series.dtype.is_float() else series.to_list())
        if hasattr(old, "cat"):
            # By name, since the levels came through Polars as text.
            known = {str(level): level for level in old.cat.categories}
            cells = [known.get(str(cell), cell) for cell in series.to_list()]
            unseen = dict.fromkeys(
                c for c in cells if c is not None and c == c and str(c) not in known
            )
            old = old.cat.add_categories(list(unseen))
            new = pandas.Series(cells, dtype=old.dtype)
        elif getattr(old.dtype, "tz", None) and series.dtype == pl.Datetime:
            new = pandas.to_datetime(new, utc=True).dt.tz_convert(old.dtype.tz)
        elif series.null_count() == len(series):
            new = old.iloc[:0].reset_index(drop=True).reindex(range(len(series)))
        columns.append(pandas.concat([old, new], ignore_index=True).rename(old.name))
    if not has_names(rows):
        return columns[0].rename(rows.name)
    return pandas.concat(columns, axis=1).set_axis(rows.columns, axis=1)


def _from_list(rows: list[Any] | tuple[Any, ...]) -> Any:
    if rows and all(isinstance(row, dict) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return _from_columns({name: [row.get(name) for row in rows] for name in names})
    # As objects first: NumPy would pad every text to the longest, and turn numbers into text.
    array = np.array(rows, dtype=object)
    types = set(map(type, array.flat))
    if array.ndim == 1 and types & {list, tuple, np.ndarray}:
        raise AuctiveError("The rows of X differ in length. Give each the same number of cells.")
    if all(
        issubclass(kind, int | float | np.integer | np.floating | np.bool_ | None) for kind in types
    ):
        return array.astype(np.float64)
    return array


def _from_columns(columns: dict[Any, Any]) -> pl.DataFrame:
    """A lone value stands for a column of one."""
    series = []
    for name, cells in columns.items():
        if isinstance(cells, str) or not np.iterable(cells):
            cells = [cells]
        if is_into_series(cells):
            series.append(as_polars(cells).to_series().alias(str(name)))
        else:
            array = cells if isinstance(cells, np.ndarray) else np.fromiter(cells, dtype=object)
            series.append(_series(str(name), array))
    if len(set(map(len, series))) > 1:
        raise AuctiveError("The columns of X differ in length. Give each a cell for every row.")
    return pl.DataFrame(series)


def _from_pandas(name: str, column: Any) -> pl.Series:
    """Column by column through NumPy, which needs no Arrow and takes mixed objects."""
    if hasattr(column, "cat"):
        levels = pl.Series(name, [str(level) for level in column.cat.categories], dtype=pl.String)
        codes = pl.Series(column.cat.codes.to_numpy()).replace(-1, None)
        return levels.gather(codes).cast(pl.Enum(levels.unique(maintain_order=True)))
    if getattr(column.dtype, "tz", None) is not None:
        column = column.dt.tz_convert(None)
    if isinstance(column.dtype, np.dtype) and column.dtype != object:
        return _series(name, column.to_numpy())
    return _series(name, column.to_numpy(dtype=object, na_value=None))


def _series(name: str, cells: Any) -> pl.Series:
    kind = cells.dtype.kind
    if kind == "c":
        raise AuctiveError(f"Complex data not supported: give column {name!r} as real numbers.")
    if kind in "mM":
        return pl.Series(name, cells.astype(f"{kind}8[us]"))
    if kind in "fiub":
        dtype = np.float64 if kind == "f" and cells.itemsize not in (4, 8) else cells.dtype.type
        return pl.Series(name, cells.astype(dtype, copy=False))
    plain = cells.tolist()
    if not set(map(type, plain)) <= {str, type(None)}:
        plain = list(map(_plain, plain))
    types = set(map(type, plain)) - {type(None)}
    if float in types and types <= {int, float, bool}:
        return pl.Series(name, np.array(plain, dtype=np.float64)).fill_nan(None)
    if types == {int} and all(cell is None or abs(cell) < 2**63 for cell in plain):
        return pl.Series(name, plain, pl.Int64)
    if len(types) == 1 and issubclass(
        types.pop(), str | bool | date | time | timedelta | list | bytes
    ):
        try:
            return pl.Series(name, plain)
        except (TypeError, ValueError, pl.exceptions.PolarsError):
            pass  # Such as times in several zones, which are read well enough as text.
    return pl.Series(name, [None if cell is None else str(cell) for cell in plain], pl.String)


def _plain(cell: Any) -> Any:
    """A cell as one of Python's own types, or None for any library's blank."""
    if isinstance(cell, np.datetime64 | np.timedelta64):
        cell = cell.astype(f"{cell.dtype.kind}8[us]")
    if isinstance(cell, np.generic | np.ndarray):
        cell = cell.tolist()
    elif isinstance(cell, Decimal):
        cell = float(cell)
    blank = (
        cell != cell if isinstance(cell, float) else type(cell).__name__ in ("NAType", "NaTType")
    )
    return None if blank else cell
