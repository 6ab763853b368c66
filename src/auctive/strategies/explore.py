"""Picks before there is a model: cover the pool, so that a rare class turns up early."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from auctive.arrays import Floats, Ints, sample
from auctive.data.features import encoding_of
from auctive.strategies.query import Query

CONTESTANTS = (500, 20, 1)
MOST_SEEN = 1000


@dataclass(frozen=True)
class Explore:
    """Of some random rows, the one farthest from the pool's centre and from all those seen.

    The contests take turns in size. A large one finds an outlier, which is where rare classes tend
    to be; a contest of one is a plain random pick, which bounds the loss where they are not.
    """

    needs_model: ClassVar[bool] = False

    def pick(self, query: Query, n: int) -> Ints:
        rows = sample(query.available, max(2000, 2 * n), query.rng)
        seen = np.append(query.labelled.rows, query.pending)
        turn, seen = len(seen), sample(seen, MOST_SEEN, query.rng)
        X = encoding_of(query.pool)(query.pool.take(np.append(rows, seen))).matrix()
        lengths = row_norms(X, squared=True)

        def nearest(among: Ints) -> Floats:
            products = safe_sparse_dot(X[among], X.T, dense_output=True)
            return lengths + (lengths[among, None] - 2 * products).min(axis=0, initial=np.inf)

        # Two rows are typically √2 times as far apart as one is from the centre.
        gaps = np.minimum(2 * lengths, nearest(np.arange(len(rows), X.shape[0])))
        left, picks = np.arange(len(rows)), []
        for k in range(turn, turn + n):
            contest = sample(left, CONTESTANTS[k % len(CONTESTANTS)], query.rng)
            picks.append(contest[gaps[contest].argmax()])
            left = left[left != picks[-1]]
            gaps = np.minimum(gaps, nearest(np.array(picks[-1:])))
        return rows[picks]
