"""Which way a column spells its numbers or dates, and reading it that way."""

from collections.abc import Sequence

import numpy as np

from auctive.arrays import Bools, Floats
from auctive.data import cells
from auctive.data.remarks import remark
from auctive.data.survey import Measured, Survey, Written, finite
from auctive.data.table import Column
from auctive.errors import AuctiveError

WAYS = {"number": ("point", "comma"), "date": ("dmy", "mdy")}
"""In the order of `Written.readings`. A column's spelling is one or none, and then maybe a %."""
MEANINGS = {
    "point": "a decimal point",
    "comma": "a decimal comma",
    "dmy": "the day first",
    "mdy": "the month first",
}


def proofs(survey: Written, kind: str) -> dict[str, Bools]:
    """For each way that some cells must be read, those cells."""
    fails = np.isnan(survey.readings(kind))
    only = zip(WAYS[kind], (fails[:, ::-1] & ~fails).T, strict=True)
    return {way: which for way, which in only if which.any()}


def proven(survey: Survey, kind: str) -> str:
    """The way that a column's own cells show it to be spelt, if they show just one."""
    if kind not in WAYS:
        return ""
    if isinstance(survey, Measured):
        return survey.spelling if survey.kind == kind else ""
    ways = list(proofs(survey, kind))
    return ways[0] if len(ways) == 1 else ""


def settled(columns: Sequence[Column], surveys: Sequence[Survey]) -> list[str]:
    """The way to read each column of these rows, or "" where nothing tells.

    A column's own cells decide, then the way that it was spelt before, then the other columns.
    Once one column is seen to have changed its spelling, the old ways are no guide to the rest.
    """
    own = [proven(survey, column.kind) for column, survey in zip(columns, surveys, strict=True)]
    before = [column.spelling.rstrip("%") for column in columns]
    changed = {
        c.kind for c, old, new in zip(columns, before, own, strict=True) if "" != old != new != ""
    }
    shown = {kind: set(own) & set(ways) for kind, ways in WAYS.items()}
    agreed = {kind: ways.pop() for kind, ways in shown.items() if len(ways) == 1}
    return [
        new or ("" if column.kind in changed else old or agreed.get(column.kind, ""))
        for column, old, new in zip(columns, before, own, strict=True)
    ]


def strays(survey: Written, kind: str) -> Bools:
    """The cells that are neither blank nor a number (or a date)."""
    return survey.valued & np.isnan(survey.readings(kind)).all(axis=1)


def measurements(survey: Survey, column: Column, way: str) -> Floats:
    """A column of numbers or dates as floats. A cell is never lost without a word."""
    if isinstance(survey, Measured):
        return _converted(survey, column)
    first, second = survey.readings(column.kind).T
    doubtful = (first != second) & ~np.isnan(first) & ~np.isnan(second)
    if doubtful.any() and (not way or len(proofs(survey, column.kind)) > 1):
        raise _ambiguous(survey, column, doubtful)
    if way == WAYS[column.kind][1]:
        first, second = second, first
    values = finite(np.where(np.isnan(first), second, first))
    if (stray := strays(survey, column.kind)).any():
        flags = survey.vocabulary.booleans[survey.entries]
        if (
            column.kind == "number"
            and not column.levels
            and not np.isnan(flags[survey.valued]).any()
        ):
            return flags[survey.rows]
        _check_strays(survey, column, stray)
    if column.kind == "number":
        _check_per_cent(survey, column, values)
    return values[survey.rows]


def _converted(survey: Measured, column: Column) -> Floats:
    values, name = survey.values, column.name
    if column.kind == "date" and survey.kind != "date":
        values = cells.numbered_dates(values)
    wrong = np.isnan(values) if column.kind == "date" else np.bool_(survey.kind == "date")
    if (wrong := wrong & ~np.isnan(survey.values)).any():
        row = int(wrong.argmax())
        found = "a date" if survey.kind == "date" else f"{survey.values[row]:g}"
        raise AuctiveError(
            f"Column {name!r} should hold {column.kind}s, but has {found} in row {row + 1}. "
            "Correct the cell or empty it."
        )
    if column.spelling.endswith("%") and (large := np.abs(values) > 1).any():
        raise _mixed_per_cent(name, f"{values[large][0]:g} in row {large.argmax() + 1}")
    return values


def _check_strays(survey: Written, column: Column, stray: Bools) -> None:
    """`levels` has the stray words that a column is known for. Only such a column may gain more."""
    new = stray.copy()
    known = set(column.levels)
    new[stray] = [text not in known for text in survey.texts(stray)]
    if not new.any():
        return
    if not known or survey.counts[new].sum() > max(1, survey.counts[survey.valued].sum() / 2):
        raise AuctiveError(
            f"Column {column.name!r} should hold {column.kind}s, but has {survey.first(new)}. "
            "Correct the cell or empty it."
        )
    remark_on_strays(survey, column, new)


def remark_on_strays(survey: Written, column: Column, stray: Bools) -> None:
    count = survey.counts[stray].sum()
    others = f" So are {count - 1:,} more such cells." if count > 2 else ""
    others = " So is 1 more such cell." if count == 2 else others
    remark(
        f"Column {column.name!r} holds {column.kind}s, so {survey.first(stray)} is read as a "
        f"blank.{others}"
    )


def _check_per_cent(survey: Written, column: Column, values: Floats) -> None:
    """Beside 12%, a bare 0.15 is a share as spreadsheets store it, but 15 could be either."""
    signed = survey.vocabulary.per_cent[survey.entries] & ~np.isnan(values)
    odd = ~signed & (np.abs(values) > 1) if column.spelling.endswith("%") else signed
    if odd.any():
        raise _mixed_per_cent(column.name, survey.first(odd))


def _mixed_per_cent(name: str, cell: str) -> AuctiveError:
    return AuctiveError(
        f"Column {name!r} has numbers with and without a per cent sign, so the scale of {cell} "
        "is unclear. Write them all one way."
    )


def _ambiguous(survey: Written, column: Column, doubtful: Bools) -> AuctiveError:
    kind, (one, other) = column.kind, WAYS[column.kind]
    start = (
        f"Column {column.name!r} has {survey.first(doubtful)}, which could have "
        f"{MEANINGS[one]} or {MEANINGS[other]}"
    )
    plain = "as 2024-01-31" if kind == "date" else "without thousands separators, as 1234.50"
    if len(shown := proofs(survey, kind)) > 1:
        both = " and ".join(survey.first(which) for which in shown.values())
        return AuctiveError(f"{start}, since it has both {both}. Write its {kind}s {plain}.")
    return AuctiveError(
        f"{start}. Write its {kind}s {plain}, or say which: give the column's kind as {kind}:{one} "
        f"or {kind}:{other}, with --column NAME=KIND or columns={{NAME: KIND}}."
    )
