"""Draws from a posterior with a standard normal prior, by sequential Monte Carlo."""

from collections.abc import Callable

import numpy as np

from auctive.arrays import Floats

PARTICLES = 1000
MOVES = 3


def posterior_draws(
    log_likelihood: Callable[[Floats], Floats], dimensions: int, rng: np.random.Generator
) -> Floats:
    """By draw and parameter.

    The likelihood comes in by steps, each of which leaves about half of the draws useful. These are
    then copied, and shaken apart by Metropolis moves along the differences between other draws.
    """
    theta = rng.standard_normal((PARTICLES, dimensions), dtype=np.float32)
    fit, rest = log_likelihood(theta), 1.0
    while rest > 0:
        step = rest
        while (_weights(step * fit) ** 2).sum() > 2.5 / PARTICLES:
            step *= 0.7
        rest -= step
        evenly = (np.arange(PARTICLES) + 0.5) / PARTICLES
        kept = rng.permutation(_weights(step * fit).cumsum().searchsorted(evenly))
        theta, fit = theta[kept], fit[kept]
        for _ in range(MOVES):
            reach = rng.uniform(0.1, 0.6, (PARTICLES, 1)).astype(np.float32)
            moved = theta + reach * (rng.permutation(theta) - rng.permutation(theta))
            moved_fit = log_likelihood(moved)
            gain = (1 - rest) * (moved_fit - fit) + (theta**2 - moved**2).sum(axis=1) / 2
            taken = gain > -rng.exponential(size=PARTICLES)
            theta[taken], fit[taken] = moved[taken], moved_fit[taken]
    return theta


def _weights(log_weights: Floats) -> Floats:
    weights = np.exp(log_weights - log_weights.max(), dtype=np.float64)
    return weights / weights.sum()
