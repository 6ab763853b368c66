"""The default strategy: the label that most raises the pairs expected to be ordered rightly."""

from dataclasses import dataclass, field

import numpy as np

from auctive.arrays import Floats, Ints, sample
from auctive.models.fit import LookAhead, Outcomes
from auctive.models.gp.classifier import AutoFit
from auctive.strategies.batch import expected, pick_greedily
from auctive.strategies.pairs import pairs_above_chance
from auctive.strategies.query import Query
from auctive.strategies.shortlist import FRESH, Shortlist
from auctive.threads import single_blas

UNSEEN_SHARE = 0.005
WORTH_A_TRY = 0.3


@dataclass(frozen=True)
class Auto:
    """Look-ahead on AUC with the default model, and the rows nearest the threshold with any other.

    Look-ahead wins when a model's probabilities are good and loses when they are not, and for most
    models it costs a refit for each candidate.
    """

    candidates: int = 200
    """Half are the rows nearest the threshold, and half are drawn at random."""
    rows: int = 600
    """The size of the sample of the pool whose ranking is judged."""
    _shortlist: Shortlist = field(default_factory=Shortlist, init=False, repr=False, compare=False)

    @single_blas()
    def pick(self, query: Query, n: int) -> Ints:
        nearest = self._shortlist.best(query, self.candidates + n, lambda scored: scored.margins)
        if not isinstance(query.fit, AutoFit):
            return nearest[:n]
        # The outcomes grow with the square of the number of classes.
        thinning = max(1.0, query.labelled.n_classes / 5)
        count = max(2, round(self.candidates / thinning))

        def candidates(available: Ints) -> Ints:
            places = available.searchsorted(nearest).clip(max=len(available) - 1)
            near = nearest[available[places] == nearest][: count // 2]
            return np.union1d(near, sample(available, count - len(near), query.rng))

        rows = sample(np.arange(len(query.pool)), round(self.rows / thinning), query.rng)
        finds = _likely_finds(query, nearest[:n], rows)
        rest = pick_greedily(query.holding(finds), n - len(finds), candidates, rows, _best)
        return np.append(finds, rest)


def _likely_finds(query: Query, nearest: Ints, rows: Ints) -> Ints:
    """Those of `nearest` that may well be of a class too rare to show among the sampled `rows`.

    The look-ahead is blind to such a class, and would spend every label on the common one.
    """
    counts = np.bincount(query.labelled.labels, minlength=query.labelled.n_classes)
    if len(query.pool) <= FRESH or counts.min() > 0.9 * counts.mean():
        return nearest[:0]
    chances = query.fit.predict(np.append(nearest, rows)).chances[:, counts.argmin()]
    if (chances[len(nearest) :] > 0.5).mean() > UNSEEN_SHARE:
        return nearest[:0]
    return nearest[chances[: len(nearest)] > WORTH_A_TRY]


def utility(outcomes: Outcomes) -> Floats:
    """Pairs ordered rightly above chance, as the mean over the ranked classes."""
    return pairs_above_chance(outcomes.probabilities).mean(axis=-1)


def _best(ahead: LookAhead, which: Ints) -> int:
    return int(which[expected(utility, ahead, which).argmax()])
