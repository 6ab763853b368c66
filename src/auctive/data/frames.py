"""Whatever holds the user's rows (any data frame, an array, a sparse matrix, a list), by position."""

from collections import Counter
from typing import Any

import narwhals as nw
import numpy as np
import polars as pl
from narwhals.dependencies import is_into_dataframe, is_into_series, is_pandas_like_dataframe
from scipy import sparse

from auctive.arrays import Ints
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
        return pl.DataFrame(X, strict=False)
    if isinstance(X, list | tuple) and X and isinstance(X[0], dict):
        return pl.DataFrame(X, strict=False, infer_schema_length=None)
    if isinstance(X, list | tuple):
        # As objects first: NumPy would pad every text to the longest, and turn numbers into text.
        array = np.array(X, dtype=object)
        if not any(isinstance(cell, str | list | tuple) for cell in array.flat):
            try:
                return array.astype(np.float64)
            except (TypeError, ValueError):
                pass
        return array
    array = np.asarray(X)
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
    return pl.DataFrame([_from_pandas(name, rows.iloc[:, j]) for j, name in enumerate(names)])


def take_rows(rows: Any, positions: Ints) -> Any:
    if isinstance(rows, np.ndarray) or sparse.issparse(rows):
        return rows[positions]
    if hasattr(rows, "iloc"):
        return rows.iloc[positions]
    return nw.from_native(rows, eager_only=True, allow_series=True)[positions].to_native()


def append_rows(rows: Any, more: Any) -> Any:
    """Both sets of rows, in the first one's kind of container."""
    if sparse.issparse(rows):
        return sparse.vstack([rows, sparse.csr_array(more)], format="csr")
    if isinstance(rows, np.ndarray):
        return np.concatenate([rows, np.asarray(more).reshape(-1, *rows.shape[1:])])
    first, second = as_polars(rows), as_polars(more)
    if not has_names(rows) or not has_names(more):
        second = second.rename(dict(zip(second.columns, first.columns, strict=True)))
    both = pl.concat([first, second.select(pl.col(first.columns))], how="vertical_relaxed")
    if not is_pandas_like_dataframe(rows):
        return both if has_names(rows) else both.to_series()
    # A pipeline may pick its columns by pandas's own names and types.
    pandas = nw.get_native_namespace(nw.from_native(rows))
    added = more if hasattr(more, "iloc") else pandas.DataFrame(second.to_dict(as_series=False))
    added = added.rename(columns=str)[first.columns].set_axis(rows.columns, axis=1)
    return pandas.concat([rows, added], ignore_index=True)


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
    if cells.dtype.kind in "mM":
        return pl.Series(name, cells.astype(f"{cells.dtype.kind}8[us]"))
    if cells.dtype != object:
        return pl.Series(name, cells)
    plain = [cell.item() if isinstance(cell, np.generic) else cell for cell in cells]
    plain = [None if isinstance(cell, float) and np.isnan(cell) else cell for cell in plain]
    kinds = {type(cell) for cell in plain if cell is not None}
    if len(kinds) > 1 and not kinds <= {int, float}:
        plain = [None if cell is None else str(cell) for cell in plain]
    series = pl.Series(name, plain, strict=False)
    if series.dtype == pl.Object:
        return pl.Series(name, [None if cell is None else str(cell) for cell in plain])
    return series
