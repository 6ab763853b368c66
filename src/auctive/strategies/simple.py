"""Strategies that need no look-ahead."""

from dataclasses import dataclass
from typing import ClassVar

from auctive.arrays import Ints, smallest
from auctive.strategies.query import Query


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
        return query.available[smallest(query.fit.predict(query.available).margins, n)]
