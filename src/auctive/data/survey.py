"""A first look at columns, which makes the work on them cheap.

A column is either `Measured`, where its type or its plain digits leave no doubt, or `Written`.
Written columns share a vocabulary, so each distinct cell is parsed once, and in one batch.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import polars as pl

from auctive.arrays import Bools, Floats, Ints, blocks
from auctive.data import cells

MICROSECONDS_A_DAY = 86_400e6
_EITHER_NUMBER = re.compile(cells.EITHER_NUMBER)


@dataclass(frozen=True, eq=False)
class Measured:
    """A column that is already floats, with NaN for blanks."""

    kind: Literal["number", "date", "boolean"]
    values: Floats
    spelling: str = ""


class Vocabulary:
    """Distinct cells, and what each could mean."""

    def __init__(self, raw: pl.Series) -> None:
        self.raw = raw
        self.tidy = cells.tidy(raw)
        self.known: Bools = self.tidy.is_not_null().to_numpy()

    @cached_property
    def valued(self) -> Bools:
        """Which cells should hold something, in a column of numbers or dates."""
        nothing = self.tidy.str.head(10).str.to_lowercase().is_in(cells.NO_VALUE)
        return ~nothing.fill_null(True).to_numpy()

    @cached_property
    def numbers(self) -> Floats:
        return cells.numbers(self.tidy)

    @cached_property
    def dates(self) -> Floats:
        numbered = cells.numbered_dates(np.fmax(*self.numbers.T))
        numbered[self.tidy.str.contains(":").fill_null(False).to_numpy()] = np.nan
        return np.fmax(cells.dates(self.tidy), numbered[:, None])

    @cached_property
    def booleans(self) -> Floats:
        return cells.booleans(self.tidy)

    @cached_property
    def per_cent(self) -> Bools:
        return self.tidy.str.contains("%", literal=True).fill_null(False).to_numpy()

    @cached_property
    def words(self) -> Ints:
        """How many words each cell has. Scripts without spaces count two letters as one."""
        word = (
            r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]{2}|[\p{L}\p{M}]{2}(\s|$|[,;:!?]|\.(\s|$))"
        )
        return self.tidy.str.head(200).str.count_matches(word).fill_null(0).to_numpy()


@dataclass(frozen=True, eq=False)
class Written:
    """A column of text cells. Arrays have an item for each distinct cell, unless they say not."""

    vocabulary: Vocabulary
    entries: Ints
    """Where the distinct cells are in the vocabulary."""
    counts: Ints
    rows: Ints
    """For each row, which of the distinct cells it holds."""

    @property
    def known(self) -> Bools:
        return self.vocabulary.known[self.entries]

    @property
    def valued(self) -> Bools:
        return self.vocabulary.valued[self.entries]

    def readings(self, kind: str) -> Floats:
        """The cells as numbers or as dates, read both ways."""
        both = self.vocabulary.numbers if kind == "number" else self.vocabulary.dates
        return both[self.entries]

    def texts(self, which: Bools | slice = slice(None)) -> list[str]:
        return self.vocabulary.tidy.gather(self.entries[which]).to_list()

    def first(self, which: Bools) -> str:
        """The first row with one of these cells, as a message shows it."""
        row = int(which[self.rows].argmax())
        return f"{self.vocabulary.tidy[int(self.entries[self.rows[row]])][:60]!r} in row {row + 1}"


Survey = Measured | Written


def surveyed(columns: Sequence[pl.Series], as_written: Sequence[bool]) -> list[Survey]:
    """Each column's survey. Those marked `as_written` are taken as text, whatever their type."""
    found = [None if text else _measured(s) for s, text in zip(columns, as_written, strict=True)]
    written = _written([s for s, survey in zip(columns, found, strict=True) if survey is None])
    return [survey or next(written) for survey in found]


def finite(values: Floats) -> Floats:
    """Infinities as blanks, and no copy where there are none."""
    if any(np.isinf(values[block]).any() for block in blocks(len(values), values[:1].size)):
        return np.where(np.isinf(values), np.nan, values)
    return values


def _measured(series: pl.Series) -> Measured | None:
    dtype = series.dtype
    if dtype == pl.String:
        return _plain_numbers(series)
    if dtype.is_numeric():
        return Measured("number", _floats(series), "" if dtype.is_integer() else "point")
    if dtype == pl.Boolean:
        return Measured("boolean", _floats(series))
    if dtype in (pl.Date, pl.Datetime):
        return Measured("date", _floats(series.dt.epoch("us")) / MICROSECONDS_A_DAY)
    if dtype in (pl.Time, pl.Duration):
        return Measured("number", _floats(series.cast(pl.Duration("us")).to_physical()) / 1e6)
    return None


def _floats(series: pl.Series) -> Floats:
    return finite(series.cast(pl.Float64).to_numpy())


def _plain_numbers(series: pl.Series) -> Measured | None:
    """The usual column of a file, of bare numbers and blanks, at the cost of one cast."""
    head = [cell for cell in series.slice(0, 30).to_list() if cell]
    if not any(cell[-1].isdigit() for cell in head):
        return None
    pointed = any("." in cell and not _EITHER_NUMBER.fullmatch(cell) for cell in head)
    read = series.cast(pl.Float64 if pointed else pl.Int64, strict=False)
    if read.null_count() > series.null_count():
        if read.null_count() > len(read) / 2:
            return None
        others = series.filter(read.is_null()).drop_nulls().unique()
        if len(others) > 9 or any(cell.lower() not in cells.BLANKS for cell in others):
            return None
    return Measured("number", _floats(read), "point" if pointed else "")


def _written(columns: list[pl.Series]) -> Iterator[Written]:
    height = len(columns[0]) if columns else 0
    for block in blocks(len(columns), height):
        stacked = pl.concat([series.cast(pl.String) for series in columns[block]])
        distinct = stacked.drop_nulls().unique()
        codes = stacked.cast(pl.Enum(distinct)).to_physical().cast(pl.UInt32)
        vocabulary = Vocabulary(distinct.extend_constant(None, 1))
        places = codes.fill_null(len(distinct)).to_numpy()
        for column in places.reshape(block.stop - block.start, height):
            counts = np.bincount(column, minlength=1)
            entries = np.flatnonzero(counts)
            place = np.empty(len(counts), dtype=np.int32)
            place[entries] = np.arange(len(entries))
            yield Written(vocabulary, entries, counts[entries], place[column])
