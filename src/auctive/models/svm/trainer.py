"""Fitting SVMs in a pool, each from the duals of the last."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from auctive.arrays import Bools, Floats, Ints, sample
from auctive.data.features import encoding_of
from auctive.data.table import Table
from auctive.models.classifier import TableClassifier, TableTrainer
from auctive.models.fit import Fit, Labelled, LookAhead, Prediction
from auctive.models.svm.lookahead import SVMLookAhead
from auctive.models.svm.machines import Machines, signs_of
from auctive.models.svm.scaling import MinMax
from auctive.models.svm.sigmoid import fit_sigmoids
from auctive.models.svm.solver import TOLERANCE, solve, tolerance
from auctive.models.svm.space import PoolKernel, Space, Standard, natural_gamma

MOST_SOLVED = 2000
"""With more labels than this, LIBSVM is the faster, and needs no whole kernel matrix."""


@dataclass(frozen=True)
class Settings:
    C: float
    per_label: bool
    gamma: float | None
    minmax: bool

    def bound(self, n_labels: int) -> float:
        return self.C * (n_labels if self.per_label else 1)


class SVMTrainer(TableTrainer):
    def __init__(self, model: TableClassifier, pool: Table, settings: Settings) -> None:
        super().__init__(model, pool)
        self.settings = settings
        self._scaled: tuple[Any, PoolKernel] | None = None
        self._last: tuple[Labelled, Floats] | None = None

    def fit(self, labelled: Labelled) -> "SVMFit":
        space, kernel = self._minmax(labelled) if self.settings.minmax else self._standard
        fit = SVMFit(self, labelled, space, kernel, self._start(labelled))
        if len(np.unique(labelled.rows)) == len(labelled):
            self._last = labelled, fit.shares
        return fit

    @cached_property
    def _standard(self) -> tuple[Space, PoolKernel]:
        encode = Standard(encoding_of(self.pool))
        some = self.pool.take(sample(np.arange(len(self.pool)), 2000, np.random.default_rng(0)))
        space = Space(encode, self.settings.gamma or natural_gamma(encode(some)))
        return space, PoolKernel(space, self.pool)

    @cached_property
    def _gappy(self) -> Bools:
        return np.asarray(np.isnan(self.pool.values).any(axis=0))

    def _minmax(self, labelled: Labelled) -> tuple[Space, PoolKernel]:
        """Most new labels leave the pool's features as they were, and so its kernel too."""
        table = self.pool.take(labelled.rows)
        encode = MinMax(table)
        space = Space(encode, self.settings.gamma or natural_gamma(encode(table)))
        key, scaled = (encode.key(self._gappy), space.gamma), self._scaled
        if scaled is None or scaled[0] != key:
            self._scaled = scaled = key, PoolKernel(space, self.pool)
        return space, scaled[1]

    def _start(self, labelled: Labelled) -> Floats:
        """The last fit's shares, which are feasible while all of its labels stand."""
        start = np.zeros(signs_of(labelled).shape)
        if self._last is not None:
            last, shares = self._last
            order = labelled.rows.argsort()
            at = order.take(labelled.rows.searchsorted(last.rows, sorter=order), mode="clip")
            if (labelled.rows[at] == last.rows).all() and (
                labelled.labels[at] == last.labels
            ).all():
                start[:, at] = shares
        return start


class SVMFit(Fit):
    """For two classes its scores are the SVM's outputs, whose threshold is 0."""

    trainer: SVMTrainer
    predictor: Machines

    def __init__(
        self,
        trainer: SVMTrainer,
        labelled: Labelled,
        space: Space,
        kernel: PoolKernel,
        start: Floats,
    ) -> None:
        rows, signs = labelled.rows, signs_of(labelled)
        bound = trainer.settings.bound(len(rows))
        if len(rows) <= MOST_SOLVED:
            Q = bound * kernel.between(rows, rows)
            solved = [solve(Q, y, s, Q[:0]) for y, s in zip(signs, start, strict=True)]
            self.shares = np.array([shares[0, :-1] for shares, _ in solved])
            biases = np.array([biases[0] for _, biases in solved])
            outputs, noise = self.shares @ Q, tolerance(Q)
        else:
            self.shares, biases = _by_libsvm(kernel.features[rows], signs, bound, space.gamma)
            used = self.shares.any(axis=0)
            outputs = kernel.weighted(bound * self.shares[:, used], rows[used], rows)
            noise = TOLERANCE
        used = self.shares.any(axis=0)
        self.kernel, self._support = kernel, rows[used]
        sigmoids = fit_sigmoids(outputs + biases[:, None], signs, noise)
        weights = bound * self.shares[:, used]
        machines = Machines(space, kernel.features[self._support], weights, biases, sigmoids)
        super().__init__(trainer, labelled, machines)

    def predict(self, rows: Ints) -> Prediction:
        machines = self.predictor
        outputs = self.kernel.weighted(machines.weights, self._support, rows)
        outputs += machines.biases[:, None]
        prediction = Prediction.from_probabilities(machines.chances(outputs))
        return prediction if len(outputs) > 1 else Prediction(outputs, prediction.probabilities)

    def look_ahead(self, candidates: Ints, rows: Ints) -> LookAhead:
        kind = SVMLookAhead if len(self.labelled) <= MOST_SOLVED else LookAhead
        return kind(self, candidates, rows)

    def with_label(self, row: int, label: int) -> "SVMFit":
        """The scaling of the features stays as it is."""
        labelled = self.labelled.plus(row, label)
        start = np.hstack([self.shares, np.zeros((len(self.shares), 1))])
        return SVMFit(self.trainer, labelled, self.predictor.space, self.kernel, start)


def _by_libsvm(features: Any, signs: Floats, bound: float, gamma: float) -> tuple[Floats, Floats]:
    from sklearn.svm import SVC

    shares, biases = np.zeros(signs.shape), np.full(len(signs), -1.0)
    for k in np.flatnonzero((signs > 0).any(axis=1)):
        fitted = SVC(C=bound, gamma=gamma).fit(features, signs[k])
        duals = fitted.dual_coef_
        duals = duals if isinstance(duals, np.ndarray) else duals.toarray()
        shares[k, fitted.support_], biases[k] = duals[0] / bound, fitted.intercept_[0]
    return shares, biases
