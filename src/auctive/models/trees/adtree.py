"""The alternating decision tree (Freund and Mason 1999), as Weka boosts it."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit, softmax

from auctive.arrays import Bools, Floats, Ints
from auctive.compiled import kernel
from auctive.models.attributes import AttributeClassifier, AttributePredictor
from auctive.models.options import whole
from auctive.models.trees.tally import KNOWN, Ranked, Tally, between, tally

TIE = 1e-12
"""Tests whose Z differs by less than this share are tied, and the first one wins."""


class ADTree(AttributeClassifier):
    """Each of `n_rounds` boosting rounds hangs a two-way test under any node.

    A row's score is the sum of the nodes that it reaches. More than two classes get a tree each,
    against the rest.
    """

    def __init__(self, n_rounds: int = 10) -> None:
        self.n_rounds = n_rounds

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> "Roots":
        n_rounds, data = whole("n_rounds", self.n_rounds, 0), Ranked.of(values, arity, labels)
        targets = [labels] if n_classes == 2 else 1 * (labels == np.arange(n_classes)[:, None])
        return Roots([_boosted(data._replace(labels=y), n_rounds) for y in targets], n_classes)


class Question(NamedTuple):
    """Whether a number is at most `value`, or a category is `value`."""

    column: int
    value: float
    numeric: bool

    def sides(self, values: Floats, rows: Ints) -> tuple[Bools, Bools]:
        """A blank is on neither side."""
        x = values[rows, self.column]
        if self.numeric:
            return x <= self.value, x > self.value
        return x == self.value, (x != self.value) & (x >= 0)


@dataclass(eq=False)
class Node:
    value: float = 0.0
    tests: dict[Question, tuple["Node", "Node"]] = field(default_factory=dict)

    def add_scores(self, values: Floats, rows: Ints, scores: Floats) -> None:
        scores[rows] += self.value
        for question, children in self.tests.items():
            for child, side in zip(children, question.sides(values, rows), strict=True):
                child.add_scores(values, rows[side], scores)


@dataclass(frozen=True, eq=False)
class Roots(AttributePredictor):
    roots: list[Node]
    n_classes: int

    def predict(self, values: Floats) -> Floats:
        scores = np.zeros((len(self.roots), len(values)))
        for root, row in zip(self.roots, scores, strict=True):
            root.add_scores(values, np.arange(len(values)), row)
        if self.n_classes == 2:
            scores = np.vstack([-scores, scores])
        return softmax(log_expit(scores.T), axis=1)


def _boosted(data: Ranked, n_rounds: int) -> Node:
    weights, found, root = np.ones(len(data.labels)), data.workspace(2), Node()
    columns = np.argsort(data.arity == 0, kind="stable")
    rows_of = {root: np.arange(len(weights))}
    _update(root, rows_of[root], data.labels, weights)
    for _ in range(n_rounds):
        least, best, waiting, total = np.inf, None, [root], weights.sum()
        while waiting:
            node = waiting.pop()
            rows = rows_of[node]
            z, column, value = _best_test(data, columns, rows, weights[rows], total, least, found)
            if z < least:
                least, best = z, (node, Question(column, value, not data.arity[column]))
            if not math.isnan(z):
                waiting += [child for pair in node.tests.values() for child in pair][::-1]
        if best is None:
            break
        node, question = best
        children = node.tests.setdefault(question, (Node(), Node()))
        for child, side in zip(children, question.sides(data.values, rows_of[node]), strict=True):
            rows_of[child] = rows_of[node][side]
            _update(child, rows_of[child], data.labels, weights)
    return root


def _update(node: Node, rows: Ints, labels: Ints, weights: Floats) -> None:
    negative, positive = np.bincount(labels[rows], weights[rows], 2)
    value = 0.5 * math.log((positive + 1) / (negative + 1))
    node.value += value
    weights[rows] *= np.exp([value, -value])[labels[rows]]


@kernel
def _best_test(
    data: Ranked,
    columns: Ints,
    rows: Ints,
    weights: Floats,
    total: float,
    least: float,
    found: Tally,
) -> tuple[float, int, float]:
    """The Z, column and value of the node's best test, if its Z is under `least`.

    Z is NaN where the node and all below it can be skipped.
    """
    p = q = 0.0
    for i in range(len(rows)):
        p += weights[i] * data.labels[rows[i]]
        q += weights[i] * (1 - data.labels[rows[i]])
    if not p or not q or 2 * (math.sqrt(p + 1) + math.sqrt(q + 1)) + total - p - q >= least:
        return np.nan, 0, 0.0
    best, best_value, ranks, tallied = 0, 0.0, found.ranks, found.weights
    for j in columns:
        count, start, arity = tally(data, j, rows, weights, found), data.starts[j], data.arity[j]
        q, p = found.sums[KNOWN, 0], found.sums[KNOWN, 1]
        q1, p1, i = 0.0, 0.0, 0
        for k in range(count - 1 if arity == 0 else 1 if arity == 2 else arity):
            if arity == 0:
                q1, p1 = q1 + tallied[k, 0], p1 + tallied[k, 1]
            elif i < count and ranks[i] == k:
                q1, p1, i = tallied[i, 0], tallied[i, 1], i + 1
            else:
                q1 = p1 = 0.0
            sides = math.sqrt((p1 + 1) * (q1 + 1)) + math.sqrt((p - p1 + 1) * (q - q1 + 1))
            z = 2 * sides + total - p - q
            if z < least * (1 - TIE):
                least, best, best_value = z, j, float(k)
                if arity == 0:
                    best_value = between(
                        data.levels[start + ranks[k]], data.levels[start + ranks[k + 1]]
                    )
    return least, best, best_value
