"""The fitted model: for each ranked class, Gaussian processes weighed by their evidence."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, softmax

from auctive.arrays import Floats, blocks
from auctive.data.table import Table
from auctive.models.gp.ep import Posterior
from auctive.models.gp.kernels import Grams, Kernel, Points, variances
from auctive.models.gp.views import Views


@dataclass(frozen=True, eq=False)
class Expert:
    kernel: Kernel
    alpha: Floats
    root: Floats
    weight: float

    def belief(self, grams: Grams) -> tuple[Floats, Floats, Floats]:
        cross = grams(self.kernel)
        explained = cross @ self.root
        variance = variances(self.kernel, grams.left) - np.einsum("ij,ij->i", explained, explained)
        return cross @ self.alpha, np.maximum(variance, 0), explained


def weigh(kernels: list[Kernel], posteriors: list[Posterior]) -> list[Expert]:
    weights = softmax([p.log_evidence for p in posteriors])
    kept = [i for i in np.argsort(-weights) if weights[i] >= 0.02]
    return [
        Expert(
            kernels[i],
            posteriors[i].alpha.astype(np.float32),
            posteriors[i].root.astype(np.float32),
            weights[i] / weights[kept].sum(),
        )
        for i in kept
    ]


@dataclass(frozen=True, eq=False)
class Mixture:
    views: Views
    basis: Points
    experts: list[list[Expert]]

    def probits(self, points: Points) -> Floats:
        grams = Grams(points, self.basis)
        z = np.zeros((len(self.experts), len(points["plain"])))
        for c, experts in enumerate(self.experts):
            for expert in experts:
                mean, variance, _ = expert.belief(grams)
                z[c] += expert.weight * mean / np.sqrt(1 + variance)
        return z

    def probabilities(self, table: Table) -> Floats:
        out = np.empty((len(table), max(2, len(self.experts))))
        for block in blocks(len(table), 1000):
            p = ndtr(self.probits(self.views(table.take(block))))
            out[block] = (np.vstack([1 - p, p]) if len(p) == 1 else p / p.sum(axis=0)).T
        return out
