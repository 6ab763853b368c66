"""The AUC study's two repairs for extreme probabilities, as wrappers around any model."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from auctive.arrays import Bools, Floats, Ints
from auctive.compiled import kernel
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
        raw = prediction.probabilities.astype(np.float64)
        mixed = np.array([_stepped(*steps, p) for steps, p in zip(self.steps, raw, strict=True)])
        mixed = _normalised(mixed)
        return Prediction(mixed - 0.5, mixed)


class BinnedFit(Fit):
    predictor: Bins

    def __init__(self, trainer: Any, inner: Fit, bins: int) -> None:
        labelled = inner.labelled
        raw = inner.predict(labelled.rows).probabilities.astype(np.float64)
        codes = range(labelled.n_classes - len(raw), labelled.n_classes)
        steps = [_bin(p, labelled.labels == c, bins) for p, c in zip(raw, codes, strict=True)]
        super().__init__(trainer, labelled, Bins(inner.predictor, steps))
        self.inner, self.bins = inner, bins

    def predict(self, rows: Ints) -> Prediction:
        return self.predictor.applied(self.inner.predict(rows))

    def look_ahead(self, candidates: Ints, rows: Ints) -> LookAhead:
        return BinnedLookAhead(self, candidates, rows)

    def with_label(self, row: int, label: int) -> "BinnedFit":
        return BinnedFit(self.trainer, self.inner.with_label(row, label), self.bins)


class BinnedLookAhead(LookAhead):
    """The inner model looks ahead on the labelled rows too, and each outcome is binned anew."""

    fit: BinnedFit

    def what_if(self, which: Ints) -> Outcomes:
        fit, candidates = self.fit, self.candidates[which]
        rows = np.concatenate([fit.labelled.rows, candidates, self.rows])
        inner = fit.inner.look_ahead(candidates, rows).what_if(np.arange(len(which)))
        if inner.log_odds is None:
            raw = inner.probabilities.astype(np.float64)
        else:
            raw = expit(inner.log_odds, dtype=np.float64)
        mixed = _normalised(_rebinned(raw, fit.labelled.labels.astype(np.int64), fit.bins))
        return Outcomes(fit.predict(candidates).chances, mixed, mixed - 0.5)


def _normalised(mixed: Floats) -> Floats:
    return mixed / mixed.sum(axis=-2, keepdims=True) if mixed.shape[-2] > 1 else mixed


@kernel
def _rebinned(raw: Floats, labels: Ints, bins: int) -> Floats:
    """`raw` is shaped as outcomes are, and its rows are the labelled, the candidates, the rest."""
    n_candidates, n_labels, n_ranked, n_rows = raw.shape
    n, rest = len(labels), len(labels) + n_candidates
    mixed = np.empty((n_candidates, n_labels, n_ranked, n_rows - rest))
    scores, positive = np.empty(n + 1), np.empty(n + 1, dtype=np.bool_)
    for c, label, k in np.ndindex(n_candidates, n_labels, n_ranked):
        p, code = raw[c, label, k], n_labels - n_ranked + k
        for i in range(n):
            scores[i], positive[i] = p[i], labels[i] == code
        scores[n], positive[n] = p[n + c], label == code
        edges, shares = _bin(scores, positive, bins)
        for i, value in enumerate(_stepped(edges, shares, p[rest:])):
            mixed[c, label, k, i] = value
    return mixed


@kernel
def _bin(scores: Floats, positive: Bools, bins: int) -> tuple[Floats, Floats]:
    """The edges between the bins, and each bin's share of positives."""
    order, n = np.argsort(scores), len(scores)
    edges, shares = np.empty(n), np.empty(n)
    count = start = found = 0
    for end in range(1, n + 1):
        found += positive[order[end - 1]]
        below, above = scores[order[end - 1]], scores[order[min(end, n - 1)]]
        # The first even cut after `start` is due, but moves past scores that differ only by
        # rounding, as an SVM's margin rows do.
        due = ((start + 1) * bins + n - 1) // n * n // bins
        if end == n or (end >= due and above - below > 1e-9 * above):
            edges[count], shares[count] = (below + above) / 2, found / (end - start)
            count, start, found = count + 1, end, 0
    return edges[: count - 1], shares[:count]


@kernel
def _stepped(edges: Floats, shares: Floats, raw: Floats) -> Floats:
    mixed = np.empty(len(raw))
    for i in range(len(raw)):
        within = 0
        for edge in edges:
            within += edge < raw[i]
        mixed[i] = (1 - WITHIN_BIN) * shares[within] + WITHIN_BIN * raw[i]
    return mixed
