"""The AUC study's synthetic data, whose true probabilities are known."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, ndtr

from auctive.arrays import Floats, Ints


@dataclass(frozen=True)
class Gaussians:
    """Two equally likely classes with covariance σ²I: positives about 0, negatives about `shift`.

    `X, y = Gaussians(5).sample(1000, seed=0)` draws rows. The same object is the oracle of true
    probabilities: `make_strategy("estauc", oracle=Gaussians(5))`.

    The study's text gives 12.5 as the variance, but then `best_auc` would be 0.999 and 1.000 for
    its two sets. With 12.5 as σ it is 0.814 and 0.963, just above the AUCs that the study reports.
    """

    shift: float
    sigma: float = 12.5
    dimensions: int = 10

    def sample(self, n: int, seed: int = 0) -> tuple[Floats, Ints]:
        """`n` rows in random order, and their labels, half of which are 1."""
        rng = np.random.default_rng(seed)
        labels = rng.permutation(np.arange(n) % 2)
        centres = self.shift * (1 - labels[:, None])
        return rng.normal(centres, self.sigma, (n, self.dimensions)), labels

    def posterior(self, X: Any) -> Floats:
        """The true probability that each row is positive."""
        return expit(self.shift * (self.shift / 2 - np.asarray(X)).sum(axis=1) / self.sigma**2)

    @property
    def best_auc(self) -> float:
        """The AUC of ranking by `posterior`, which no model can beat."""
        return float(ndtr(abs(self.shift) / self.sigma * np.sqrt(self.dimensions / 2)))


GAUSSIANS = {"gaussian-0-5": Gaussians(5), "gaussian-0-10": Gaussians(10)}
"""The study's two sets."""
