"""A probit Gaussian process, by expectation propagation.

Each label's likelihood Φ(y f) is stood in for by a Gaussian "site" of precision τ and shift ν. A
sweep takes each site out (the cavity), puts the true likelihood in, and matches mean and variance.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack
from scipy.special import log_ndtr

from auctive.arrays import Floats
from auctive.errors import AuctiveError

DAMPING = 0.7
TOLERANCE = 0.002
MOST_SWEEPS = 30
LEAST_PRECISION = 1e-6
LOG_ROOT_TAU = 0.5 * np.log(2 * np.pi)


@dataclass(frozen=True, eq=False)
class Posterior:
    """With k a row's covariances with the basis rows, its mean is k·α and its variance falls by
    |k R|², where R is `root`."""

    alpha: Floats
    root: Floats
    sites: Floats
    """τ and ν for each label, from which the next fit can start."""
    held_out: Floats
    """The mean and variance at each labelled row, without its own label."""
    log_evidence: float


def pull(mean: Floats, variance: Floats, sign: Floats) -> tuple[Floats, Floats, Floats]:
    """What a label does to a Gaussian belief: its log probability, and a and b.

    Anything with covariance C to the labelled value moves by C a, and its variance by −C² b.
    """
    spread = np.sqrt(1 + variance)
    t = sign * mean / spread
    log_chance = log_ndtr(t)
    ratio = np.exp(-t * t / 2 - LOG_ROOT_TAU - log_chance)
    return log_chance, sign * ratio / spread, ratio * (t + ratio) / (1 + variance)


def exact(
    gram: Floats, signs: Floats, sites: Floats | None = None, tolerance: float = TOLERANCE
) -> Posterior:
    """The posterior given labels of ±1, whose rows are the basis. A site with τ = 0 is new."""
    gram, diagonal = np.asfortranarray(gram, dtype=np.float64), np.arange(len(signs))
    alpha = root = inverse = np.empty(0)

    def cavities(precision: Floats, shift: Floats) -> tuple[Floats, Floats]:
        nonlocal alpha, root, inverse
        root = np.sqrt(precision)
        scaled = gram * root
        scaled *= root[:, None]
        scaled[diagonal, diagonal] += 1
        inverse = inverse_factor(scaled)
        alpha = root * (inverse @ (shift / root) @ inverse)
        own = np.einsum("ij,ij->j", inverse, inverse) * precision
        return shift / precision - alpha / own, np.maximum(1 / own - 1 / precision, 1e-9)

    sites, held_out = propagate(cavities, signs, sites, tolerance)
    (precision, shift), (mean, variance) = sites, held_out
    # The Gaussian evidence of the sites, then each label's true normaliser over its site's.
    gaussian = np.log(inverse.diagonal()).sum() - alpha @ (shift / precision) / 2
    widened = 1 + variance * precision
    misfit = (mean * precision - shift) ** 2 / (precision * widened)
    corrections = pull(mean, variance, signs)[0] + (np.log(widened) + misfit) / 2
    return Posterior(alpha, (inverse * root).T, sites, held_out, gaussian + corrections.sum())


def propagate(
    cavities: Callable[[Floats, Floats], tuple[Floats, Floats]],
    signs: Floats,
    start: Floats | None,
    tolerance: float,
) -> tuple[Floats, Floats]:
    """Update all the sites at once until they settle. Returns them, and their cavities."""
    sites = np.zeros((2, len(signs))) if start is None else start.copy()
    new = sites[0] == 0
    # With no others to lean on, a rough guess keeps the first sweep from overshooting.
    guess = 0.3 if new.mean() > 0.5 else LEAST_PRECISION
    sites[0, new], sites[1, new] = guess, 2 * guess * signs[new]
    step = np.where(new, 1.0, DAMPING)
    for sweep in range(MOST_SWEEPS):
        mean, variance = cavities(*sites)
        _, a, b = pull(mean, variance, signs)
        precision = np.maximum(b / (1 - variance * b), LEAST_PRECISION)
        change = np.array([precision, a + precision * (mean + variance * a)]) - sites
        if np.abs(change).max() < tolerance or sweep == MOST_SWEEPS - 1:
            break
        sites += step * change
        step[:] = DAMPING
    return sites, np.array([mean, variance])


def inverse_factor(matrix: Floats) -> Floats:
    """The inverse of a positive definite matrix's lower Cholesky factor. It spoils the matrix."""
    factor, failed = lapack.dpotrf(matrix, lower=True, overwrite_a=True)
    if failed:
        raise AuctiveError("The default model could not be fitted: its kernel is not positive.")
    return lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
