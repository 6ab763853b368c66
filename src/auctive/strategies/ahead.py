"""The AUC study's look-ahead strategies: each is a utility of what a label would do."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from auctive.arrays import Bools, Floats, Ints, sample
from auctive.errors import AuctiveError, unknown
from auctive.models.fit import LookAhead, Outcomes
from auctive.models.options import whole
from auctive.strategies.batch import expected, pick_greedily
from auctive.strategies.checks import check_two_classes
from auctive.strategies.losses import LOSSES
from auctive.strategies.oracle import Oracle, TrueLookAhead, truth
from auctive.strategies.pairs import kept_pairs, ordered_pairs
from auctive.strategies.query import Query
from auctive.strategies.simple import closest
from auctive.threads import single_blas

Sides = list[tuple[Bools, Bools]]

TIE_RULES = ("estauc", "margin")


@dataclass(frozen=True, kw_only=True)
class LookingAhead(ABC):
    """Picks the candidate whose label has the highest expected utility.

    Parameters
    ----------
    candidates
        How many rows are tried.
    closest
        Whether they are the rows nearest the threshold, rather than drawn at random.
    rows
        The utility sums over all unlabelled rows, or over a random sample of this many.
    oracle
        A source of true probabilities, such as `auctive.data.synthetic.Gaussians(5)`.
    """

    candidates: int = 200
    closest: bool = False
    rows: int | None = None
    oracle: Oracle | None = None

    def __post_init__(self) -> None:
        whole("candidates", self.candidates)
        if self.rows is not None:
            whole("rows", self.rows, least=2)
        if self.oracle is not None and not isinstance(self.oracle, Oracle):
            raise AuctiveError(f"oracle= takes an object with posterior, not {self.oracle!r}.")

    @abstractmethod
    def utilities(self, ahead: LookAhead, which: Ints) -> Floats:
        """The expected utility of each of `ahead.candidates[which]`. Higher is better."""

    @single_blas()
    def pick(self, query: Query, n: int) -> Ints:
        if self.oracle is not None:
            check_two_classes("A strategy with an oracle", query)

        def candidates(available: Ints) -> Ints:
            if self.closest:
                return closest(query.fit, available, self.candidates)
            return sample(available, self.candidates, query.rng)

        rows = sample(query.unlabelled, self.rows or len(query.unlabelled), query.rng)
        return pick_greedily(query, n, candidates, rows, self.best)

    def best(self, ahead: LookAhead, which: Ints) -> int:
        return int(which[self.utilities(ahead, which).argmax()])

    def _informed(self, ahead: LookAhead) -> LookAhead:
        return ahead if self.oracle is None else TrueLookAhead(ahead, self.oracle)


@dataclass(frozen=True, kw_only=True)
class ErrorReduction(LookingAhead):
    """ERS: the lowest expected mean loss over the unlabelled rows, "log" or "zero-one".

    An oracle replaces only the weights within the loss.
    """

    loss: str = "log"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.loss not in LOSSES:
            raise unknown("loss", self.loss, LOSSES)

    def utilities(self, ahead: LookAhead, which: Ints) -> Floats:
        true = None if self.oracle is None else truth(self.oracle, ahead, ahead.rows)
        loss = LOSSES[self.loss]
        return -expected(lambda outcomes: loss(outcomes.probabilities, true), ahead, which)


@dataclass(frozen=True, kw_only=True)
class EstimatedAUC(LookingAhead):
    """ESTAUC: the most pairs of unlabelled rows expected to have a positive above a negative.

    With more than two classes, it sums over each against the rest.
    """

    def utilities(self, ahead: LookAhead, which: Ints) -> Floats:
        return expected(_ordered_pairs, self._informed(ahead), which)


@dataclass(frozen=True, kw_only=True)
class RankReinforcing(LookingAhead):
    """RAR: the most pairs kept in order, of those now on opposite sides of the threshold.

    Ties go to "estauc", or to the larger sum of the kept pairs' "margin". With an oracle, a row's
    side is that of its true probability.
    """

    ties: str = "estauc"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.ties not in TIE_RULES:
            raise unknown("rule for ties", self.ties, TIE_RULES)

    def utilities(self, ahead: LookAhead, which: Ints) -> Floats:
        """Minus the expected pairs lost, so that candidates which lose none tie exactly, at 0."""
        sides = self._sides(ahead)
        pairs = sum(high.sum() * low.sum() for high, low in sides)
        return expected(lambda o: _kept(o.ranking, sides)[0] - pairs, self._informed(ahead), which)

    def best(self, ahead: LookAhead, which: Ints) -> int:
        values = self.utilities(ahead, which)
        tied = which[np.isclose(values, values.max(), rtol=1e-9, atol=0)]
        if len(tied) == 1:
            return int(tied[0])
        if self.ties == "estauc":
            return int(tied[expected(_ordered_pairs, self._informed(ahead), tied).argmax()])
        sides = self._sides(ahead)
        margins = expected(lambda o: _margins(o, sides), self._informed(ahead), tied)
        return int(tied[margins.argmax()])

    def _sides(self, ahead: LookAhead) -> Sides:
        """For each ranked class, the rows now taken to be in it and out of it."""
        if self.oracle is not None:
            scores = truth(self.oracle, ahead, ahead.rows)[None] - 0.5
        else:
            scores = ahead.fit.predict(ahead.rows).scores
        if len(scores) == 1:
            return [(scores[0] > 0, scores[0] < 0)]
        decisions = scores.argmax(axis=0)
        return [(decisions == code, decisions != code) for code in range(len(scores))]


def _ordered_pairs(outcomes: Outcomes) -> Floats:
    scores = None if outcomes.monotone else outcomes.scores
    return ordered_pairs(outcomes.probabilities, scores).sum(axis=-1)


def _margins(outcomes: Outcomes, sides: Sides) -> Floats:
    return _kept(outcomes.probabilities if outcomes.scores is None else outcomes.scores, sides)[1]


def _kept(scores: Floats, sides: Sides) -> Floats:
    """The count and the margins of `kept_pairs`, each by candidate and label."""
    return np.sum([kept_pairs(scores[:, :, k], *side) for k, side in enumerate(sides)], axis=0)
