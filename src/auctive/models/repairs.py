"""The AUC study's two repairs for extreme probabilities, as wrappers around any model."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.models.classifier import TableClassifier, TableTrainer
from auctive.models.fit import Fit, Labelled, LookAhead, Outcomes, Prediction, Predictor
from auctive.models.foreign import trainer_for
from auctive.models.names import make_model
from auctive.models.options import whole

WITHIN_BIN = 1e-6
"""The weight left to the model's own probability, so that rows in one bin keep their order."""


class Repair(TableClassifier):
    model: Any

    @abstractmethod
    def repaired(self, trainer: "RepairTrainer", labelled: Labelled) -> Fit: ...

    def trainer(self, pool: Table) -> "RepairTrainer":
        return RepairTrainer(self, pool)

    def train(self, table: Table, labels: Ints, n_classes: int) -> Predictor:
        if n_classes < 2:
            raise AuctiveError("This model needs two classes or more, but y holds only one class.")
        everything = Labelled(np.arange(len(table)), labels, np.arange(n_classes))
        return self.trainer(table).fit(everything).predictor


class RepairTrainer(TableTrainer):
    model: Repair

    def __init__(self, repair: Repair, pool: Table) -> None:
        super().__init__(repair, pool)
        model = repair.model
        self.inner = trainer_for(make_model(model) if isinstance(model, str) else model, pool)

    def fit(self, labelled: Labelled) -> Fit:
        return self.model.repaired(self, labelled)


class Bagged(Repair):
    """The mean probability of `members` copies of a model, each fitted to a bootstrap sample.

    `model` is a name or a classifier. To look ahead, the candidate is added once to every member.
    """

    def __init__(self, model: Any = "naive-bayes", members: int = 10, random_state: Any = 0):
        self.model = model
        self.members = members
        self.random_state = random_state

    def repaired(self, trainer: RepairTrainer, labelled: Labelled) -> Fit:
        rng = np.random.default_rng(self.random_state)
        samples = (labelled.resampled(rng) for _ in range(whole("members", self.members)))
        return BaggedFit(trainer, labelled, [trainer.inner.fit(sample) for sample in samples])


@dataclass(frozen=True, eq=False)
class Mean:
    members: list[Predictor]

    def probabilities(self, table: Table) -> Floats:
        return np.mean([member.probabilities(table) for member in self.members], axis=0)


class BaggedFit(Fit):
    def __init__(self, trainer: Any, labelled: Labelled, members: list[Fit]) -> None:
        super().__init__(trainer, labelled, Mean([member.predictor for member in members]))
        self.members = members

    def predict(self, rows: Ints) -> Prediction:
        chances = [member.predict(rows).chances for member in self.members]
        return Prediction.from_probabilities(np.mean(chances, axis=0))

    def look_ahead(self, candidates: Ints, rows: Ints) -> LookAhead:
        return BaggedLookAhead(self, candidates, rows)

    def with_label(self, row: int, label: int) -> "BaggedFit":
        members = [member.with_label(row, label) for member in self.members]
        return BaggedFit(self.trainer, self.labelled.plus(row, label), members)


class BaggedLookAhead(LookAhead):
    fit: BaggedFit

    def what_if(self, which: Ints) -> Outcomes:
        candidates, members = self.candidates[which], self.fit.members
        # One member's look-ahead at a time, so that memory does not grow with the committee.
        aheads = (member.look_ahead(candidates, self.rows) for member in members)
        each = (ahead.what_if(np.arange(len(which))).probabilities for ahead in aheads)
        return Outcomes(self.fit.predict(candidates).chances, sum(each, np.zeros(1)) / len(members))


class Binned(Repair):
    """Sorts the labelled rows by score into `bins` of equal size, and predicts each bin's share.

    `model` is a name or a classifier. Rows with the same score share a bin. With more than two
    classes, each is binned against the rest.
    """

    def __init__(self, model: Any = "naive-bayes", bins: int = 5):
        self.model = model
        self.bins = bins

    def repaired(self, trainer: RepairTrainer, labelled: Labelled) -> Fit:
        return BinnedFit(trainer, trainer.inner.fit(labelled), whole("bins", self.bins))


@dataclass(frozen=True, eq=False)
class Bins:
    inner: Predictor
    steps: list[tuple[Floats, Floats]]
    """For each ranked class, the edges between its bins, and its share of each."""

    def probabilities(self, table: Table) -> Floats:
        return self.applied(Prediction.from_probabilities(self.inner.probabilities(table))).chances

    def applied(self, prediction: Prediction) -> Prediction:
        raw = prediction.probabilities
        binned = [s[edges.searchsorted(p)] for (edges, s), p in zip(self.steps, raw, strict=True)]
        mixed = (1 - WITHIN_BIN) * np.array(binned) + WITHIN_BIN * raw
        mixed = mixed / mixed.sum(axis=0) if len(mixed) > 1 else mixed
        return Prediction(mixed - 0.5, mixed)


class BinnedFit(Fit):
    predictor: Bins

    def __init__(self, trainer: Any, inner: Fit, bins: int) -> None:
        labelled = inner.labelled
        raw = inner.predict(labelled.rows).probabilities
        codes = range(labelled.n_classes - len(raw), labelled.n_classes)
        steps = [_bin(p, labelled.labels == c, bins) for p, c in zip(raw, codes, strict=True)]
        super().__init__(trainer, labelled, Bins(inner.predictor, steps))
        self.inner, self.bins = inner, bins

    def predict(self, rows: Ints) -> Prediction:
        return self.predictor.applied(self.inner.predict(rows))

    def with_label(self, row: int, label: int) -> "BinnedFit":
        return BinnedFit(self.trainer, self.inner.with_label(row, label), self.bins)


def _bin(scores: Floats, positive: Any, bins: int) -> tuple[Floats, Floats]:
    ordered = np.sort(scores)
    # A cut among scores that differ only by rounding, as an SVM's margin rows do, moves past them.
    gaps = np.flatnonzero(np.diff(ordered) > 1e-9 * ordered[1:]) + 1
    places = np.unique(gaps.searchsorted(np.arange(1, bins) * len(scores) // bins))
    cuts = gaps[places[places < len(gaps)]]
    edges = (ordered[cuts - 1] + ordered[cuts]) / 2
    within = edges.searchsorted(scores)
    return edges, np.bincount(within, weights=positive) / np.bincount(within)
