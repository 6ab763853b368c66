"""What a label would do to a Gaussian process, in closed form: one row of the covariance."""

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import vector_kernel
from auctive.models.gp.ep import pull

SIGNS = np.array([-1.0, 1.0])


class Belief:
    """One class's latent values at some candidates and, after them, some rows."""

    def __init__(self, mean: Floats, variance: Floats, covariance: Floats) -> None:
        self.mean = mean.astype(np.float32)
        self.variance = variance.astype(np.float32)
        self.covariance = covariance
        """Between each candidate and every candidate and row."""

    def what_if(self, which: Ints) -> Floats:
        """The rows' probabilities, by candidate, label (no, then yes) and row."""
        _, a, b = self._pull(which)
        start = len(self.covariance)
        return _moved(self.covariance, which, start, self.mean, self.variance, a, b)

    def assume(self, which: int) -> None:
        """Shrink the covariance by as much as the label is expected to, and leave the means."""
        log_chance, _, b = self._pull(np.array([which]))
        column = self.covariance[which] * np.sqrt((np.exp(log_chance) * b).sum(), dtype=np.float32)
        self.covariance -= column[: len(self.covariance), None] * column
        self.variance = np.maximum(self.variance - column * column, 0)

    def _pull(self, which: Ints) -> tuple[Floats, Floats, Floats]:
        return pull(self.mean[which, None].astype(np.float64), self.variance[which, None], SIGNS)


@vector_kernel
def _moved(
    covariance: Floats,
    which: Ints,
    start: int,
    mean: Floats,
    variance: Floats,
    a: Floats,
    b: Floats,
) -> Floats:
    mean, variance, one = mean[start:], variance[start:], np.float32(1)
    out = np.empty((len(which), 2, len(mean)), dtype=np.float32)
    for k in range(len(which)):
        shared = covariance[which[k]][start:]
        for label in range(2):
            shift, shrink, p = np.float32(a[k, label]), np.float32(b[k, label]), out[k, label]
            for i in range(len(mean)):
                c = shared[i]
                spread = np.sqrt(max(one + variance[i] - c * c * shrink, one))
                p[i] = normal_cdf((mean[i] + c * shift) / spread)
    return out


@vector_kernel
def normal_cdf(z: float) -> float:
    """Φ to within 1e-6, without exp, so that it vectorises (Abramowitz and Stegun, 26.2.19)."""
    f = np.float32
    x = min(abs(z), f(12))
    t = f(0.0000380036) + x * (f(0.0000488906) + x * f(0.0000053830))
    t = f(1) + x * (f(0.0498673470) + x * (f(0.0211410061) + x * (f(0.0032776263) + x * t)))
    t *= t
    t *= t
    t *= t
    tail = f(0.5) / (t * t)
    return f(1) - tail if z > 0 else tail  # type: ignore[return-value]
