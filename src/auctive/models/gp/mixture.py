"""The fitted model: for each ranked class, Gaussian processes weighed by their evidence."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr

from auctive.arrays import Floats, blocks
from auctive.data.copies import fingerprints
from auctive.data.table import Table
from auctive.models.gp.kernels import Grams, Kernel, Points
from auctive.models.gp.lens import Lens
from auctive.models.gp.partner import Partner
from auctive.models.gp.views import Views
from auctive.threads import in_parallel

TEMPER = 0.4
"""The power of the evidence in a weight. No kernel is the truth, so none should win outright."""
CELLS_A_BLOCK = 400_000


@dataclass(frozen=True, eq=False)
class Expert:
    """One kernel's posterior, as in `ep.Posterior`, and its share of the say."""

    kernel: Kernel
    alpha: Floats
    root: Floats
    weight: float

    def belief(self, grams: Grams) -> tuple[Floats, Floats, Floats]:
        """The latent means and variances at `grams.left`, and k R."""
        cross = grams(self.kernel)
        explained = cross @ self.root
        variance = self.kernel.variances(grams.left) - np.einsum("ij,ij->i", explained, explained)
        mean = self.kernel.means(grams.left) + cross @ self.alpha
        return mean, np.maximum(variance, 0), explained


@dataclass(frozen=True, eq=False)
class Mixture:
    views: Views
    lens: Lens
    basis: Points
    experts: list[list[Expert]]
    """For each ranked class, against the rest."""
    partners: list[Partner | None]

    def probits(self, points: Points) -> Floats:
        """The experts' mean of μ / √(1 + v), by ranked class and row."""
        grams = Grams(self.lens(points), self.basis)
        z = np.zeros((len(self.experts), len(points["dense"])))
        for row, experts, partner in zip(z, self.experts, self.partners, strict=True):
            for expert in experts:
                mean, variance, _ = expert.belief(grams)
                row += expert.weight * mean / np.sqrt(1 + variance)
            if partner is not None:
                row[:] = partner.blend(points, row)
        return z

    def by_block(self, count: int, points_of: Callable[[slice], Points]) -> Floats:
        """The probits of `count` rows that are made a block at a time, on all the cores."""
        cells = sum(self.basis["dense"].shape) + 100
        parts = in_parallel(
            lambda block: self.probits(points_of(block)), list(blocks(count, cells, CELLS_A_BLOCK))
        )
        return np.hstack([np.empty((len(self.experts), 0)), *parts])

    def ranked(self, count: int, points_of: Callable[[slice], Points]) -> Floats:
        """Their probabilities, by ranked class and row."""
        return normalised(ndtr(self.by_block(count, points_of)), axis=0)

    def probabilities(self, table: Table) -> Floats:
        # BLAS rounds a row by its place in the matrix. Scoring the rows in an order of their own
        # keeps the scores free of the order in which they came.
        rows, p = np.argsort(fingerprints(table)), np.empty((len(self.experts), len(table)))
        p[:, rows] = self.ranked(len(rows), lambda block: self.views(table.take(rows[block])))
        return (np.vstack([1 - p, p]) if len(p) == 1 else p).T


def normalised(against_rest: Floats, axis: int) -> Floats:
    """Each class's probability against the rest, made to sum to 1 where there are many."""
    if against_rest.shape[axis] == 1:
        return against_rest
    lifted = against_rest + np.float32(1e-12)
    return lifted / lifted.sum(axis=axis, keepdims=True)
