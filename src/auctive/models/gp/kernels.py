"""Covariances between rows, as sums of simple shapes on views of the data."""

from typing import Any, Literal, NamedTuple

import numpy as np
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from auctive.arrays import Floats
from auctive.compiled import vector_kernel

Shape = Literal["linear", "laplacian", "rbf", "narrow"]
Points = dict[str, Any]
"""Some rows, as a matrix for each view. The pool's mean squared length in a view is 1."""


class Term(NamedTuple):
    view: str
    shape: Shape
    amplitude: float


Kernel = tuple[Term, ...]
"""A sum of terms, and a constant 1 for the unknown share of positives."""


class Grams:
    """Covariances between two sets of rows. Kernels that share a term share its cost."""

    def __init__(self, left: Points, right: Points) -> None:
        self.left, self.right = left, right
        self._known: dict[tuple[str, str], Floats] = {}

    def __call__(self, kernel: Kernel) -> Floats:
        first, *others = kernel
        total = np.float32(first.amplitude) * self._shape(first.view, first.shape)
        for view, shape, amplitude in others:
            total += np.float32(amplitude) * self._shape(view, shape)
        total += 1
        return total

    def _shape(self, view: str, shape: str) -> Floats:
        if (view, shape) not in self._known:
            self._known[view, shape] = self._compute(view, shape)
        return self._known[view, shape]

    def _compute(self, view: str, shape: str) -> Floats:
        left, right = self.left[view], self.right[view]
        if shape == "linear":
            return safe_sparse_dot(left, right.T, dense_output=True)
        if shape == "laplacian":
            return np.exp(_less_manhattan(left, np.ascontiguousarray(right.T)))
        if shape == "narrow":
            wide = self._shape(view, "rbf")
            return wide * wide * wide
        exponent = self._shape(view, "linear") - row_norms(left, squared=True)[:, None] / 2
        exponent -= row_norms(right, squared=True) / 2
        return np.exp(exponent, out=exponent)


def variances(kernel: Kernel, points: Points) -> Floats:
    """Each row's covariance with itself."""
    total = np.ones(points[kernel[0].view].shape[0], dtype=np.float32)
    for view, shape, amplitude in kernel:
        total += amplitude * (row_norms(points[view], squared=True) if shape == "linear" else 1)
    return total


@vector_kernel
def _less_manhattan(left: Floats, right_by_feature: Floats) -> Floats:
    out = np.zeros((left.shape[0], right_by_feature.shape[1]), dtype=np.float32)
    for i in range(left.shape[0]):
        row = out[i]
        for k in range(left.shape[1]):
            x, others = left[i, k], right_by_feature[k]
            for j in range(len(others)):
                row[j] -= abs(x - others[j])
    return out
