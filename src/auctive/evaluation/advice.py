"""The stopping advice, as figures and as sentences."""

from dataclasses import asdict, dataclass
from typing import Any

from auctive.phrases import counted


@dataclass(frozen=True)
class Advice:
    """Whether more labels are worth it. A figure that cannot be given is None."""

    labels: int
    gain: float | None
    """The rise in AUC to expect from that many more labels."""
    target_recall: float | None = None
    confidence: float | None = None
    found: int | None = None
    """The positives labelled so far."""
    reached: bool | None = None
    """Whether, at that confidence, those are at least the target share of all positives."""
    more: int | None = None
    """The rows still to read, if none of them is positive, before the target counts as reached."""
    skipped: int = 0
    """Rows that were skipped. Positives among them are outside the claim."""

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)

    def sentences(self) -> list[str]:
        """The advice in plain English."""
        return [*self._on_recall(), *self._on_gain()]

    def __str__(self) -> str:
        return "\n".join(self.sentences())

    def _on_gain(self) -> list[str]:
        if self.gain is None:
            unknown = "It takes an estimate of AUC to say what more labels would gain."
            return [unknown] if self.target_recall is None else []
        rise = f"about {self.gain:.3f}" if self.gain >= 0.001 else "less than 0.001"
        return [f"Expect the next {counted(self.labels, 'label')} to raise AUC by {rise}."]

    def _on_recall(self) -> list[str]:
        if self.target_recall is None or self.confidence is None or self.found is None:
            return []
        claim = (
            f"{self.confidence * 100:g}% confident that you have found at least "
            f"{self.target_recall * 100:g}% of the positives ({self.found:,} so far)"
        )
        if self.reached:
            said = [f"You can stop: you can be {claim}."]
        elif self.more is not None:
            said = [
                f"Keep going: you cannot yet be {claim}. "
                f"That takes {counted(self.more, 'more row')}, if none of them is positive."
            ]
        else:
            said = [
                f"You cannot yet be {claim}. To get there, read from the top of the ranking, with "
                "the strategy 'relevance'."
            ]
        if self.skipped:
            said.append(f"That leaves out {counted(self.skipped, 'skipped row')}.")
        return said
