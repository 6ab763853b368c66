"""Ridge logistic regression, with Weka's filling, coding and scaling of the columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import softmax

from auctive.arrays import Bools, Floats, Ints
from auctive.models.attributes import AttributeClassifier, AttributePredictor
from auctive.models.counts import Counts, filled
from auctive.models.options import whole, within


class RidgeLogistic(AttributeClassifier):
    """Minimises the summed log loss plus `ridge` times the squared standardised coefficients.

    The last class is the baseline. The point reached after `max_iter` steps is used, which is all
    that holds the coefficients back where the classes can be separated.
    """

    def __init__(self, ridge: float = 1e-8, max_iter: int = 100) -> None:
        self.ridge = ridge
        self.max_iter = max_iter

    @property
    def n_iter_(self) -> int:
        return self.predictor_.n_iter  # type: ignore[attr-defined]

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> "Linear":
        ridge, max_iter = within("ridge", self.ridge, 0, 1e100), whole("max_iter", self.max_iter, 1)
        counts = Counts.of(values, arity, labels, n_classes)
        coding, seen = Coding.of(values, counts), counts.sizes > 0
        start = np.zeros((seen.sum() - 1, coding.width))
        start[:, 0] = np.log((counts.sizes[seen][:-1] + 1) / (counts.sizes[seen][-1] + 1))
        if not len(start):
            return Linear(coding, seen, start, 0)
        found = minimize(
            _loss,
            start.ravel(),
            (coding.design(values), labels == np.flatnonzero(seen)[:-1, None], ridge),
            method="L-BFGS-B",
            jac=True,
            options={"maxiter": max_iter, "maxcor": 30, "ftol": 1e-13, "gtol": 1e-7},
        )
        return Linear(coding, seen, found.x.reshape(start.shape), found.nit)


@dataclass(frozen=True, eq=False)
class Design:
    """A constant, the numbers and the indicators, standardised without being made dense."""

    numbers: Floats
    indicators: Any
    shares: Floats
    scales: Floats

    def times(self, coefficients: Floats) -> Floats:
        """Scores by class and row, from coefficients by class and feature."""
        first = 1 + self.numbers.shape[1]
        by_level = coefficients[:, first:] * self.scales
        constants = coefficients[:, 0] - by_level @ self.shares
        by_numbers = coefficients[:, 1:first] @ self.numbers.T
        return constants[:, None] + by_numbers + (self.indicators @ by_level.T).T

    def gradient(self, errors: Floats) -> Floats:
        totals = errors.sum(axis=1, keepdims=True)
        by_level = ((self.indicators.T @ errors.T).T - totals * self.shares) * self.scales
        return np.hstack([totals, errors @ self.numbers, by_level])


@dataclass(frozen=True, eq=False)
class Coding:
    """What the training rows say of each column. A scale of 0 leaves a feature out."""

    arity: Ints
    fills: Floats
    """Each number's mean, and each category's mode."""
    number_scales: Floats
    shares: Floats
    """The mean of each level's indicator."""
    level_scales: Floats

    @classmethod
    def of(cls, values: Floats, counts: Counts) -> "Coding":
        n, arity, modes = len(values), counts.arity, counts.modes()
        numbers = values[:, arity == 0]
        known = ~np.isnan(numbers)
        fills = modes.astype(np.float64)
        fills[arity == 0] = np.nansum(numbers, axis=0) / np.maximum(known.sum(axis=0), 1)
        varies = np.fmin.reduce(numbers) < np.fmax.reduce(numbers)
        squares = varies * np.nansum((numbers - fills[arity == 0]) ** 2, axis=0)

        rows = counts.cells.sum(axis=1)
        rows[(counts.starts + modes)[arity > 0]] += n - counts.known().sum(axis=1)[arity > 0]
        like_an_id = np.bincount(counts.columns, rows > 0, len(arity)) > 0.99 * n
        level_squares = rows * (1 - rows / n) * ~like_an_id[counts.columns]
        level_squares[counts.starts[arity == 2]] = 0
        return cls(arity, fills, _scales(squares, n), rows / n, _scales(level_squares, n))

    @property
    def width(self) -> int:
        return 1 + len(self.number_scales) + len(self.level_scales)

    def design(self, values: Floats) -> Design:
        values, coded = filled(values, self.arity, self.fills), self.arity > 0
        numbers = (values[:, ~coded] - self.fills[~coded]) * self.number_scales
        cells = values[:, coded].astype(np.int64) + (self.arity.cumsum() - self.arity)[coded]
        indicators = sparse.csr_array(
            (np.ones(cells.size), cells.ravel(), np.arange(len(values) + 1) * coded.sum()),
            shape=(len(values), len(self.shares)),
        )
        return Design(numbers, indicators, self.shares, self.level_scales)


@dataclass(frozen=True, eq=False)
class Linear(AttributePredictor):
    coding: Coding
    seen: Bools
    """The classes that had labels; the others get no probability."""
    coefficients: Floats
    n_iter: int

    def predict(self, values: Floats) -> Floats:
        scores = self.coding.design(values).times(self.coefficients)
        by_class = np.zeros((len(values), len(self.seen)))
        by_class[:, self.seen] = softmax(np.vstack([scores, np.zeros(len(values))]), axis=0).T
        return by_class


def _scales(squares: Floats, n: int) -> Floats:
    """One over the sample standard deviation, from the summed squares about the mean."""
    return np.sqrt((n - 1) / np.where(squares > 0, squares, np.inf))


def _loss(flat: Floats, design: Design, targets: Bools, ridge: float) -> tuple[float, Floats]:
    coefficients = flat.reshape(len(targets), -1)
    scores = design.times(coefficients)
    highest = scores.max(axis=0, initial=0)
    odds = np.exp(scores - highest)
    totals = odds.sum(axis=0) + np.exp(-highest)
    gradient = design.gradient(odds / totals - targets)
    gradient[:, 1:] += 2 * ridge * coefficients[:, 1:]
    loss = (highest - (scores * targets).sum(axis=0) + np.log(totals)).sum()
    return loss + ridge * (coefficients[:, 1:] ** 2).sum(), gradient.ravel()
