"""Fitting every kernel to one class's labels, starting from where the last fit ended."""

from dataclasses import dataclass, field
from functools import cache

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
MOST_AT_LOW_RANK = 2
LABELS_TO_RACE, ROUGH = 250, 0.15
"""With many labels, a rough fit of each kernel first shows which are worth finishing."""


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
        starts: dict[Kernel, Floats] = {kernel: np.zeros((2, len(rows))) for kernel in kernels}
        for kernel, posterior in self.posteriors.items():
            starts[kernel][:, new] = posterior.sites[:, old]

        @cache
        def prior(kernel: Kernel) -> ep.Prior:
            if cross is gram:
                covariance = gram(kernel)
                np.fill_diagonal(covariance, kernel.variances(gram.left))
                return ep.Exact(covariance)
            return ep.LowRank(gram(kernel), cross(kernel), kernel.variances(cross.left))

        # The largest change among many sites overstates how far the fit is from settled.
        settled = ep.TOLERANCE * np.clip(len(rows) / 100, 1, 4)

        def fit(kernel: Kernel, tolerance: float = settled) -> ep.Posterior:
            means = kernel.means(cross.left)
            return ep.propagate(prior(kernel), means, signs, starts[kernel], tolerance)

        def hopeful(posteriors: dict[Kernel, ep.Posterior]) -> list[Kernel]:
            ranked = sorted(posteriors, key=lambda kernel: -posteriors[kernel].log_evidence)
            least = posteriors[ranked[0]].log_evidence - HOPELESS
            kept = [kernel for kernel in ranked if posteriors[kernel].log_evidence > least]
            return kept if cross is gram else kept[:MOST_AT_LOW_RANK]

        if changes < CHANGE_TO_RETRY * len(rows):
            return Panel(rows, signs, {k: fit(k) for k in hopeful(self.posteriors)}, changes)
        if len(rows) >= LABELS_TO_RACE:
            rough = {kernel: fit(kernel, ROUGH) for kernel in kernels}
            starts = {kernel: rough[kernel].sites for kernel in hopeful(rough)}
        return Panel(rows, signs, {kernel: fit(kernel) for kernel in starts})

    def experts(self) -> list[Expert]:
        weights = softmax(
            [TEMPER * p.log_evidence + np.log(k.say) for k, p in self.posteriors.items()]
        )
        weights[weights < LEAST_WEIGHT] = 0
        return [
            Expert(kernel, p.alpha.astype(np.float32), p.root.astype(np.float32), float(weight))
            for (kernel, p), weight in zip(
                self.posteriors.items(), weights / weights.sum(), strict=True
            )
            if weight
        ]
