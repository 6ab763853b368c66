"""From held-out labels and the scores of the unlabelled rows to figures with intervals."""

from dataclasses import dataclass, replace
from math import ceil, floor

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.evaluation.curve import HeldOut
from auctive.evaluation.estimate import Estimate, Interval
from auctive.evaluation.simulation import Simulation, simulate

MOST_CHOSEN = 60
"""The strategy's picks together count for this many audit labels at most, and never for more than
the audit does. They are not a random sample, so a growing audit must be able to overrule them."""


def weights(audited: int, chosen: int) -> Floats:
    """For the audit labels, and then for the labels that the strategy chose.

    Cross-fitted scores share their training labels, so they err together, and the fewer the labels
    the more so. At full weight the intervals would be too narrow.
    """
    weight = np.clip(0.05 * audited**0.5, 0.38, 0.7)
    each = min(1, min(audited, MOST_CHOSEN) / max(chosen, 1))
    return weight * np.repeat([1.0, each], [audited, chosen])


@dataclass(frozen=True, eq=False)
class Audit:
    """Rows scored by models that did not train on them. Arrays are by class and row."""

    scores: Floats
    labels: Floats
    """1 or 0, or NaN for a row that was skipped."""
    weights: Floats
    doubtful: Ints
    """The rows whose labels are missing or were changed."""


def measure(
    blank: Estimate, pool: Floats, audit: Audit, depth: int | None, rng: np.random.Generator
) -> Estimate:
    """Fill in the figures. `pool` has the scores of a sample of unlabelled rows, by class."""
    readings = [
        _quantities(
            simulations(pool, blank.unlabelled, replace(audit, labels=labels), rng), depth, rng
        )
        for labels in _readings(pool, audit)
    ]
    auc, *counts = (_interval(draws, blank.level) for draws in zip(*readings, strict=True))
    if auc is None:
        return replace(blank, reason="the unlabelled rows seem to be all of one class")
    blank = replace(blank, auc=auc.value, low=auc.low, high=auc.high)
    if not counts:
        return blank
    return replace(
        blank, depth=depth, positives_left=counts[0], precision=counts[1], recall=counts[2]
    )


def simulations(
    pool: Floats, total: int, audit: Audit, rng: np.random.Generator
) -> list[Simulation]:
    """One for each ranked class, from the rows that have a label."""
    known = ~np.isnan(audit.labels[0])
    return [
        simulate(ranked, total, HeldOut(scores[known], labels[known], audit.weights[known]), rng)
        for ranked, scores, labels in zip(pool, audit.scores, audit.labels, strict=True)
    ]


def _readings(pool: Floats, audit: Audit) -> list[Floats]:
    """The labels as given; then with the doubtful ones at each extreme."""
    if not len(audit.doubtful):
        return [audit.labels]
    middle = np.array([np.quantile(p, 1 - p.mean()) for p in pool])
    high = audit.scores[:, audit.doubtful] > middle[:, None]
    readings = [audit.labels]
    for extreme in (high, ~high, 0, 1) if len(pool) == 1 else (high, ~high):
        readings.append(audit.labels.copy())
        readings[-1][:, audit.doubtful] = extreme
    return readings


def _quantities(
    by_class: list[Simulation], depth: int | None, rng: np.random.Generator
) -> list[Floats]:
    """Draws of AUC and, at a depth, of the positives left, precision and recall."""
    aucs = np.ma.masked_invalid([simulation.auc() for simulation in by_class])
    # One wrongly ranked row harms two classes at once, so their errors cannot be independent.
    # Half of the draws therefore pair the classes' AUCs in order.
    half = aucs.shape[1] // 2
    aucs[:, :half] = np.ma.sort(aucs[:, :half], axis=1)
    auc = aucs.mean(axis=0).filled(np.nan)
    if depth is None:
        return [auc]
    left, top = by_class[0].positives.sum(axis=1), by_class[0].positives_in_top(depth, rng)
    return [auc, left * 1.0, top / depth, np.where(left > 0, top / np.maximum(left, 1), np.nan)]


def _interval(readings: tuple[Floats, ...], level: float) -> Interval | None:
    """The first reading's median, within an interval that spans every reading's."""
    defined = [draws[~np.isnan(draws)] for draws in readings]
    if not len(defined[0]):
        return None
    lows, highs = np.transpose(
        [
            np.quantile(draws, [(1 - level) / 2, (1 + level) / 2], method="nearest")
            for draws in defined
            if len(draws)
        ]
    )
    # Rounded outward, since the bands blur any finer difference.
    return Interval(
        round(float(np.median(defined[0])), 3),
        floor(lows.min() * 1000) / 1000,
        ceil(highs.max() * 1000) / 1000,
    )
