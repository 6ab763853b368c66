"""The default strategy: the label that most raises the pairs expected to be ordered rightly."""

from dataclasses import dataclass, field

import numpy as np

from auctive.arrays import Floats, Ints, sample, smallest
from auctive.models.fit import Labelled, LookAhead, Outcomes
from auctive.models.gp.classifier import AutoFit
from auctive.models.options import whole
from auctive.strategies.batch import expected, pick_greedily
from auctive.strategies.pairs import pairs_above_chance
from auctive.strategies.query import Query
from auctive.strategies.shortlist import FRESH, Shortlist
from auctive.threads import single_blas

BALANCED, SCARCE, MOST_TILT = 0.84, 0.54, 1.5
"""The rarest class's labels over an even share, where the tilt is 0 and where it is 1."""
UNSEEN_SHARE = 0.005
WORTH_A_TRY = 0.3
MOST_SEARCHES, CHOICE = 4, 3
"""For an unseen class: the extra samples of the pool, and the doubtful rows weighed for a pick."""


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

    def __post_init__(self) -> None:
        whole("candidates", self.candidates)
        whole("rows", self.rows)

    @single_blas()
    def pick(self, query: Query, n: int) -> Ints:
        def search() -> Ints:
            return self._shortlist.best(query, self.candidates + n, lambda scored: scored.margins)

        nearest = search()
        if not isinstance(query.fit, AutoFit):
            return nearest[:n]
        # The outcomes grow with the square of the number of classes.
        thinning = max(1.0, query.labelled.n_classes / 5)
        count = max(2, round(self.candidates / thinning))

        def candidates(available: Ints) -> Ints:
            places = available.searchsorted(nearest).clip(max=len(available) - 1)
            near = nearest[available[places] == nearest][: count // 2]
            return np.union1d(near, sample(available, count - len(near), query.rng))

        def best(ahead: LookAhead, which: Ints) -> int:
            return int(which[worth(ahead, which).argmax()])

        rows = sample(np.arange(len(query.pool)), max(2, round(self.rows / thinning)), query.rng)
        finds = nearest[:0]
        if (rare := _unseen_class(query, rows)) is not None:
            # The look-ahead is blind to it, whatever its tilt, so seek its rows and take them.
            for _ in range(min(n, MOST_SEARCHES)):
                nearest = search()
            chances = query.fit.predict(nearest[: CHOICE * n]).chances[:, rare]
            likeliest = smallest(-chances, n)
            finds = nearest[likeliest[chances[likeliest] > WORTH_A_TRY]]
        rest = pick_greedily(query.holding(finds), n - len(finds), candidates, rows, best)
        return np.append(finds, rest)


def worth(ahead: LookAhead, which: Ints) -> Floats:
    """Each candidate's expected gain, tilted towards doubtful rows while a class has few labels.

    Left alone, the look-ahead on a rare class keeps confirming typical rows of the common one,
    because a surprise there would change the most. That starves the model of the rare class.
    """
    tilt = _tilt(ahead.fit.labelled)

    def utility(outcomes: Outcomes) -> Floats:
        doubt = 1 - (outcomes.chances**2).sum(axis=1, keepdims=True)
        return gains(outcomes) * doubt.clip(0) ** tilt

    return expected(utility, ahead, which)


def gains(outcomes: Outcomes) -> Floats:
    """The pairs that each label would order rightly, over those of not knowing it.

    Not knowing is the mean of the outcomes, rather than the present scores, so that the closed
    form's small errors cancel. With many classes, it is the mean over them.
    """
    p = outcomes.probabilities
    unknown = np.einsum("cl,clkr->ckr", outcomes.chances.astype(p.dtype), p)
    return (pairs_above_chance(p) - pairs_above_chance(unknown)[:, None]).mean(axis=-1)


def _counts(labelled: Labelled) -> Ints:
    return np.bincount(labelled.labels, minlength=labelled.n_classes)


def _tilt(labelled: Labelled) -> float:
    balance = _counts(labelled).min() / _counts(labelled).mean()
    return float(np.clip((BALANCED - balance) / (BALANCED - SCARCE), 0, MOST_TILT))


def _unseen_class(query: Query, rows: Ints) -> int | None:
    """The class, if any, that is too rare in a large pool to show among the sampled `rows`."""
    if len(query.pool) <= FRESH or not _tilt(query.labelled):
        return None
    rarest = int(_counts(query.labelled).argmin())
    seen = (query.fit.predict(rows).chances[:, rarest] > 0.5).mean()
    return None if seen > UNSEEN_SHARE else rarest
