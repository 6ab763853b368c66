"""Picks before there is a model: cover the pool, so that a rare class turns up early."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from auctive.arrays import Ints, sample
from auctive.data.features import encoding_of
from auctive.strategies.query import Query


@dataclass(frozen=True)
class Explore:
    """Rows far from all those seen so far."""

    needs_model: ClassVar[bool] = False

    def pick(self, query: Query, n: int) -> Ints:
        rows = sample(query.available, max(2000, 2 * n), query.rng)
        seen = sample(np.append(query.labelled.rows, query.pending), 1000, query.rng)
        X = encoding_of(query.pool)(query.pool.take(np.append(rows, seen))).matrix()
        X, X_seen = X[: len(rows)], X[len(rows) :]
        gap = np.full(len(rows), np.inf)
        if len(seen):
            gap = euclidean_distances(X, X_seen).min(axis=1)
        picks = []
        for _ in range(n):
            picks.append(int(gap.argmax()))
            gap = np.minimum(gap, euclidean_distances(X, X[picks[-1:]])[:, 0])
            gap[picks[-1]] = -1
        return rows[picks]
