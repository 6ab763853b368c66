"""Views of the rows, learnt from the pool without labels.

dense       the encoded features
white       their principal components at equal variance, so that near-copies of a column count once
leading     the first few of those, where many columns echo a few causes
sources     independent components, since a class often shows as a direction that is not Gaussian
odd         how far a row is from its neighbours
rare        the categories too rare for a dense column

`WordViews` adds those of text, and `Lens` derives the views that are only rescalings of these.
"""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from auctive.arrays import Floats, sample
from auctive.data.embeddings import Embedder
from auctive.data.features import Features, encoding_of
from auctive.data.table import Table
from auctive.models.gp.components import Components, mean_gaps
from auctive.models.gp.kernels import Points
from auctive.models.gp.words import WordViews

ROWS_TO_FIT = 4000
LEADING = 6
LANDMARKS, NEIGHBOUR = 256, 5


class Views:
    def __init__(self, pool: Table, embedder: Embedder | None = None) -> None:
        self.encoding = encoding_of(pool)
        rng = np.random.default_rng(0)
        rows = pool.take(rng.permutation(sample(np.arange(len(pool)), ROWS_TO_FIT, rng)))
        some = self.encoding(rows)
        X = some.dense
        self.variances = X.var(axis=0)
        self.gaps = mean_gaps(X)
        self.has_dense = bool(self.variances.sum() > 0)
        self.has_rare = some.rare is not None
        self.words = None if some.words is None else WordViews(rows, some.words, embedder)
        if self.has_dense:
            self.components = Components(X)
            self._landmarks = X[:LANDMARKS]
            odd = self._oddness(X[-1000:])
            self._odd_centre, self._odd_spread = odd.mean(), max(odd.std(), np.float32(0.05))

    def __call__(self, table: Table) -> Points:
        features: Features = self.encoding(table)
        points: Points = {"dense": features.dense}
        if self.has_dense:
            white = features.dense @ self.components.whitening
            for view, part in (("white", white), ("leading", white[:, :LEADING])):
                points[view] = part / np.float32(np.sqrt(part.shape[1]))
            points["sources"] = self.components.sources(white)
            odd = (self._oddness(features.dense) - self._odd_centre) / self._odd_spread
            points["odd"] = odd.clip(-4, 4)[:, None]
        if features.rare is not None:
            points["rare"] = features.rare / np.float32(np.sqrt(self.variances.sum() + 2))
        return points if self.words is None else points | self.words(table, features.words)

    def _oddness(self, X: Floats) -> Floats:
        """The log squared distance to a near landmark."""
        squared = X @ (-2 * self._landmarks.T)
        squared += row_norms(self._landmarks, squared=True)
        squared.sort(axis=1)
        near = squared[:, min(NEIGHBOUR, squared.shape[1] - 1)] + row_norms(X, squared=True)
        return np.log(np.maximum(near, 0) + self.variances.sum() / 200)


def take(points: Points, rows: Any) -> Points:
    return {view: matrix[rows] for view, matrix in points.items()}


def stack(first: Points, second: Points) -> Points:
    return {
        view: sparse.vstack([matrix, second[view]], format="csr")
        if sparse.issparse(matrix)
        else np.vstack([matrix, second[view]])
        for view, matrix in first.items()
    }
