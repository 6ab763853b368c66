"""The statistics of the two studies, on one data set's curves."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from auctive.arrays import Floats, Ints
from auctive.experiments.yardstick import labels_to_reach, on_sizes

LEVELS = np.array([0, 0.6, 0.7, 0.8, 0.9, 0.95, 0.975, 0.99, 0.995])
LAST_QUERIES = 0.2


def levels(ours: Floats, theirs: Floats) -> Floats:
    """The highest level that a one-sided paired t-test reaches, signed by the winner.

    The first axis holds the items. With one item nothing is significant.
    """
    # Rounded, so that equal AUCs reached by different sums are a tie.
    gaps = (ours - theirs).round(12)
    n, mean = len(gaps), gaps.mean(axis=0)
    if n < 2:
        return np.zeros_like(mean)
    error = np.maximum(gaps.std(axis=0, ddof=1) / np.sqrt(n), 1e-100)
    confidence = stats.t.cdf(np.abs(mean) / error, n - 1)
    return np.sign(mean) * LEVELS[LEVELS.searchsorted(confidence, side="right") - 1]


def verdict(by_query: Floats) -> float:
    """The median level. Of two middle levels it is the weaker, and 0 where they disagree."""
    ordered = np.sort(by_query)
    return float(np.clip(0, ordered[(len(ordered) - 1) // 2], ordered[len(ordered) // 2]))


def significance(by_fold: Floats) -> Floats:
    """The verdict on each method (row) against each other, from curves by method, fold and size."""
    queries = by_fold[..., 1:]
    verdicts = np.zeros((len(queries), len(queries)))
    for a, b in zip(*np.triu_indices(len(queries), 1), strict=True):
        verdicts[a, b] = verdict(levels(queries[a], queries[b]))
    return verdicts - verdicts.T


def rank_ranges(verdicts: Floats) -> Ints:
    """Each method's best and worst rank: below those that beat it, among those that it ties."""
    best = 1 + (verdicts < 0).sum(axis=1)
    return np.column_stack([best, best + (verdicts == 0).sum(axis=1) - 1])


def rank_wins(ranges: Ints) -> Floats:
    """One win, shared among the ranges that start at 1; the narrower takes more."""
    best, worst = ranges.T
    if (worst == 1).any():
        return (worst == 1).astype(float)
    shares = (best == 1) / (worst - 1)
    return shares / (shares.sum() or 1)


def shared_win(scores: Floats) -> Floats:
    """One win, shared among the highest finite scores."""
    winners = np.isfinite(scores) & (scores == scores.max())
    return winners / max(1, winners.sum())


@dataclass(frozen=True)
class Utilisation:
    """The labels needed to reach Random's final level, and their ratio to Random's own."""

    labels: int
    ratio: float
    reached: bool
    """If not, the figures are lower bounds."""


def utilisation(sizes: Sequence[int], curve: Floats, random: Floats) -> Utilisation:
    queried = _by_query(sizes, random)
    target = queried[-max(1, round(LAST_QUERIES * len(queried))) :].mean()
    needed, by_random = (np.ceil(labels_to_reach(sizes, c, target)) for c in (curve, random))
    labels = int(min(needed, sizes[-1]))
    return Utilisation(labels, labels / by_random, bool(np.isfinite(needed)))


def median_ratio(uses: Sequence[Utilisation]) -> tuple[float, bool]:
    """The median ratio, and whether it is exact: a bound at or below the middle makes it one."""
    ordered = sorted(uses, key=lambda use: (use.ratio, not use.reached))
    exact = all(use.reached for use in ordered[: len(ordered) // 2 + 1])
    return float(np.median([use.ratio for use in uses])), exact


def area_above(sizes: Sequence[int], curve: Floats, random: Floats) -> float:
    """The sum, over every label asked for, of AUC less Random's."""
    return float(_by_query(sizes, curve - random).sum())


def alc(sizes: Sequence[int], curves: Floats, budget: int | None = None) -> Floats:
    """The area under curves (the last axis) against log₂ size: 0 for chance and 1 for perfect.

    The last AUC is carried flat to the budget.
    """
    steps = np.log2([*sizes, budget or sizes[-1]])
    area = np.trapezoid(np.concatenate([curves, curves[..., -1:]], axis=-1), steps)
    return np.asarray(2 * area / (steps[-1] - steps[0]) - 1)


def half_width(items: Floats, axis: int = 0, level: float = 0.95) -> Floats:
    """Half the width of Student's interval for the mean along an axis; NaN for a single item."""
    n = items.shape[axis]
    if n < 2:
        return np.full_like(items.mean(axis=axis), np.nan)
    return stats.t.ppf((1 + level) / 2, n - 1) * items.std(axis=axis, ddof=1) / np.sqrt(n)


def _by_query(sizes: Sequence[int], curve: Floats) -> Floats:
    return on_sizes(sizes, curve, range(sizes[0] + 1, sizes[-1] + 1))
