"""The directions in which a pool's features vary together, found without labels."""

import numpy as np
from scipy import linalg
from sklearn.utils.extmath import randomized_svd, row_norms

from auctive.arrays import Floats

COMPONENTS, SOURCES = 60, 20
ROUNDS = 25
WIDE = 300
"""Past this many features, the principal components are found by random projection."""
SHARED, ALONE = 0.5, 0.1
"""How far a feature's weight moves at most, and the sum of squared correlations for half that."""


class Components:
    """Of centred rows in random order, which vary in at least one feature."""

    def __init__(self, X: Floats) -> None:
        variances, axes = _principal(X)
        self.whitening = (axes / np.sqrt(variances)).astype(np.float32)
        # A product of two features' loadings is their correlation, so no square matrix is kept.
        self._loadings = axes * np.sqrt(variances) / np.sqrt(X.var(axis=0) + 1e-6)[:, None]
        self._company = self._echo(np.ones(X.shape[1]))
        white = X @ self.whitening[:, :SOURCES]
        self._rotation = _independent(white)
        self.source_gaps = mean_gaps(self.sources(white))

    def sources(self, white: Floats) -> Floats:
        return white[:, :SOURCES] @ self._rotation

    def shared(self, weights: Floats) -> Floats:
        """Each feature's weight, moved towards the mean of others' by their squared correlation.

        Few labels cannot tell correlated features apart, so which one a tree chose is mostly luck.
        """
        gap = self._echo(weights) - weights * self._company
        return weights + SHARED * gap / (self._company + ALONE)

    def _echo(self, weights: Floats) -> Floats:
        loadings = self._loadings
        everyone = np.einsum("ij,ij->i", loadings @ (loadings.T * weights @ loadings), loadings)
        return np.maximum(everyone - weights * row_norms(loadings, squared=True) ** 2, 0)


def mean_gaps(X: Floats) -> Floats:
    """The mean distance between two rows, along each feature."""
    return np.abs(X - np.roll(X, 1, axis=0)).mean(axis=0)


def _principal(X: Floats) -> tuple[Floats, Floats]:
    """The leading variances, and their axes as columns."""
    if X.shape[1] > WIDE:
        _, singular, axes = randomized_svd(X, COMPONENTS, n_iter=3, random_state=0)
        variances, axes = singular**2 / len(X), axes.T
    else:
        variances, axes = linalg.eigh((X.T @ X).astype(np.float64) / len(X))
        variances, axes = variances[::-1][:COMPONENTS], axes[:, ::-1][:, :COMPONENTS]
    real = variances > 1e-4 * variances[0]
    return variances[real], axes[:, real]


def _independent(white: Floats) -> Floats:
    """The rotation that makes each column far from Gaussian, by Hyvärinen's fixed point.

    Among columns that are Gaussian it never settles and need not, so the rounds are counted.
    """
    rotation = np.eye(white.shape[1], dtype=np.float32)
    for _ in range(ROUNDS):
        bent = np.tanh(white @ rotation)
        moved = white.T @ bent / len(white) - rotation * (1 - bent * bent).mean(axis=0)
        rotation = linalg.polar(moved)[0]
    return rotation
