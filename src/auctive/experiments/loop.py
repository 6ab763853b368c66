"""The one simulation loop: a method asks, the hidden labels answer, and test AUC is recorded."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.experiments.datasets import Dataset


@dataclass(frozen=True, eq=False)
class Split:
    """One run's rows, the same for every method."""

    pool: Ints
    test: Ints
    start: Ints
    """The positions in the pool that are labelled at first."""
    sizes: tuple[int, ...]
    """The label counts at which AUC is recorded, rising from the size of `start`."""
    seed: int
    answers: Ints | None = None
    """The labels told for the pool, where they are not the true ones."""
    singly: bool = False
    """Whether rows are asked for one at a time between the sizes."""


class Learner(Protocol):
    def ask(self, n: int) -> Ints: ...

    def tell(self, rows: Ints, labels: Ints) -> None: ...

    def scores(self, X: Table) -> Floats:
        """By row for two classes, and by row and class for more."""


class Method(Protocol):
    @property
    def name(self) -> str: ...

    def start(self, pool: Table, n_classes: int, seed: int) -> Learner:
        """A learner that is told class codes. It gets no label that it has not asked for."""

    def identity(self) -> Any:
        """Everything that its results depend on, so that a stale run is never reused."""


def learning_curve(dataset: Dataset, split: Split, method: Method) -> Floats:
    """Test AUC at each of the split's sizes."""
    hidden = dataset.labels[split.pool] if split.answers is None else split.answers
    test, truth = dataset.table.take(split.test), dataset.labels[split.test]
    learner = method.start(dataset.table.take(split.pool), len(dataset.classes), split.seed)
    learner.tell(split.start, hidden[split.start])
    told, seen, curve = len(split.start), set(hidden[split.start]), []
    for size in split.sizes:
        for count in [1] * (size - told) if split.singly or size == told else [size - told]:
            rows = learner.ask(count)
            learner.tell(rows, hidden[rows])
            seen.update(hidden[rows])
        told = size
        # One class ranks nothing.
        curve.append(auc(truth, learner.scores(test)) if len(seen) > 1 else 0.5)
    return np.array(curve)


def auc(labels: Ints, scores: Floats) -> float:
    """ROC AUC with ties as half; for many classes, the mean of each against the rest."""
    if scores.ndim == 2:
        return float(np.mean([auc(labels == c, scores[:, c]) for c in np.unique(labels)]))
    if np.isnan(scores).any():
        raise AuctiveError("The model gave scores that are not numbers.")
    positives, negatives = scores[labels == 1], np.sort(scores[labels == 0])
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(below.sum() / 2 / (len(positives) * len(negatives)))
