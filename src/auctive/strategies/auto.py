"""The default strategy: the label that most raises the pairs expected to be ordered rightly."""

from dataclasses import dataclass

import numpy as np

from auctive.arrays import Floats, Ints, sample, smallest
from auctive.models.fit import LookAhead, Outcomes
from auctive.strategies.batch import expected, pick_greedily
from auctive.strategies.pairs import pairs_above_chance
from auctive.strategies.query import Query


@dataclass(frozen=True)
class Auto:
    """Look-ahead on AUC over a sample of the pool."""

    candidates: int = 200
    rows: int = 600

    def pick(self, query: Query, n: int) -> Ints:
        shortlist = np.sort(sample(query.available, max(3000, 2 * n), query.rng))
        nearest = shortlist[smallest(query.fit.predict(shortlist).margins, self.candidates + n)]

        def candidates(available: Ints) -> Ints:
            near = nearest[np.isin(nearest, available)][: self.candidates // 2]
            return np.union1d(near, sample(available, self.candidates - len(near), query.rng))

        rows = sample(np.arange(len(query.pool)), self.rows, query.rng)
        return pick_greedily(query, n, candidates, rows, _best)


def utility(outcomes: Outcomes) -> Floats:
    return pairs_above_chance(outcomes.probabilities).mean(axis=-1)


def _best(ahead: LookAhead, which: Ints) -> int:
    return int(which[expected(utility, ahead, which).argmax()])
