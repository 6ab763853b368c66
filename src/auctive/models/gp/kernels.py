"""Covariances between rows, as sums of simple shapes on views of the data."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import row_norms

from auctive.arrays import Floats, Ints
from auctive.compiled import vector_kernel

Shape = Literal["linear", "laplacian", "rbf", "narrow", "angle", "noise"]
"""An angle is |x| |x′| exp(3 (cos − 1)). Noise is |x|² that a row shares with no other."""
Points = dict[str, Any]
"""Some rows, as a float32 matrix for each view, scaled so that typical distances are near 1."""

CONSTANT = 4.0


class Term(NamedTuple):
    view: str
    shape: Shape
    amplitude: float


@dataclass(frozen=True)
class Kernel:
    """A sum of terms, and a constant for the unknown share of positives."""

    name: str
    terms: tuple[Term, ...]
    lean: float = 0.0
    """How far the prior mean rises with a row's oddness."""
    mean: float = 0.0
    constant: float = CONSTANT
    say: float = 1.0
    """Its weight beside the other kernels, before any evidence."""

    def plus(self, *terms: Term) -> "Kernel":
        return replace(self, terms=self.terms + terms)

    def means(self, points: Points) -> Floats:
        if self.lean:
            return self.mean + self.lean * points["odd"][:, 0]
        return np.full(points["dense"].shape[0], self.mean, dtype=np.float32)

    def variances(self, points: Points) -> Floats:
        total = np.full(len(points["dense"]), self.constant, dtype=np.float32)
        for view, shape, amplitude in self.terms:
            by_length = shape in ("linear", "angle", "noise")
            total += amplitude * (_lengths(points[view]) if by_length else 1)
        return total


class Grams:
    """Covariances between two sets of rows. Kernels that share a term share its cost."""

    def __init__(self, left: Points, right: Points) -> None:
        self.left, self.right = left, right
        self._known: dict[tuple[str, str], Floats] = {}

    def __call__(self, kernel: Kernel) -> Floats:
        size = len(self.left["dense"]), len(self.right["dense"])
        total = np.full(size, kernel.constant, dtype=np.float32)
        for view, shape, amplitude in kernel.terms:
            if shape != "noise":
                _add(total.ravel(), np.float32(amplitude), self._shape(view, shape).ravel())
        return total

    def _shape(self, view: str, shape: str) -> Floats:
        if (view, shape) not in self._known:
            self._known[view, shape] = self._compute(view, shape)
        return self._known[view, shape]

    def _compute(self, view: str, shape: str) -> Floats:
        left, right = self.left[view], self.right[view]
        if shape == "linear":
            return _sparse_products(left, right) if sparse.issparse(left) else left @ right.T
        if shape == "angle":
            lengths = np.outer(row_norms(left), row_norms(right))
            return lengths * np.exp(3 * self._shape(view, "linear") / (lengths + 1e-12) - 3)
        if shape == "laplacian":
            exponent = _less_manhattan(left, np.ascontiguousarray(right.T))
        else:
            exponent = self._shape(view, "linear") - _lengths(left)[:, None] / 2
            exponent -= _lengths(right) / 2
            exponent *= 3 if shape == "narrow" else 1
        # Rounding can leave an exponent above 0, and far below it floats turn subnormal and slow.
        return np.exp(exponent.clip(-30, 0, out=exponent), out=exponent)


def _lengths(matrix: Any) -> Floats:
    return row_norms(matrix, squared=True)


def _sparse_products(left: Any, right: Any) -> Floats:
    """Straight into a dense array, in a third of the time that SciPy takes."""
    out = np.zeros((left.shape[0], right.shape[0]), dtype=np.float32)
    rows, columns = (
        (m.indptr.astype(np.uint32), m.indices.astype(np.uint32), m.data)
        for m in (left, right.tocsc())
    )
    _add_products(*rows, *columns, out)
    return out


@vector_kernel
def _add_products(
    starts: Ints, words: Ints, cells: Floats, firsts: Ints, rows: Ints, others: Floats, out: Floats
) -> None:
    for i in range(len(out)):
        row = out[i]
        for k in range(starts[i], starts[i + 1]):
            for m in range(firsts[words[k]], firsts[words[k] + 1]):
                row[rows[m]] += cells[k] * others[m]


@vector_kernel
def _add(total: Floats, amplitude: np.float32, term: Floats) -> None:
    for i in range(len(total)):
        total[i] += amplitude * term[i]


@vector_kernel
def _less_manhattan(left: Floats, right_by_feature: Floats) -> Floats:
    out = np.zeros((left.shape[0], right_by_feature.shape[1]), dtype=np.float32)
    fours = left.shape[1] // 4 * 4
    for i in range(left.shape[0]):
        row, x, others = out[i], left[i], right_by_feature
        # Four features a pass, since writing the row back is what costs.
        for k in range(0, fours, 4):
            a, b, c, d = x[k], x[k + 1], x[k + 2], x[k + 3]
            p, q, r, s = others[k], others[k + 1], others[k + 2], others[k + 3]
            for j in range(len(row)):
                row[j] -= abs(a - p[j]) + abs(b - q[j]) + abs(c - r[j]) + abs(d - s[j])
        for k in range(fours, left.shape[1]):
            a, p = x[k], others[k]
            for j in range(len(row)):
                row[j] -= abs(a - p[j])
    return out
