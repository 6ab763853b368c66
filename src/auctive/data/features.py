"""A typed table to numeric features, fitted without labels."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import ndtri
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from auctive.arrays import Floats, Ints, blocks, sample
from auctive.compiled import kernel
from auctive.data.estimators import TableInput
from auctive.data.table import Table, once_a_table
from auctive.data.text import Words

ROWS_TO_FIT = 20_000
KNOTS = 128
IN_STEP = 32
DENSE_LEVELS = 64
"""A category's commonest levels get dense columns; any others get sparse ones."""
ONE_HOT = np.sqrt(2.0)
"""Makes a balanced yes-or-no column weigh as much as a number."""


@dataclass(frozen=True, eq=False)
class Features:
    """Encoded rows. Each block but `dense` is None where the table has nothing for it."""

    dense: Floats
    """Centred: numbers at unit variance, indicators of blanks, and common categories."""
    rare: "sparse.csr_array | None" = None
    """Indicators of the remaining categories."""
    words: "sparse.csr_array | None" = None
    """Text as TF-IDF, or the user's own sparse matrix."""

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Ints | slice) -> "Features":
        rare, words = (None if block is None else block[rows] for block in (self.rare, self.words))
        return Features(self.dense[rows], rare, words)

    def matrix(self) -> Any:
        """All the blocks side by side: an array, or a sparse matrix where there is text."""
        if self.words is None:
            return self.dense
        parts = [block for block in (self.dense, self.rare, self.words) if block is not None]
        joined = sparse.hstack([sparse.csr_array(p) for p in parts], format="csr", dtype=np.float64)
        joined.indices, joined.indptr = sparse.safely_cast_index_arrays(joined)
        return joined


class Encoding:
    """How one schema's rows become features.

    A number becomes the mean of its rank-Gaussian value and its z-score clipped to ±4: the first
    tames skew and outliers, the second keeps gaps. A date is a number, with its place in the year,
    week and day as well. A category is one-hot.
    """

    def __init__(self, table: Table) -> None:
        rows = np.sort(sample(np.arange(len(table)), ROWS_TO_FIT, np.random.default_rng(0)))
        some, arity = table.take(rows), table.schema.arity
        self._measured, self._coded = np.flatnonzero(arity == 0), np.flatnonzero(arity)
        kinds = np.array([column.kind for column in table.schema.attributes])
        self._dates = np.flatnonzero(kinds == "date")
        numbers = self._numbers(some)
        curves = [_curve(column) for column in numbers.T]
        self._knots = np.concatenate([np.empty(0), *(knots for knots, _ in curves)])
        self._heights = np.concatenate([np.empty(0), *(heights for _, heights in curves)])
        self._ends = np.cumsum([0, *(len(knots) for knots, _ in curves)])
        self._gappy = np.flatnonzero(np.isnan(numbers).any(axis=0))
        of_numbers = np.concatenate([self._measured, np.repeat(self._dates, 6)])
        of_levels = self._place_levels(some, len(of_numbers) + len(self._gappy))
        self.attributes: Ints = np.concatenate([of_numbers, of_numbers[self._gappy], of_levels])
        """The attribute that each dense feature comes from."""
        self.n_numbers = len(of_numbers)
        """The dense features that are numbers come first."""
        self._centre = np.zeros(len(self.attributes), dtype=np.float32)
        self._centre = self._dense(some).mean(axis=0, dtype=np.float64).astype(np.float32)
        self._words = None if table.texts is None else Words(table.texts)

    def __call__(self, table: Table) -> Features:
        words = table.sparse if self._words is None else self._words(table.texts)
        return Features(self._dense(table), self._rare(table) if self._n_rare else None, words)

    def _numbers(self, table: Table) -> Floats:
        if not len(self._dates):
            return table.values.take(self._measured, axis=1) if len(self._coded) else table.values
        turns = 2 * np.pi * (table.values[:, self._dates, None] / np.array([365.25, 7.0, 1.0]) % 1)
        cycles = np.stack([np.sin(turns), np.cos(turns)], axis=-1).round(6)
        cycles = cycles.reshape(len(table), 6 * len(self._dates))
        return np.ascontiguousarray(np.hstack([table.values[:, self._measured], cycles]))

    def _place_levels(self, some: Table, start: int) -> Ints:
        """Give every level a slot: a dense column from `start` on, or -2 - its sparse column."""
        slots, self._n_rare = [np.empty(0, dtype=np.int64)], 0
        attributes: list[int] = []
        for j in self._coded:
            arity = some.schema.arity[j]
            # After the levels come a blank, and an unseen level, which has no column.
            counts = np.bincount(_places(some.values[:, j], arity), minlength=arity + 2)[:-1]
            common = np.argsort(-counts, kind="stable")[: min(DENSE_LEVELS, (counts > 0).sum())]
            slot = np.full(arity + 2, -1)
            if arity > DENSE_LEVELS:
                slot[:-1] = -2 - self._n_rare - np.arange(arity + 1)
                self._n_rare += arity + 1
            slot[np.sort(common)] = start + len(attributes) + np.arange(len(common))
            attributes += [int(j)] * len(common)
            slots.append(slot)
        self._slots = np.concatenate(slots)
        self._first_slot = np.cumsum([len(slot) for slot in slots])[:-1]
        return np.array(attributes, dtype=np.int64)

    def _slots_of(self, table: Table) -> Ints:
        places = _places(table.values[:, self._coded], table.schema.arity[self._coded])
        return self._slots[places + self._first_slot]

    def _dense(self, table: Table) -> Floats:
        dense = np.zeros((len(table), len(self.attributes)), dtype=np.float32)
        for block in blocks(*dense.shape):
            part, out = table.take(block), dense[block]
            numbers = self._numbers(part)
            _follow_curves(numbers, self._knots, self._heights, self._ends, out)
            out[:, self.n_numbers :][:, : len(self._gappy)] = np.isnan(numbers[:, self._gappy])
            slots = self._slots_of(part)
            out[np.nonzero(slots >= 0)[0], slots[slots >= 0]] = ONE_HOT
            out -= self._centre
        return dense

    def _rare(self, table: Table) -> "sparse.csr_array":
        slots = self._slots_of(table)
        rows, columns = np.nonzero(slots < -1)[0], -2 - slots[slots < -1]
        cells = np.full(len(rows), ONE_HOT, dtype=np.float32)
        return sparse.csr_array((cells, (rows, columns)), shape=(len(table), self._n_rare))


