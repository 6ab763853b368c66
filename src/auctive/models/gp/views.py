"""Views of the data, learnt from the pool without labels."""

import numpy as np

from auctive.arrays import sample
from auctive.data.features import encoding_of
from auctive.data.table import Table
from auctive.models.gp.kernels import Kernel, Points, Term


class Views:
    def __init__(self, pool: Table) -> None:
        self.encoding = encoding_of(pool)
        rng = np.random.default_rng(0)
        some = self.encoding(pool.take(sample(np.arange(len(pool)), 4000, rng)))
        X = some.dense
        self._length = np.float32(np.sqrt((X * X).sum(axis=1).mean()) or 1)
        self._stride = np.float32(np.abs(X - rng.permutation(X)).sum(axis=1).mean() or 1)
        words = (Term("words", "linear", 8),) if some.words is not None else ()
        self.kernels: list[Kernel] = [
            (
                Term("plain", "linear", a),
                Term("city", "laplacian", b),
                Term("plain", "rbf", c),
                *words,
            )
            for a, b, c in [(1, 0.5, 0), (20, 4, 0), (0, 25, 0), (1, 0, 4)]
        ]

    def __call__(self, table: Table) -> Points:
        features = self.encoding(table)
        points = {"plain": features.dense / self._length, "city": features.dense / self._stride}
        if features.words is not None:
            points["words"] = features.words.astype(np.float32)
        return points
