"""A probit Gaussian process, by expectation propagation.

Each label's likelihood Φ(y f) is stood in for by a Gaussian "site" of precision τ and shift ν. A
sweep takes each site out (the cavity), puts the true likelihood in, and matches mean and variance.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy.linalg import blas, lapack
from scipy.special import log_ndtr

from auctive.arrays import Floats
from auctive.errors import AuctiveError

DAMPING = 0.7
TOLERANCE = 0.01
MOST_SWEEPS = 30
LEAST_PRECISION = 1e-6
LOG_ROOT_TAU = 0.5 * np.log(2 * np.pi)


@dataclass(frozen=True, eq=False)
class Posterior:
    """With k a row's covariances with the basis rows, its mean moves by k·α from the prior's, and
    its variance falls by |k R|², where R is `root`."""

    alpha: Floats
    root: Floats
    sites: Floats
    """τ and ν for each label, from which the next fit can start."""
    log_evidence: float


class Prior(Protocol):
    """A zero-mean Gaussian over the labelled rows' latent values."""

    def cavities(self, precision: Floats, shift: Floats) -> tuple[Floats, Floats]:
        """Each row's mean and variance, given all the sites but its own."""

    def solution(self) -> tuple[Floats, Floats, float]:
        """α, R and the log density of the sites' means, less its constants, for the last sites."""


def pull(mean: Floats, variance: Floats, sign: Floats) -> tuple[Floats, Floats, Floats]:
    """What a label of ±1 does to a Gaussian belief: its log probability, and a and b.

    Anything with covariance C to the labelled value moves by C a, and its variance by −C² b.
    """
    spread = np.sqrt(1 + variance)
    t = sign * mean / spread
    log_chance = log_ndtr(t)
    ratio = np.exp(-t * t / 2 - LOG_ROOT_TAU - log_chance)
    return log_chance, sign * ratio / spread, ratio * (t + ratio) / (1 + variance)


def propagate(
    prior: Prior, lean: Floats, signs: Floats, start: Floats, tolerance: float = TOLERANCE
) -> Posterior:
    """Update all the sites at once until they settle.

    `lean` is the prior mean at each label, and `start` holds earlier sites, with 0 for new ones.
    """
    sites, new = start.copy(), start[0] == 0
    # With few others to lean on, a rough guess keeps the first sweep from overshooting.
    guess = 0.3 if new.mean() > 0.5 else LEAST_PRECISION
    sites[0, new], sites[1, new] = guess, 2 * guess * signs[new]
    step = np.where(new, 1.0, DAMPING)
    for sweeps_left in reversed(range(MOST_SWEEPS)):
        mean, variance = prior.cavities(*sites)
        log_chance, a, b = pull(mean + lean, variance, signs)
        precision = np.maximum(b / (1 - variance * b), LEAST_PRECISION)
        change = np.array([precision, a + precision * (mean + variance * a)]) - sites
        if not sweeps_left or np.abs(change).max() < tolerance:
            break
        sites += step * change
        step[:] = DAMPING
    alpha, root, log_density = prior.solution()
    # Each label's true normaliser over its site's turns that density into the evidence.
    precision, shift = sites
    widened = 1 + variance * precision
    misfit = (mean * precision - shift) ** 2 / (precision * widened)
    log_evidence = log_density + (log_chance + (np.log(widened) + misfit) / 2).sum()
    if not np.isfinite(log_evidence):
        raise AuctiveError("The default model could not be fitted: its evidence is not a number.")
    return Posterior(alpha, root, sites, log_evidence)


class Exact:
    """Every labelled row is in the basis. A sweep is cubic in their number."""

    def __init__(self, gram: Floats) -> None:
        self.gram = np.asfortranarray(gram, dtype=np.float64)

    def cavities(self, precision: Floats, shift: Floats) -> tuple[Floats, Floats]:
        self.scale, self.targets = np.sqrt(precision), shift / precision
        scaled = self.gram * self.scale
        scaled *= self.scale[:, None]
        self.inverse = _inverse_factor(scaled, 1.0)
        self.alpha = self.scale * (self.inverse @ (shift / self.scale) @ self.inverse)
        own = np.einsum("ij,ij->j", self.inverse, self.inverse) * precision
        return self.targets - self.alpha / own, np.maximum(1 / own - 1 / precision, 1e-9)

    def solution(self) -> tuple[Floats, Floats, float]:
        log_density = np.log(self.inverse.diagonal()).sum() - self.alpha @ self.targets / 2
        return self.alpha, (self.inverse * self.scale).T, log_density


class LowRank:
    """Some labelled rows are the basis, and what they leave unexplained of each other row is its
    own noise (FITC). A sweep is linear in the labels, and with all in the basis this is `Exact`."""

    def __init__(self, gram: Floats, cross: Floats, variances: Floats) -> None:
        jitter = 1e-5 * float(gram.diagonal().mean())
        self.whiten = _inverse_factor(np.array(gram, dtype=np.float64, order="F"), jitter)
        self.features = (self.whiten @ cross.T).astype(np.float32, order="F")
        self.rest = np.maximum(variances - np.einsum("ij,ij->j", self.features, self.features), 0)

    def cavities(self, precision: Floats, shift: Floats) -> tuple[Floats, Floats]:
        self.widened, self.targets = 1 + self.rest * precision, shift / precision
        precision, self.shift = precision / self.widened, shift / self.widened
        scaled = self.features * np.sqrt(precision).astype(np.float32)
        self.inverse = _inverse_factor(blas.ssyrk(1.0, scaled, lower=True).astype(np.float64), 1.0)
        solved = blas.strmm(1.0, self.inverse, self.features, lower=True)
        self.pulled = solved @ self.shift.astype(np.float32)
        variance = np.einsum("ij,ij->j", solved, solved)
        kept = np.maximum(1 - precision * variance, 1e-6)
        return (self.pulled @ solved - variance * self.shift) / kept, variance / kept + self.rest

    def solution(self) -> tuple[Floats, Floats, float]:
        pulled = self.pulled.astype(np.float64)
        fit = self.shift @ self.targets - pulled @ pulled
        log_density = np.log(self.inverse.diagonal()).sum() - (np.log(self.widened).sum() + fit) / 2
        # With pivots, since a table with few columns or many copies leaves this of lower rank.
        explained = np.eye(len(pulled)) - self.inverse.T @ self.inverse
        factor, order, rank, _ = lapack.dpstrf(explained, tol=1e-5, lower=True)
        root = self.whiten.T[:, order - 1] @ np.tril(factor)[:, :rank]
        return pulled @ self.inverse @ self.whiten, root, log_density


def _inverse_factor(matrix: Floats, ridge: float) -> Floats:
    """The inverse of the lower Cholesky factor of `matrix` + `ridge` I. It spoils the matrix."""
    np.einsum("ii->i", matrix)[:] += ridge
    factor, failed = lapack.dpotrf(matrix, lower=True, overwrite_a=True)
    if failed:
        raise AuctiveError("The default model could not be fitted: its kernel is not positive.")
    return lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
