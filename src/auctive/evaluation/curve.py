"""The curve from a row's score to its true chance of being positive, and what labels say of it.

A curve's log-odds are a line in the model's own log-odds or, where those prove useless, in the
normal quantile of the row's rank. Waves bend the line, and a small share of rows ignores the score
altogether. docs/estimate.md says how the prior's constants were chosen.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from auctive.arrays import Floats
from auctive.evaluation.posterior import posterior_draws

TRUST = 0.8
"""The prior chance that the model's probabilities say more than their order does."""
WAVES = np.arange(1, 7)[:, None]


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Labelled rows of one class against the rest, scored by models that did not train on them."""

    scores: Floats
    labels: Floats
    """1 or 0."""
    weights: Floats


def curves(pool: Floats, wanted: Floats, held: HeldOut, rng: np.random.Generator) -> Floats:
    """Posterior curves, by draw and `wanted` score. `pool` has the unlabelled rows' scores."""
    ordered, base = np.sort(pool), float(np.clip(pool.mean(), 0.01, 0.99))
    # Rows at nearly the same place are merged, so that the cost does not grow with the labels.
    places, merged = np.unique(_places(ordered, held.scores).round(1), axis=1, return_inverse=True)
    terms = _terms(places)
    positives = np.bincount(merged.ravel(), held.weights * held.labels)
    negatives = np.bincount(merged.ravel(), held.weights * (1 - held.labels))

    def log_likelihood(theta: Floats) -> Floats:
        p = _chances(theta, terms, base).clip(1e-7, 1 - 1e-7)
        return np.log(p) @ positives + np.log(1 - p) @ negatives

    theta = posterior_draws(log_likelihood, 4 + len(WAVES), rng)
    return _chances(theta, _terms(_places(ordered, wanted)), base).clip(0, 1)


def _places(ordered: Floats, scores: Floats) -> Floats:
    """Log-odds, with the extremes drawn in; and the normal quantile of the rank."""
    ranks = (ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right") + 1) / 2
    log_odds = logit(scores.clip(1e-12, 1 - 1e-12))
    return np.array([5 * np.arcsinh(log_odds / 5), ndtri(ranks / (len(ordered) + 1))])


def _terms(places: Floats) -> Floats:
    log_odds, quantile = places
    waves = np.cos(WAVES * np.pi * ndtr(quantile / 1.5)) / np.sqrt(WAVES)
    return np.vstack([np.ones_like(quantile), log_odds, quantile, waves]).astype(np.float32)


def _chances(theta: Floats, terms: Floats, base: float) -> Floats:
    """The curve of each row of `theta`, whose entries are standard normal under the prior."""
    family, steepness, height, noise = theta.T[:4]
    trusted = family < ndtri(TRUST)
    # The slope on rank can be negative, since a ranking can be worse than a guess.
    on_odds, on_rank = np.exp(0.35 + 0.65 * steepness), np.sinh(1.2 + steepness)
    # A steeper curve needs a larger intercept to keep the same share of positives.
    by_share = (logit(base) + height) * np.sqrt(1 + 0.35 * on_rank**2)
    line = [np.where(trusted, 0.6 * height, by_share), on_odds * trusted, on_rank * ~trusted]
    log_odds = np.column_stack([*line, 0.3 * theta[:, 4:]]).astype(np.float32) @ terms
    blind = expit(2.5 * noise - 5.5)[:, None]
    return blind * base + (1 - blind) / (1 + np.exp(-log_odds.clip(-30, 30)))
