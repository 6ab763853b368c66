"""The rows of a large pool that are worth scoring, so that a step need not touch them all."""

from collections.abc import Callable

import numpy as np

from auctive.arrays import Floats, Ints, sample, smallest
from auctive.models.fit import Prediction
from auctive.strategies.query import Query

FRESH = 10_000
CELLS = 1_000_000
"""Scoring a row costs more with more labels, so fewer fresh rows are then drawn."""
FEWEST = 1_200
TURNOVER = 5
"""Once there is a list, a step need score no more than one row in this many."""
KEPT = 600


class Shortlist:
    """Each step scores a fresh sample of the pool beside the best rows of the steps before.

    So the search widens as labelling goes on, and a rare class's few promising rows stay in sight.
    """

    def __init__(self, kept: int = KEPT, thorough: bool = False) -> None:
        """A `thorough` list starts from the whole pool."""
        self.kept, self.thorough = kept, thorough
        self.rows: Ints = np.empty(0, dtype=np.int64)

    def best(self, query: Query, n: int, cost: Callable[[Prediction], Floats]) -> Ints:
        """At least `n` available rows, if there are that many, from the least cost up."""
        count = min(FRESH, CELLS // len(query.labelled))
        if len(self.rows):
            count = min(count, len(query.available) // TURNOVER)
        elif self.thorough:
            count = len(query.available)
        fresh = sample(query.available, max(count, FEWEST, 2 * n), query.rng)
        places = query.available.searchsorted(self.rows).clip(max=len(query.available) - 1)
        rows = np.union1d(fresh, query.available[places])
        self.rows = rows[smallest(cost(query.fit.predict(rows)), max(n, self.kept))]
        return self.rows
