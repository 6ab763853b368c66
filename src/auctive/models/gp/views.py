"""Views of the rows, learnt from the pool without labels.

dense       the encoded features
white       their principal components at equal variance, so that near-copies of a column count once
leading     the first few of those, where many columns echo a few causes
odd         how far a row is from its neighbours
rare        the categories too rare for a dense column

`WordViews` adds those of text, and `Lens` derives the views that are only rescalings of `dense`.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import randomized_svd, row_norms

from auctive.arrays import Floats, sample
from auctive.data.embeddings import Embedder
from auctive.data.features import Features, encoding_of
from auctive.data.table import Table
from auctive.models.gp.kernels import Points
from auctive.models.gp.words import WordViews

ROWS_TO_FIT = 4000
COMPONENTS, LEADING = 60, 6
LANDMARKS, NEIGHBOUR = 256, 5
DIRECTIONS = {"direction": "plain", "white direction": "white"}
WIDE = 300
"""Past this many features, the principal components are found by random projection."""


class Views:
    def __init__(self, pool: Table, embedder: Embedder | None = None) -> None:
        self.encoding = encoding_of(pool)
        rng = np.random.default_rng(0)
        rows = pool.take(rng.permutation(sample(np.arange(len(pool)), ROWS_TO_FIT, rng)))
        some = self.encoding(rows)
        X = some.dense
        self.variances = X.var(axis=0)
        self.gaps = np.abs(X - np.roll(X, 1, axis=0)).mean(axis=0)
        self.has_dense = bool(self.variances.sum() > 0)
        self.has_rare = some.rare is not None
        self.words = None if some.words is None else WordViews(rows, some.words, embedder)
        if self.has_dense:
            self._whitening = _whitening(X)
            self._landmarks = X[:LANDMARKS]
            odd = self._oddness(X[-1000:])
            self._odd_centre, self._odd_spread = odd.mean(), max(odd.std(), np.float32(0.05))

    def __call__(self, table: Table) -> Points:
        features: Features = self.encoding(table)
        points: Points = {"dense": features.dense}
        if self.has_dense:
            white = features.dense @ self._whitening
            for view, part in (("white", white), ("leading", white[:, :LEADING])):
                points[view] = part / np.float32(np.sqrt(part.shape[1]))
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


@dataclass(frozen=True, eq=False)
class Lens:
    """Rescalings of the dense features: all alike, or each by its relevance to the labels.

    plain, relevant              for lengths and angles, with a mean squared length of 1
    city, relevant city          for Manhattan distances, with a mean distance of 1
    direction, white direction   plain and white, with far rows drawn in towards the unit sphere
    """

    scales: dict[str, Floats]

    @classmethod
    def of(cls, views: Views, relevance: Floats) -> "Lens":
        scales = {}
        for length, city, weights in (
            ("plain", "city", np.ones_like(relevance)),
            ("relevant", "relevant city", relevance),
        ):
            scales[length] = np.sqrt(weights / (weights @ views.variances or 1))
            scales[city] = weights / (weights @ views.gaps or 1)
        return cls({view: scale.astype(np.float32) for view, scale in scales.items()})

    def __call__(self, points: Points) -> Points:
        return _Focused(points, self)


class _Focused(dict[str, Any]):
    """Makes each rescaled view when it is first wanted."""

    def __init__(self, points: Points, lens: Lens) -> None:
        super().__init__(points)
        self.lens = lens

    def __missing__(self, view: str) -> Floats:
        if view in DIRECTIONS:
            rows = self[DIRECTIONS[view]]
            self[view] = rows / np.sqrt(0.3 + 0.6 * row_norms(rows, squared=True))[:, None]
        else:
            self[view] = self["dense"] * self.lens.scales[view]
        return self[view]


def take(points: Points, rows: Any) -> Points:
    return {view: matrix[rows] for view, matrix in points.items()}


def stack(first: Points, second: Points) -> Points:
    return {
        view: sparse.vstack([matrix, second[view]], format="csr")
        if sparse.issparse(matrix)
        else np.vstack([matrix, second[view]])
        for view, matrix in first.items()
    }


def _whitening(X: Floats) -> Floats:
    if X.shape[1] > WIDE:
        _, singular, axes = randomized_svd(X, COMPONENTS, n_iter=3, random_state=0)
        variances, axes = singular**2 / len(X), axes.T
    else:
        variances, axes = linalg.eigh((X.T @ X).astype(np.float64) / len(X))
        variances, axes = variances[::-1][:COMPONENTS], axes[:, ::-1][:, :COMPONENTS]
    real = variances > 1e-4 * variances[0]
    return (axes[:, real] / np.sqrt(variances[real])).astype(np.float32)
