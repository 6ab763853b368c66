"""The SVM's look-ahead: a warm re-solve for each label, and one matrix product for them all."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import vector_kernel
from auctive.models.fit import LookAhead, Outcomes
from auctive.models.svm.machines import signs_of
from auctive.models.svm.sigmoid import fit_sigmoids
from auctive.models.svm.solver import solve, tolerance

if TYPE_CHECKING:
    from auctive.models.svm.trainer import SVMFit

MOST_HELD = 40_000_000
"""Cells of the kernel between support vectors and rows. More are worked out anew for each block."""


@dataclass(frozen=True, eq=False)
class Solutions:
    """The machines that would be fitted, by candidate, the sign of its label, and machine."""

    support: Ints
    """The labelled rows that are support vectors in any of them."""
    weights: Floats
    terms: Floats
    """The candidate's own weight, the bias, and the sigmoid's slope and intercept."""
    basis: Floats | None
    """The kernel by support vector and row."""
    chances: Floats


class SVMLookAhead(LookAhead):
    fit: "SVMFit"

    def what_if(self, which: Ints) -> Outcomes:
        solved, kernel = self._solved, self.fit.kernel
        terms = solved.terms[which]
        weights = solved.weights[which].reshape(terms.size // 4, len(solved.support))
        if solved.basis is None:
            outputs = kernel.weighted(weights, solved.support, self.rows)
        else:
            outputs = weights @ solved.basis
        odds = np.empty(outputs.shape, dtype=np.float32)
        _finish(
            outputs, kernel.between(self.candidates[which], self.rows), terms.reshape(-1, 4), odds
        )
        np.exp(odds, out=odds)
        odds += 1
        shape = (*terms.shape[:3], len(self.rows))
        positive = np.reciprocal(odds, out=odds).reshape(shape)
        if (n_machines := shape[2]) == 1:
            return Outcomes(solved.chances[which], positive, outputs.reshape(shape), monotone=True)
        # A label is positive for its own class's machine, and negative for the others.
        positive = positive[:, np.eye(n_machines, dtype=np.int64), np.arange(n_machines)]
        return Outcomes(solved.chances[which], positive / positive.sum(axis=2, keepdims=True))

    def assume(self, which: int) -> None:
        super().assume(which)
        vars(self).pop("_solved", None)

    @cached_property
    def _solved(self) -> Solutions:
        fit, labelled, n = self.fit, self.fit.labelled.rows, len(self.fit.labelled)
        bound = fit.trainer.settings.bound(n + 1)
        Q = bound * fit.kernel.between(np.concatenate([labelled, self.candidates]), labelled)
        shape = (len(self.candidates), 2, len(fit.shares))
        weights, terms = np.empty((*shape, n)), np.empty((*shape, 4))
        for k, (y, start) in enumerate(zip(signs_of(fit.labelled), fit.shares, strict=True)):
            shares, biases = (part[1:] for part in solve(Q[:n], y, start, Q[n:]))
            sigmoids = _refit_sigmoids(Q[:n], y, Q[n:].repeat(2, axis=0), shares, biases)
            weights[:, :, k] = (bound * shares[:, :n]).reshape(-1, 2, n)
            terms[:, :, k] = np.c_[bound * shares[:, n], biases, sigmoids].reshape(-1, 2, 4)
        used = weights.any(axis=(0, 1, 2))
        held = used.sum() * len(self.rows) <= MOST_HELD
        basis = fit.kernel.between(labelled[used], self.rows) if held else None
        chances = fit.predict(self.candidates).chances
        return Solutions(labelled[used], weights.compress(used, axis=-1), terms, basis, chances)


def _refit_sigmoids(Q: Floats, y: Floats, extra: Floats, shares: Floats, biases: Floats) -> Floats:
    """For solutions that each have one more row, labelled −1 and +1 in turn."""
    old, own = shares[:, :-1], shares[:, -1:]
    outputs = np.c_[old @ Q + own * extra, np.vecdot(old, extra)] + biases[:, None]
    signs = np.tile([np.append(y, -1), np.append(y, 1)], (len(shares) // 2, 1))
    return fit_sigmoids(outputs, signs, tolerance(Q))


@vector_kernel
def _finish(outputs: Floats, own: Floats, terms: Floats, against: Floats) -> None:
    """Add each candidate's own term and the bias, and give the log-odds against each row."""
    for k in range(len(outputs)):
        column = own[k // (len(outputs) // len(own))]
        weight, bias, slope, intercept = terms[k, 0], terms[k, 1], terms[k, 2], terms[k, 3]
        for i in range(outputs.shape[1]):
            output = outputs[k, i] + weight * column[i] + bias
            outputs[k, i] = output
            against[k, i] = min(-slope * output - intercept, 80.0)
