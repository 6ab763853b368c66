"""The estimate: AUC, precision, recall and positives left, each with an interval."""

from dataclasses import asdict, dataclass
from typing import Any

from auctive.phrases import counted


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
            f"{self.auc:.3f} ({self.level * 100:g}% interval {self.low:.3f} to {self.high:.3f}), "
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


def _percent(share: Interval) -> str:
    return f"{share.value:.0%} ({share.low:.0%} to {share.high:.0%})"
