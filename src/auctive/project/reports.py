"""Progress and results for people who are labelling, worked out without holding up their rows."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread
from typing import Any

import numpy as np
import polars as pl

from auctive.errors import AuctiveError, unknown
from auctive.evaluation.estimate import Estimate
from auctive.learner import ActiveLearner
from auctive.project import reservations
from auctive.project.cards import cards
from auctive.project.project import Project
from auctive.project.words import CLASS, ROW, SCORE

TOP = 10
LEAST_STEP, STEP_SHARE = 10, 0.1
"""An estimate is made unasked after this many more labels, or this share more if that is larger."""
TABLES = ("ranking", "labels", "history")


class Reports:
    """It opens the project again, for a model of its own: an estimate takes several fits."""

    def __init__(self, project: Project) -> None:
        self._shared, self._own = project, Project(project.path)
        self._lock, self._starting = Lock(), Lock()
        self._kept: tuple[Any, dict[str, Any]] | None = None
        self._estimated = len(project.labels)
        self._thread = Thread(target=_rehearsal(project), name="reports", daemon=True)
        self._thread.start()

    @property
    def can_stop(self) -> bool:
        """Whether the latest advice was that enough positives are found, and none came since."""
        advice = self._kept[1]["advice"] if self._kept else {}
        if not advice.get("reached"):
            return False
        positive = self._shared.classes[0]
        return advice["found"] == sum(label == positive for label in self._shared.labels.values())

    def keep_up(self) -> None:
        """Make an estimate in the background if one is due, so that they form a curve."""
        labelled = len(self._shared.labels)
        with self._starting:
            step = max(LEAST_STEP, STEP_SHARE * self._estimated)
            if labelled >= self._estimated + step and not self._thread.is_alive():
                self._estimated = labelled
                self._thread = Thread(target=self._estimate, name="reports", daemon=True)
                self._thread.start()

    def progress(self) -> dict[str, Any]:
        """`Project.status`, with the `estimates` so far and the `top` unlabelled rows."""
        status = self._status()
        top = self._top() if status["ready"] else []
        return status | {"estimates": self._own.estimates(), "top": top}

    def table(self, name: str) -> pl.DataFrame:
        if name not in TABLES:
            raise unknown("download", name, TABLES)
        if name == "ranking":
            return self._own.rank()
        return self._own.export(history=name == "history")

    def close(self, seconds: float) -> None:
        self._thread.join(seconds)
        if not self._thread.is_alive():
            self._own.close()

    def _status(self) -> dict[str, Any]:
        with self._lock:
            stamp = (len(self._own.history()), len(self._own), self._own.settings)
            if self._kept is None or self._kept[0] != stamp:
                self._kept = (stamp, _blinded(self._own.status()))
            return self._kept[1]

    def _top(self) -> list[dict[str, Any]]:
        """It leaves out the rows in people's queues, whose scores would sway the answers."""
        held = reservations.held(self._own.store)
        if len(self._own.labels) == len(self._own):
            return []
        best = self._own.rank(only="unlabelled", top=TOP + len(held))
        best = best.filter(~pl.col(ROW).is_in(list(held))).head(TOP)
        names = best[CLASS] if CLASS in best.columns else [self._own.classes[0]] * len(best)
        found = zip(cards(self._own, best[ROW].to_list()), best[SCORE], names, strict=True)
        return [card | {"score": score, "class": name} for card, score, name in found]

    def _estimate(self) -> None:
        # Whoever asks for the progress meets the same error, and is told.
        with suppress(AuctiveError):
            self._status()


def _rehearsal(project: Project) -> Callable[[], object] | None:
    """A fit to invented rows, so that the model's code is loaded while the first rows are read."""
    if project.settings.model != "auto" or len(set(project.labels.values())) > 1:
        return None
    learner = ActiveLearner(np.random.default_rng(0).normal(size=(40, 3)), random_state=0)
    learner.tell(range(12), [0, 1] * 6)
    return lambda: learner.ask(2)


def _blinded(status: dict[str, Any]) -> dict[str, Any]:
    """Without the count of audit rows that await a label, which would point to those queued."""
    telling = set(Estimate(waiting=status["estimate"].pop("waiting")).sentences())
    telling -= set(Estimate().sentences())
    said = status["sentences"]
    said["estimate"] = [sentence for sentence in said["estimate"] if sentence not in telling]
    return status
