"""The column weights of Khiops 11's selective naive Bayes.

They minimise the labels' code length plus a tenth of the weights' own, by forward and backward
passes with a step that halves from 1.
"""

import math

import numpy as np
from scipy.special import gammaln

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.models.counts import Counts
from auctive.models.partitions.modl import code_length

PRIOR_WEIGHT = 0.1
PRIOR_EXPONENT = 0.95
RISSANEN_CONSTANT = 2.86511


def select(
    codes: Floats,
    labels: Ints,
    counts: Counts,
    evidence: Floats,
    shapes: Floats,
    rng: np.random.Generator,
) -> Floats:
    """A weight for each column. `shapes` are the costs of the columns' partitions."""
    weights = np.zeros(len(shapes))
    parts_in_use = np.bincount(counts.columns, counts.cells.any(axis=1))
    useful = np.flatnonzero(parts_in_use > 1)
    if len(useful) < 2:
        # Like Khiops, take a lone informative column whole.
        weights[useful] = 1
        return weights
    # A supervised partition's cost already has the choice of its column.
    prices = np.where(shapes > 0, shapes, math.log(len(shapes)))
    prices += np.bincount(counts.columns, _distribution_costs(counts.cells))
    cells = np.ascontiguousarray((codes[:, useful] + counts.starts[useful]).T, dtype=np.int32)
    search = _Search(cells, labels, counts, evidence, prices[useful])
    tolerance = 0.01 * (1 + search.cost) / (len(labels) + 1)
    for stage in range(len(labels).bit_length()):
        for _ in range(2):
            before = search.cost
            for step, margin in ((0.5**stage, tolerance), (-(0.5**stage), -tolerance)):
                factors = np.exp(step * evidence)
                for k in rng.permutation(len(useful)).tolist():
                    search.attempt(k, step, factors, margin)
            if search.cost >= before - tolerance:
                break
    weights[useful] = search.weights
    return weights


class _Search:
    """The present weights, with their cost and what they make of every row."""

    def __init__(
        self, cells: Ints, labels: Ints, counts: Counts, evidence: Floats, prices: Floats
    ) -> None:
        self.cells, self.labels, self.evidence = cells, labels, evidence
        self.prices = prices.tolist()
        self.weights = [0.0] * len(prices)
        self.total = self.spent = 0.0
        self.null_prior = float(_distribution_costs(counts.sizes))
        self.scores = np.tile(counts.log_prior(0), (len(labels), 1))
        self.odds = np.exp(self.scores)
        self.cost = self._cost(0, np.ones_like(evidence), 0, 0)

    def attempt(self, k: int, step: float, factors: Floats, margin: float) -> None:
        """Add `step` to a weight, if that lowers the cost by more than `margin`.

        A weight is always a multiple of the step, so it cannot overshoot 0 or 1.
        """
        old, new = self.weights[k], self.weights[k] + step
        if not 0 <= new <= 1:
            return
        spent = self.spent + (new**PRIOR_EXPONENT - old**PRIOR_EXPONENT) * self.prices[k]
        cost = self._cost(k, factors, self.total + step, spent)
        if cost < self.cost - margin:
            self.weights[k], self.total, self.spent, self.cost = new, self.total + step, spent, cost
            _shift(self.scores, self.cells[k], step * self.evidence)
            np.exp(self.scores, out=self.odds)

    def _cost(self, k: int, factors: Floats, total: float, spent: float) -> float:
        prior = self.null_prior
        if m := math.ceil(total):
            prior = math.log(RISSANEN_CONSTANT) + code_length(m) - math.lgamma(m + 1) + spent
        data = _data_cost(self.odds, self.cells[k], self.labels, factors)
        return data + PRIOR_WEIGHT * (math.log(2) + prior)


def _distribution_costs(counts: Floats) -> Floats:
    """ln C(n + J − 1, J − 1): the ways to share a part's n rows among the classes."""
    n, n_classes = counts.sum(axis=-1), counts.shape[-1]
    return gammaln(n + n_classes) - gammaln(n + 1) - gammaln(n_classes)


@kernel
def _data_cost(odds: Floats, cells: Ints, labels: Ints, factors: Floats) -> float:
    """−Σ ln of the true class's shrunk probability, with each row's odds times its cell's factors.

    Probabilities are multiplied up and logged only now and then, as logs would be most of the time.
    """
    n, n_classes = odds.shape
    scale, floor = n / (n + 0.5), 0.5 / n_classes / (n + 0.5)
    cost, product = 0.0, 1.0
    for i in range(n):
        total = 0.0
        for c in range(n_classes):
            total += odds[i, c] * factors[cells[i], c]
        product *= scale * odds[i, labels[i]] * factors[cells[i], labels[i]] / total + floor
        if product < 1e-250:
            cost, product = cost - math.log(product), 1.0
    return cost - math.log(product)


@kernel
def _shift(scores: Floats, cells: Ints, change: Floats) -> None:
    """Add each row's change, and keep its highest score at 0."""
    for i in range(len(scores)):
        highest = -np.inf
        for c in range(scores.shape[1]):
            highest = max(highest, scores[i, c] + change[cells[i], c])
        for c in range(scores.shape[1]):
            scores[i, c] += change[cells[i], c] - highest
