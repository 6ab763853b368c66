"""What kind of thing each column holds."""

import re

import polars as pl

from auctive.data import cells
from auctive.data.table import Column, Kind

ROWS_TO_TELL_AN_ID = 20
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|index|key)$|^unnamed: 0$)|[a-z]I[dD]$")


def describe(series: pl.Series, kind: Kind | None = None) -> Column:
    """How to read a column: as `kind` where the user says so, or else by what it holds."""
    name, dtype = series.name, series.dtype
    if kind in ("text", "id", "constant", "ignored"):
        return Column(name, kind)
    if kind is None and isinstance(dtype, pl.Enum):
        return Column(name, "category", tuple(dtype.categories))
    if kind != "category":
        if dtype == pl.Boolean:
            return Column(name, "boolean", ("false", "true"))
        if dtype.is_numeric() or dtype in (pl.Null, pl.Duration, pl.Time):
            return Column(name, "number")
        if dtype.is_temporal():
            return Column(name, "date")
    if dtype.is_nested() or dtype == pl.Binary:
        return Column(name, "ignored")
    known = cells.tidy(series).drop_nulls()
    if kind is None and dtype == pl.Categorical:
        kind = "category"
    if kind in (None, "number") and (spelling := cells.number_spelling(known)):
        return Column(name, "number", spelling=spelling)
    if kind in (None, "date") and (spelling := cells.date_spelling(known)):
        return Column(name, "date", spelling=spelling)
    if kind in (None, "boolean") and not cells.booleans(known).has_nulls():
        return Column(name, "boolean", ("false", "true"))
    if kind is None and _is_prose(known):
        return Column(name, "text")
    return Column(name, "category", tuple(known.unique().sort()))


def reason_to_leave_out(series: pl.Series, column: Column, read: pl.Series) -> Kind | None:
    """Why a column can teach nothing, if so. `read` is the column as numbers or codes."""
    if read.n_unique() == 1:
        return "constant"
    known = read.drop_nulls()
    if len(known) < ROWS_TO_TELL_AN_ID:
        return None
    if column.kind == "category" and not isinstance(series.dtype, pl.Enum):
        return "id" if len(column.levels) >= 0.95 * len(known) else None
    if column.kind != "number" or (known != known.round()).any():
        return None
    distinct = known.n_unique()
    named = ID_NAME.search(column.name) is not None and distinct >= 0.95 * len(known)
    span = known.max() - known.min() + 1  # type: ignore[operator]
    return "id" if named or (distinct == len(known) and span <= 1.1 * distinct) else None


def _is_prose(known: pl.Series) -> bool:
    """Free text has several words to a cell, and seldom repeats itself."""
    some = known.gather_every(max(1, len(known) // 2000))
    words = some.str.count_matches(r"\p{L}{2,}(\s|$|[.,;:!?])").to_numpy().mean()
    return bool(words >= 2.5 and some.n_unique() >= min(0.5 * len(some), 200))
