"""Voting feature intervals (Demiröz and Güvenir 1997), as Weka computes them.

A number's range is cut at each class's lowest and highest value. A value's slot is even inside an
interval, and odd on the bound between two.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.models.attributes import AttributeClassifier, AttributePredictor
from auctive.models.counts import Counts, add_up
from auctive.models.options import within

TINY = 1e-11
"""Keeps a pure interval's entropy above 0, and so sets its weight."""


class VFI(AttributeClassifier):
    """Each column votes by the classes' shares of the interval or category that the row is in.

    With `weighted`, a vote counts its entropy to the power of −`bias`, and at least 1. There is no
    class prior, so the outputs rank rows but are not calibrated.
    """

    def __init__(self, weighted: bool = True, bias: float = 0.6) -> None:
        self.weighted = weighted
        self.bias = bias

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> "Ballots":
        bias = within("bias", self.bias, 0, 10) if self.weighted else None
        numbers = np.flatnonzero(arity == 0)
        bounds = np.full((len(numbers), 2 * n_classes + 1), np.inf)
        _find_bounds(values, numbers, labels, bounds)
        slots = np.zeros((len(numbers), 4 * n_classes + 1, n_classes))
        _count_slots(values, numbers, labels, bounds, slots)
        return Ballots(Counts.of(values, arity, labels, n_classes), numbers, bounds, slots, bias)


@dataclass(frozen=True, eq=False)
class Ballots(AttributePredictor):
    counts: Counts
    numbers: Ints
    """Where the numbers are among the columns."""
    bounds: Floats
    """Each number's distinct bounds, ascending, and then infinities."""
    slots: Floats
    """The rows by number, slot and class."""
    bias: float | None

    def predict(self, values: Floats) -> Floats:
        slots = np.full((len(values), len(self.numbers)), np.nan)
        _find_slots(values, self.numbers, self.bounds, slots)
        n_slots = np.full(len(self.numbers), self.slots.shape[1])
        votes = add_up(values, self.counts.arity, self._votes(self.counts.cells))
        votes += add_up(slots, n_slots, self._votes(self._shared_out()))
        return self._normalised(votes)

    def _shared_out(self) -> Floats:
        """A row on a bound is half in each interval, both when counting and when voting."""
        rows = self.slots.copy()
        rows[:, :-1:2] += self.slots[:, 1::2] / 2
        rows[:, 2::2] += self.slots[:, 1::2] / 2
        rows[:, 1::2] = (rows[:, :-1:2] + rows[:, 2::2]) / 2
        return rows.reshape(-1, rows.shape[2])

    def _votes(self, rows: Floats) -> Floats:
        sizes, tiny = self.counts.sizes, 0 if self.bias is None else TINY
        votes = self._normalised((rows + tiny) / np.where(sizes > 0, sizes + tiny, np.inf))
        if self.bias is None:
            return votes
        # The second term cancels rounding in the votes' sum, which shows in so small an entropy.
        bits = (entr(votes).sum(axis=1) - entr(votes.sum(axis=1)))[:, None] / np.log(2)
        return votes * np.where(bits > 0, np.minimum(bits, 1), 1) ** -self.bias

    def _normalised(self, votes: Floats) -> Floats:
        """Where there is no vote, the classes that have been seen share alike."""
        votes = np.where(votes.any(axis=1, keepdims=True), votes, self.counts.sizes > 0)
        return votes / votes.sum(axis=1, keepdims=True)


@kernel
def _find_bounds(values: Floats, numbers: Ints, labels: Ints, bounds: Floats) -> None:
    # Highest values are kept negated, so that both kinds start from infinity.
    ends = bounds.copy()
    for i in range(len(values)):
        at = 2 * labels[i]
        for k in range(len(numbers)):
            x = values[i, numbers[k]]
            if x < ends[k, at]:
                ends[k, at] = x
            if -x < ends[k, at + 1]:
                ends[k, at + 1] = -x
    for k in range(len(numbers)):
        last = -np.inf
        for b in range(bounds.shape[1] - 1):
            for e in range(bounds.shape[1] - 1):
                end = -ends[k, e] if e % 2 else ends[k, e]
                if last < end < bounds[k, b]:
                    bounds[k, b] = end
            last = bounds[k, b]


@kernel
def _slot(x: float, bounds: Floats, k: int) -> int:
    b = 0
    while x > bounds[k, b]:
        b += 1
    return 2 * b + (x == bounds[k, b])


@kernel
def _count_slots(
    values: Floats, numbers: Ints, labels: Ints, bounds: Floats, slots: Floats
) -> None:
    for i in range(len(values)):
        label = labels[i]
        for k in range(len(numbers)):
            x = values[i, numbers[k]]
            if not np.isnan(x):
                slots[k, _slot(x, bounds, k), label] += 1


@kernel
def _find_slots(values: Floats, numbers: Ints, bounds: Floats, slots: Floats) -> None:
    for i in range(len(values)):
        for k in range(len(numbers)):
            x = values[i, numbers[k]]
            if not np.isnan(x):
                slots[i, k] = _slot(x, bounds, k)
