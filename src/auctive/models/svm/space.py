"""The RBF kernel on encoded rows. It is always given less 1, which keeps a tiny γ exact."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from typing import Any

import numpy as np
from scipy import sparse

from auctive.arrays import Floats, Ints, blocks
from auctive.compiled import kernel
from auctive.data.features import Encoding
from auctive.data.table import Table

MOST_CACHED_ROWS = 4000
"""In a pool up to this size, each row of the kernel is kept once it is known: 128 MB at most."""
BLOCK_CELLS = 200_000
_FILLING = Lock()
"""Refits run in threads. One lock for all caches lets each be copied and pickled."""


@dataclass(frozen=True, eq=False)
class Standard:
    """The features that any other classifier gets."""

    encoding: Encoding

    def __call__(self, table: Table) -> Any:
        return self.encoding(table).matrix()


@dataclass(frozen=True, eq=False)
class Space:
    encode: Callable[[Table], Any]
    """To an array or a sparse matrix."""
    gamma: float

    def kernel(self, A: Any, B: Any) -> Floats:
        """exp(−γ |a − b|²) − 1, by row of A and row of B."""
        A, B = A.astype(np.float64, copy=False), B.astype(np.float64, copy=False)
        exponents = (2 * self.gamma * A) @ B.T
        exponents = exponents.toarray() if sparse.issparse(exponents) else exponents
        exponents -= self.gamma * _squares(A)[:, None]
        exponents -= self.gamma * _squares(B)
        return np.expm1(np.minimum(exponents, 0, out=exponents), out=exponents)


class PoolKernel:
    """The kernel between rows of one pool, which are named by position."""

    def __init__(self, space: Space, pool: Table) -> None:
        self.space = space
        self.features = space.encode(pool)
        self._empty_cache()

    def __getstate__(self) -> tuple[Space, Any]:
        """A copy starts with an empty cache, which may be far larger than all else."""
        return self.space, self.features

    def __setstate__(self, state: tuple[Space, Any]) -> None:
        self.space, self.features = state
        self._empty_cache()

    def between(self, centres: Ints, rows: Ints) -> Floats:
        out = np.empty((len(centres), len(rows)))
        if len(self._cache):
            _gather(self._cache, self._cached(centres), rows.astype(np.uint32), out)
            return out
        A = self.features[centres]
        for block in self._blocks(centres, rows):
            out[:, block] = self.space.kernel(A, self.features[rows[block]])
        return out

    def weighted(self, weights: Floats, centres: Ints, rows: Ints) -> Floats:
        """`weights @ between(centres, rows)`, in little memory."""
        out = np.empty((len(weights), len(rows)))
        for block in self._blocks(centres, rows):
            out[:, block] = weights @ self.between(centres, rows[block])
        return out

    def _blocks(self, centres: Ints, rows: Ints) -> list[slice]:
        width = 0 if sparse.issparse(self.features) else self.features.shape[1]
        return list(blocks(len(rows), min(len(centres) + width, 1000), BLOCK_CELLS))

    def _empty_cache(self) -> None:
        size = n_rows if (n_rows := self.features.shape[0]) <= MOST_CACHED_ROWS else 0
        # Filled from the top, so that memory is only touched as it is needed.
        self._cache, self._slots, self._used = np.empty((size, size)), np.full(size, -1), 0

    def _cached(self, centres: Ints) -> Ints:
        """Where these rows of the kernel are in the cache, once any new ones are put there."""
        with _FILLING:
            if len(new := centres[self._slots[centres] < 0]):
                new = np.unique(new)
                computed = self.space.kernel(self.features[new], self.features)
                slots = np.arange(self._used, self._used + len(new))
                self._cache[slots], self._slots[new], self._used = computed, slots, slots[-1] + 1
        return self._slots[centres]


def natural_gamma(features: Any) -> float:
    """One over the total variance, so that the kernel of a typical pair of rows is about e⁻²."""
    X = features.astype(np.float64)
    variance = _squares(X).mean() - (X.mean(axis=0) ** 2).sum()
    return float(1 / variance) if variance > 1e-12 * _squares(X).mean() else 1.0


def _squares(X: Any) -> Floats:
    return (X * X).sum(axis=1) if sparse.issparse(X) else np.vecdot(X, X)


@kernel
def _gather(matrix: Floats, rows: Ints, columns: Ints, out: Floats) -> None:
    for a in range(len(rows)):
        row = matrix[rows[a]]
        for b in range(len(columns)):
            out[a, b] = row[columns[b]]
