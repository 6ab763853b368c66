"""The first step of every split search: a node's class weights for each value of one column."""

from typing import NamedTuple, cast

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel

ZERO = cast(int, np.int64(0))
"""Numba takes a literal 0 for a type of its own, and compiles a callee once more for it."""
FEW = 24
"""Up to this many ranks are sorted by insertion."""


class Ranked(NamedTuple):
    """Training rows, with each column's values replaced by their ranks once and for all."""

    values: Floats
    arity: Ints
    labels: Ints
    ranks: Ints
    """By column and row. A blank is -1."""
    levels: Floats
    """Column j's value of rank r is `levels[starts[j] + r]`."""
    starts: Ints

    @classmethod
    def of(cls, values: Floats, arity: Ints, labels: Ints) -> "Ranked":
        ranks, levels = np.empty(values.shape[::-1], dtype=np.int32), []
        for j, n_levels in enumerate(arity.tolist()):
            if n_levels:
                ranks[j] = np.fmax(values[:, j], -1)
                levels.append(np.arange(n_levels, dtype=np.float64))
            else:
                # Infinity stands for a blank, since NaN takes NumPy off its fast sort.
                column, distinct = np.fmin(values[:, j], np.inf), np.empty(len(values))
                levels.append(distinct[: _rank(column, column.argsort(), ranks[j], distinct)])
        starts = np.cumsum([0, *map(len, levels)])
        # Numba would compile everything afresh for a read-only array.
        values = np.require(values, requirements=["C", "W"])
        return cls(values, arity, labels, ranks, np.concatenate([np.empty(0), *levels]), starts)

    def workspace(self, n_classes: int) -> "Tally":
        size = int(np.diff(self.starts).max(initial=0)) + 1
        return Tally(
            np.empty(size, dtype=np.int64),
            np.empty((size, n_classes)),
            np.empty((3, n_classes)),
            np.full(size, -1),
            np.zeros((size, n_classes)),
            np.empty(size + 257, dtype=np.int64),
        )


class Tally(NamedTuple):
    """What `tally` finds, and its room to work in."""

    ranks: Ints
    """The ranks that occur, ascending."""
    weights: Floats
    """By place in `ranks`, and class."""
    sums: Floats
    """Class weights, in the rows `KNOWN`, `BLANK` and `LEFT`."""
    places: Ints
    unsorted: Floats
    spare: Ints


KNOWN, BLANK, LEFT = 0, 1, 2


@kernel
def tally(data: Ranked, column: int, rows: Ints, weights: Floats, out: Tally) -> int:
    """Fill `out`, in time linear in the rows, and return the number of values that occur."""
    ranks, labels, n_classes = data.ranks, data.labels, out.sums.shape[1]
    found, places, unsorted, sums = out.ranks, out.places, out.unsorted, out.sums
    for c in range(n_classes):
        sums[KNOWN, c] = sums[BLANK, c] = 0
    count = 0
    for i in range(len(rows)):
        rank = ranks[column, rows[i]]
        if rank < 0:
            sums[BLANK, labels[rows[i]]] += weights[i]
            continue
        if places[rank] < 0:
            places[rank], found[count] = count, rank
            count += 1
        unsorted[places[rank], labels[rows[i]]] += weights[i]
    _sort(found, count, data.starts[column + 1] - data.starts[column], out.spare)
    for i in range(count):
        place = places[found[i]]
        for c in range(n_classes):
            out.weights[i, c] = unsorted[place, c]
            sums[KNOWN, c] += unsorted[place, c]
            unsorted[place, c] = 0
        places[found[i]] = -1
    return count


@kernel
def between(low: float, high: float) -> float:
    """The t for which x ≤ t says that x is under the midpoint of two neighbouring values."""
    return max(low, np.nextafter(low / 2 + high / 2, -np.inf))


@kernel
def _sort(ranks: Ints, count: int, bound: int, spare: Ints) -> None:
    """Sort the first `count` ranks, all below `bound`: by insertion, or else a byte at a time."""
    if count <= FEW:
        for i in range(1, count):
            rank, at = ranks[i], i
            while at and ranks[at - 1] > rank:
                ranks[at] = ranks[at - 1]
                at -= 1
            ranks[at] = rank
        return
    shift = 0
    while bound >> shift:
        # The first 257 cells of `spare` say where each byte's ranks go next.
        for byte in range(257):
            spare[byte] = 0
        for i in range(count):
            spare[257 + i] = ranks[i]
            spare[(ranks[i] >> shift & 255) + 1] += 1
        for byte in range(256):
            spare[byte + 1] += spare[byte]
        for i in range(257, 257 + count):
            byte = spare[i] >> shift & 255
            ranks[spare[byte]] = spare[i]
            spare[byte] += 1
        shift += 8


@kernel
def _rank(column: Floats, order: Ints, ranks: Ints, distinct: Floats) -> int:
    count = 0
    for row in order:
        if column[row] == np.inf:
            ranks[row] = -1
            continue
        if count == 0 or column[row] != distinct[count - 1]:
            distinct[count] = column[row]
            count += 1
        ranks[row] = count - 1
    return count
