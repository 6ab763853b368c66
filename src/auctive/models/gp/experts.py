"""Fitting every kernel to one class's labels, starting from where the last fit ended."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from auctive.arrays import Floats, Ints
from auctive.models.gp import ep
from auctive.models.gp.kernels import Grams, Kernel
from auctive.models.gp.mixture import TEMPER, Expert

LEAST_WEIGHT = 0.02
HOPELESS = 15.0
"""A kernel this far behind in log evidence sits out until enough labels have changed."""
CHANGE_TO_RETRY = 0.15


@dataclass(frozen=True, eq=False)
class Panel:
    """The kernels' fits to one class against the rest."""

    rows: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    signs: Floats = field(default_factory=lambda: np.empty(0))
    posteriors: dict[Kernel, ep.Posterior] = field(default_factory=dict)
    changes: int = 0
    """How many labels have changed since every kernel was tried."""

    def refitted(
        self, kernels: list[Kernel], rows: Ints, signs: Floats, cross: Grams, gram: Grams
    ) -> "Panel":
        """Fit other labels. `cross` runs from their rows to the basis, and `gram` within it."""
        _, old, new = np.intersect1d(self.rows, rows, return_indices=True)
        same = self.signs[old] == signs[new]
        old, new = old[same], new[same]
        changes = self.changes + len(rows) + len(self.rows) - 2 * len(new)
        if changes < CHANGE_TO_RETRY * len(rows):
            least = max(p.log_evidence for p in self.posteriors.values()) - HOPELESS
            kernels = [kernel for kernel, p in self.posteriors.items() if p.log_evidence > least]
        else:
            changes = 0
        posteriors = {}
        for kernel in kernels:
            sites = np.zeros((2, len(rows)))
            if kernel in self.posteriors:
                sites[:, new] = self.posteriors[kernel].sites[:, old]
            prior: ep.Prior = (
                ep.Exact(gram(kernel))
                if cross is gram
                else ep.LowRank(gram(kernel), cross(kernel), kernel.variances(cross.left))
            )
            posteriors[kernel] = ep.propagate(prior, kernel.means(cross.left), signs, sites)
        return Panel(rows, signs, posteriors, changes)

    def experts(self) -> list[Expert]:
        weights = softmax([TEMPER * p.log_evidence for p in self.posteriors.values()])
        weights[weights < LEAST_WEIGHT] = 0
        return [
            Expert(kernel, p.alpha.astype(np.float32), p.root.astype(np.float32), float(weight))
            for (kernel, p), weight in zip(
                self.posteriors.items(), weights / weights.sum(), strict=True
            )
            if weight
        ]

    def held_out(self) -> Floats:
        """The mixture's probit at each labelled row, without that row's label."""
        return np.sum(
            [e.weight * self.posteriors[e.kernel].held_out for e in self.experts()], axis=0
        )
