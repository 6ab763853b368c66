"""Strategies that need no look-ahead."""

from dataclasses import dataclass, field
from typing import ClassVar

from auctive.arrays import Ints, smallest
from auctive.models.fit import Fit
from auctive.models.options import whole
from auctive.strategies.checks import check_two_classes
from auctive.strategies.query import Query
from auctive.strategies.shortlist import Shortlist

ROWS_TO_SCORE_ALL = 30_000


@dataclass(frozen=True)
class Random:
    """Uniformly at random."""

    needs_model: ClassVar[bool] = False

    def pick(self, query: Query, n: int) -> Ints:
        return query.rng.choice(query.available, n, replace=False)


@dataclass(frozen=True)
class Closest:
    """The rows whose scores are nearest the decision threshold."""

    def pick(self, query: Query, n: int) -> Ints:
        return closest(query.fit, query.available, n)


@dataclass(frozen=True)
class RandomClosest:
    """Uniformly among the `candidates` rows nearest the threshold: the control for look-ahead."""

    candidates: int = 100

    def __post_init__(self) -> None:
        whole("candidates", self.candidates)

    def pick(self, query: Query, n: int) -> Ints:
        near = closest(query.fit, query.available, max(n, self.candidates))
        return query.rng.choice(near, n, replace=False)


@dataclass(frozen=True)
class Relevance:
    """The highest scores first, for finding every positive."""

    _shortlist: Shortlist = field(
        default_factory=lambda: Shortlist(kept=5000, thorough=True),
        init=False,
        repr=False,
        compare=False,
    )

    def pick(self, query: Query, n: int) -> Ints:
        check_two_classes("relevance", query)
        if len(query.available) > ROWS_TO_SCORE_ALL:
            return self._shortlist.best(query, n, lambda scored: -scored.scores[0])[:n]
        return query.available[smallest(-query.fit.predict(query.available).scores[0], n)]


def closest(fit: Fit, rows: Ints, n: int) -> Ints:
    """The `n` of `rows` nearest a change of decision, nearest first."""
    return rows[smallest(fit.predict(rows).margins, n)]
