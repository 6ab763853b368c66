"""What a strategy is given, and what it must return."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Protocol, runtime_checkable

import numpy as np

from auctive.arrays import Ints
from auctive.data.table import Table
from auctive.models.fit import Fit, Labelled


@dataclass(frozen=True, eq=False)
class Query:
    """The state of the loop when rows are asked for. Rows are positions in the pool."""

    pool: Table
    labelled: Labelled
    unlabelled: Ints
    available: Ints
    """The unlabelled rows that may be picked, ascending."""
    pending: Ints
    """Rows that were handed out and await their labels, oldest first."""
    rng: np.random.Generator
    fitted: Callable[[], Fit]

    @property
    def fit(self) -> Fit:
        """The model, fitted when first wanted."""
        return self.fitted()

    def holding(self, rows: Ints) -> "Query":
        """The query once these available rows are handed out."""
        if not len(rows):
            return self
        available = np.delete(self.available, self.available.searchsorted(rows))
        return replace(self, available=available, pending=np.append(self.pending, rows))


@runtime_checkable
class Strategy(Protocol):
    """Chooses rows to label.

    It is only asked once two classes have been seen, unless it sets `needs_model = False`.
    """

    def pick(self, query: Query, n: int) -> Ints:
        """`n` different rows of `query.available`, best first. There are always that many."""
