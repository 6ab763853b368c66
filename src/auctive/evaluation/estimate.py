"""The estimate: AUC, precision, recall and positives left, each with an interval."""

from dataclasses import asdict, dataclass, replace
from math import ceil, floor
from typing import Any

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.evaluation.simulation import Simulation, simulate

LEAST_AUDIT = 10


@dataclass(frozen=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Estimate:
    """How good the scores are on the unlabelled rows. A figure that cannot be given is None."""

    auc: float | None = None
    """With many classes, the mean of each against the rest."""
    low: float | None = None
    high: float | None = None
    needed: int = 0
    """The audit labels to add before there is an estimate."""
    level: float = 0.9
    unlabelled: int = 0
    audited: int = 0
    """The audit labels that the estimate rests on."""
    skipped: int = 0
    """Audit rows that were passed over. The intervals allow for any label on these."""
    changed: int = 0
    """Audit labels that replaced another. The intervals allow for any label on these too."""
    waiting: int = 0
    """Other audit rows without a label."""
    outdated: int = 0
    """Audit labels that no longer count, because rows were added after them."""
    depth: int | None = None
    precision: Interval | None = None
    """The share of positives in the top `depth` unlabelled rows."""
    recall: Interval | None = None
    """The share of the unlabelled positives that lie in those rows."""
    positives_left: Interval | None = None
    reason: str | None = None
    """Why there is no estimate, where a shortage of audit labels is not the cause."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def sentences(self) -> list[str]:
        """The estimate in plain English."""
        return [*self._figures(), *self._cautions()]

    def __str__(self) -> str:
        return "\n".join(self.sentences())

    def _figures(self) -> list[str]:
        if self.auc is None:
            short = f"it needs {counted(self.needed, 'more audit label')}"
            return [f"There is no estimate of the ranking's quality: {self.reason or short}."]
        said = [
            f"On the {counted(self.unlabelled, 'unlabelled row')}, the ranking's AUC is about "
            f"{self.auc:.2f} ({self.level * 100:g}% interval {self.low:.3f} to {self.high:.3f}), "
            f"judged by {counted(self.audited, 'audit label')}. Guessing gives 0.5 and a perfect "
            "ranking 1."
        ]
        if left := self.positives_left:
            said.append(
                f"About {left.value:,.0f} of those rows are positive "
                f"({left.low:,.0f} to {left.high:,.0f})."
            )
        if self.precision and self.recall:
            said.append(
                f"Of the top {self.depth:,}, about {_percent(self.precision)} are positive, which "
                f"is about {_percent(self.recall)} of the positives left."
            )
        return said

    def _cautions(self) -> list[str]:
        said = []
        if self.outdated:
            said.append(
                f"Rows were added, so it leaves out {counted(self.outdated, 'older audit label')}."
            )
        doubts = [counted(self.skipped, "skipped audit row")] if self.skipped else []
        doubts += [counted(self.changed, "changed audit label")] if self.changed else []
        if doubts and self.auc is not None:
            said.append(
                f"The intervals are widened to allow for {' and '.join(doubts)}, where the "
                "ranking may be wrong."
            )
        if self.waiting:
            said.append(f"It still awaits the label of {counted(self.waiting, 'audit row')}.")
        return said


@dataclass(frozen=True, eq=False)
class Audit:
    """Audit rows, scored by models that did not train on them. Arrays are by class and row."""

    scores: Floats
    labels: Floats
    """1 or 0, or NaN for a row that was skipped."""
    doubtful: Ints
    """The rows whose labels are missing or were changed."""


def measure(
    blank: Estimate, pool: Floats, audit: Audit, depth: int | None, rng: np.random.Generator
) -> Estimate:
    """Fill in the figures. `pool` has the scores of a sample of unlabelled rows, by class."""
    readings = [
        _quantities(simulations(pool, blank.unlabelled, audit.scores, labels, rng), depth, rng)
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
    pool: Floats, total: int, scores: Floats, labels: Floats, rng: np.random.Generator
) -> list[Simulation]:
    """One for each ranked class, from the audit rows that have a label."""
    known = ~np.isnan(labels[0])
    return [
        simulate(pool[c], total, scores[c, known], labels[c, known], rng) for c in range(len(pool))
    ]


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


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


def _percent(share: Interval) -> str:
    return f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})"
