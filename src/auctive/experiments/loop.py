"""The one simulation loop: a method asks, the hidden labels answer, and test AUC is recorded."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.stats import rankdata

from auctive.arrays import Floats, Ints
from auctive.data.table import Table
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
    hidden, truth = dataset.labels[split.pool], dataset.labels[split.test]
    test = dataset.table.take(split.test)
    learner = method.start(dataset.table.take(split.pool), len(dataset.classes), split.seed)
    learner.tell(split.start, hidden[split.start])
    told, curve = split.start, []
    for size in split.sizes:
        if size > len(told):
            rows = learner.ask(size - len(told))
            learner.tell(rows, hidden[rows])
            told = np.append(told, rows)
        # One class ranks nothing.
        curve.append(auc(truth, learner.scores(test)) if len(set(hidden[told])) > 1 else 0.5)
    return np.array(curve)


def auc(labels: Ints, scores: Floats) -> float:
    """ROC AUC with ties as half; for many classes, the mean of each against the rest."""
    if scores.ndim == 2:
        return float(np.mean([auc(labels == c, scores[:, c]) for c in np.unique(labels)]))
    positives = int(labels.sum())
    above = rankdata(scores)[labels == 1].sum() - positives * (positives + 1) / 2
    return float(above / (positives * (len(labels) - positives)))
