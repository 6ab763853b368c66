"""What a label would do to the Gaussian processes, in closed form: one row of each covariance.

It is one step of expectation propagation, with the other sites held still. A label also moves the
weights, towards the experts that expected it.
"""

import numpy as np
from scipy.special import ndtr

from auctive.arrays import Floats, Ints
from auctive.compiled import vector_kernel
from auctive.models.fit import Fit, LookAhead, Outcomes
from auctive.models.gp.ep import pull
from auctive.models.gp.kernels import Grams, Points
from auctive.models.gp.mixture import TEMPER, Expert, Mixture, normalised
from auctive.models.gp.views import take

SIGNS = np.array([-1.0, 1.0])


class ClosedForm(LookAhead):
    def __init__(
        self, fit: Fit, candidates: Ints, rows: Ints, mixture: Mixture, points: Points
    ) -> None:
        """`points` holds the candidates, and then the rows."""
        super().__init__(fit, candidates, rows)
        among = Grams(mixture.lens(take(points, slice(len(candidates)))), mixture.lens(points))
        to_basis = Grams(among.right, mixture.basis)
        self.beliefs = [Belief(experts, to_basis, among) for experts in mixture.experts]

    def what_if(self, which: Ints) -> Outcomes:
        now = np.array([belief.chance(which) for belief in self.beliefs]).T
        if len(self.beliefs) == 1:
            return Outcomes(np.hstack([1 - now, now]), self.beliefs[0].what_if(which)[:, :, None])
        # A label is a yes for its own class, and a no for each of the others.
        classes = np.arange(len(self.beliefs))
        moved = np.stack([belief.what_if(which) for belief in self.beliefs], axis=2)
        moved = moved[:, np.eye(len(classes), dtype=int), classes]
        return Outcomes(normalised(now, axis=1), normalised(moved, axis=2))

    def assume(self, which: int) -> None:
        for belief in self.beliefs:
            belief.assume(which)


class Belief:
    """One class's latent values, by expert, at the candidates and then the rows."""

    def __init__(self, experts: list[Expert], to_basis: Grams, among: Grams) -> None:
        self.weights = np.array([expert.weight for expert in experts])
        self.start = len(among.left["dense"])
        means, variances, roots = zip(*(e.belief(to_basis) for e in experts), strict=True)
        self.mean, self.variance = np.array(means), np.array(variances)
        self.covariance = np.empty((len(experts), self.start, self.mean.shape[1]), np.float32)
        """By expert, candidate, and candidate or row."""
        for covariance, expert, root in zip(self.covariance, experts, roots, strict=True):
            np.matmul(root[: self.start], root.T, out=covariance)
            np.subtract(among(expert.kernel), covariance, out=covariance)

    def chance(self, which: Ints) -> Floats:
        return ndtr(self.weights @ (self.mean[:, which] / np.sqrt(1 + self.variance[:, which])))

    def what_if(self, which: Ints) -> Floats:
        """The rows' probabilities, by candidate, label (no, then yes) and row."""
        log_chance, a, b = self._pull(which)
        weights = self.weights[:, None, None] * np.exp(TEMPER * log_chance)
        steps = np.array([weights / weights.sum(axis=0), a, b], dtype=np.float32)
        return _moved(self.covariance, self.mean, self.variance, which, steps)

    def assume(self, which: int) -> None:
        """Shrink the covariance by as much as the label is expected to, and leave the means."""
        log_chance, _, b = self._pull(np.array([which]))
        shrink = (np.exp(log_chance) * b).sum(axis=2)
        columns = self.covariance[:, which] * np.sqrt(shrink, dtype=np.float32)
        for covariance, column in zip(self.covariance, columns, strict=True):
            covariance -= column[: self.start, None] * column
        self.variance = np.maximum(self.variance - columns * columns, 0)

    def _pull(self, which: Ints) -> tuple[Floats, Floats, Floats]:
        mean = self.mean[:, which, None].astype(np.float64)
        return pull(mean, self.variance[:, which, None], SIGNS)


@vector_kernel
def _moved(
    covariance: Floats, mean: Floats, variance: Floats, which: Ints, steps: Floats
) -> Floats:
    """`steps` holds the weight, a and b, each by expert, candidate and label."""
    start, one = covariance.shape[1], np.float32(1)
    out = np.zeros((len(which), 2, mean.shape[1] - start), dtype=np.float32)
    for k in range(len(which)):
        for label in range(2):
            z = out[k, label]
            for e in range(len(mean)):
                weight, a, b = steps[0, e, k, label], steps[1, e, k, label], steps[2, e, k, label]
                c, m, v = covariance[e, which[k]][start:], mean[e][start:], variance[e][start:]
                for i in range(len(z)):
                    z[i] += (
                        weight * (m[i] + c[i] * a) / np.sqrt(max(one + v[i] - c[i] * c[i] * b, one))
                    )
            for i in range(len(z)):
                z[i] = normal_cdf(z[i])
    return out


@vector_kernel
def normal_cdf(z: np.float32) -> np.float32:
    """Φ to within 2e-6, without exp, so that it vectorises (Abramowitz and Stegun, 26.2.19)."""
    f = np.float32
    x = min(np.abs(z), f(12))
    t = f(0.0000380036) + x * (f(0.0000488906) + x * f(0.0000053830))
    t = f(1) + x * (f(0.0498673470) + x * (f(0.0211410061) + x * (f(0.0032776263) + x * t)))
    t *= t
    t *= t
    t *= t
    tail = f(0.5) / (t * t)
    return f(1) - tail if z > 0 else tail
