"""What audit labels say about the curve from score to probability."""

import numpy as np
from scipy.special import expit, logit, ndtri

from auctive.arrays import Floats

PARTICLES = 600
POINTS = 48
WAVES = 4


def curves(
    pool: Floats, wanted: Floats, scores: Floats, labels: Floats, rng: np.random.Generator
) -> Floats:
    ordered = np.sort(pool)

    def place(p: Floats) -> Floats:
        rank = (ordered.searchsorted(p, "left") + ordered.searchsorted(p, "right") + 1) / 2
        return ndtri(rank / (len(pool) + 1))

    theta = rng.standard_normal((20 * PARTICLES, 2))
    base = logit(pool.mean().clip(0.01, 0.99))

    def chance(theta: Floats, z: Floats) -> Floats:
        slope = np.exp(0.6 + theta[:, :1])
        return expit((base + theta[:, 1:]) * np.sqrt(1 + 0.35 * slope**2) + slope * z)

    p = chance(theta, place(scores)).clip(1e-9, 1 - 1e-9)
    fit = np.log(p) @ labels + np.log1p(-p) @ (1 - labels)
    weights = np.exp(fit - fit.max())
    return chance(
        theta[rng.choice(len(theta), PARTICLES, p=weights / weights.sum())], place(wanted)
    )