encoding_of = once_a_table(Encoding)


class Encoder(TableInput, TransformerMixin, BaseEstimator):
    """`Encoding` as a scikit-learn transformer, from rows as they come to one numeric matrix."""

    _prunes = True

    def fit(self, X: Any, y: Any = None) -> Self:
        table = self._table_to_fit(X)
        self._keep_schema(table.schema)
        self.encoding_ = encoding_of(table)
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        return self.encoding_(self._table_to_score(X)).matrix().astype(np.float64)


def _places(codes: Floats, arity: Any) -> Ints:
    return np.where(np.isnan(codes), arity, np.where(codes < 0, arity + 1, codes)).astype(np.int64)


def _curve(column: Floats) -> tuple[Floats, Floats]:
    """The knots and heights of the rising curve that takes a number to its feature."""
    known = np.sort(column[~np.isnan(column)])
    if not len(known) or known[0] == known[-1]:
        return np.zeros(1), np.zeros(1)
    knots = np.unique(known[_knot_ranks(len(known))])
    ranks = (known.searchsorted(knots, "left") + known.searchsorted(knots, "right")) / 2
    scale = max(-known[0], known[-1])  # Squares of very large numbers would overflow.
    scaled = known / scale
    scores = (knots / scale - scaled.mean()) / scaled.std()
    heights = ndtri(ranks / len(known)) + scores.clip(-4, 4)
    encoded = np.interp(known, knots, heights)
    return knots, (heights - encoded.mean()) / encoded.std()


@lru_cache(maxsize=16)
def _knot_ranks(count: int) -> Ints:
    """Evenly in the Gaussian's own scale, so that tails, where rare classes are, stay distinct."""
    gaussian = ndtri((np.arange(count) + 0.5) / count)
    return gaussian.searchsorted(np.linspace(gaussian[0], gaussian[-1], KNOTS))


@kernel
def _follow_curves(
    numbers: Floats, knots: Floats, heights: Floats, ends: Ints, out: Floats
) -> None:
    """`np.interp` for each column along its own curve, leaving blanks at 0.

    Some rows are searched for in step, so that no lookup waits on another.
    """
    xs, lows = np.empty(IN_STEP), np.empty(IN_STEP, np.uint64)
    for start in range(0, len(numbers), IN_STEP):
        size = min(IN_STEP, len(numbers) - start)
        for j in range(numbers.shape[1]):
            first, last = ends[j], ends[j + 1] - 1
            for i in range(size):
                xs[i], lows[i] = numbers[start + i, j], first
            count = last - first
            while count > 1:
                half = np.uint64(count >> 1)
                for i in range(size):
                    lows[i] += half * np.uint64(knots[lows[i] + half] <= xs[i])
                count -= count >> 1
            for i in range(size):
                x, low = xs[i], np.int64(lows[i])
                if x <= knots[first]:
                    out[start + i, j] = heights[first]
                elif x >= knots[last]:
                    out[start + i, j] = heights[last]
                elif not np.isnan(x):
                    share = (x - knots[low]) / (knots[low + 1] - knots[low])
                    out[start + i, j] = heights[low] + share * (heights[low + 1] - heights[low])
