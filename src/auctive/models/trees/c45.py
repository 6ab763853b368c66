"""C4.5 (Quinlan 1993), as Weka's J48 grows and prunes it."""

import math

import numpy as np
from scipy.special import ndtri

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.models.attributes import AttributeClassifier
from auctive.models.options import whole, within
from auctive.models.trees.grow import grow
from auctive.models.trees.splits import GAIN_RATIO, SMALL, Rule
from auctive.models.trees.tally import ZERO, Ranked
from auctive.models.trees.tree import LEAF, Tree, Trees, divide, errors, weigh

SLACK = 0.1 + SMALL
"""A simpler tree wins even when it is expected to make this many more errors."""


class C45(AttributeClassifier):
    """A tree split by gain ratio, and pruned by pessimistic error with subtree raising.

    A lower `confidence` prunes more. Two branches of a split must hold `min_leaf` rows each.
    """

    def __init__(self, confidence: float = 0.25, min_leaf: int = 2) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> Trees:
        confidence = within("confidence", self.confidence, 1e-9, 0.5)
        rule = Rule(GAIN_RATIO, float(whole("min_leaf", self.min_leaf, 1)))
        data, weights = Ranked.of(values, arity, labels), np.ones(len(labels))
        tree = grow(data, weights, data.workspace(n_classes), rule)
        _collapse(tree)
        bound = confidence, float(ndtri(1 - confidence))
        _prune(tree, data.values, labels, np.arange(len(labels)), weights, bound)
        return Trees([tree])


@kernel
def _collapse(tree: Tree) -> None:
    """Make a leaf of each subtree that makes no fewer training errors than its root alone."""
    nodes, below = tree.nodes, np.empty(len(tree.nodes))
    for at in range(len(nodes) - 1, -1, -1):
        node, alone = nodes[at], errors(tree.totals, at)
        below[at] = alone if node.kind == LEAF else 0
        if node.kind != LEAF:
            for child in range(node.first_child, node.first_child + node.n_children):
                below[at] += below[child]
            if below[at] >= alone - 1e-3:
                node.kind = LEAF


@kernel
def _prune(
    tree: Tree,
    values: Floats,
    labels: Ints,
    rows: Ints,
    weights: Floats,
    bound: tuple[float, float],
) -> None:
    """From the bottom up, keep each subtree, cut it to a leaf, or put its heaviest child there."""
    nodes, totals, codes = tree
    expected = np.empty(len(nodes))
    waiting = [(ZERO, rows, weights, False)]
    while len(waiting):
        at, rows, weights, children_done = waiting.pop()
        node = nodes[at]
        node.weight = weigh(totals, at, labels, rows, weights)
        expected[at] = as_leaf = _pessimistic(node.weight, errors(totals, at), bound)
        if node.kind == LEAF:
            continue
        if not children_done:
            waiting.append((at, rows, weights, True))
            rows, weights, stops = divide(node, codes, values, rows, weights)
            for b in range(len(stops)):
                part = slice(stops[b - 1] if b else 0, stops[b])
                waiting.append((node.first_child + b, rows[part], weights[part], False))
            continue
        as_tree, heaviest = 0.0, ZERO + node.first_child
        for child in range(node.first_child, node.first_child + node.n_children):
            as_tree += expected[child]
            if nodes[child].weight > nodes[heaviest].weight - SMALL:
                heaviest = child
        raised = _expected_errors(tree, heaviest, values, labels, rows, weights, bound)
        if as_leaf <= min(as_tree, raised) + SLACK:
            node.kind = LEAF
        elif raised <= as_tree + SLACK:
            nodes[at] = nodes[heaviest]
            waiting.append((at, rows, weights, False))
        else:
            expected[at] = as_tree


@kernel
def _expected_errors(
    tree: Tree,
    root: int,
    values: Floats,
    labels: Ints,
    rows: Ints,
    weights: Floats,
    bound: tuple[float, float],
) -> float:
    """Of the subtree at `root`, had it been given these rows."""
    totals, expected = np.empty((1, tree.totals.shape[1])), 0.0
    waiting = [(root, rows, weights)]
    while len(waiting):
        at, rows, weights = waiting.pop()
        node = tree.nodes[at]
        if node.kind == LEAF or not len(rows):
            weight = weigh(totals, ZERO, labels, rows, weights)
            expected += _pessimistic(weight, errors(totals, ZERO), bound)
            continue
        rows, weights, stops = divide(node, tree.codes, values, rows, weights)
        for b in range(len(stops)):
            part = slice(stops[b - 1] if b else 0, stops[b])
            waiting.append((node.first_child + b, rows[part], weights[part]))
    return expected


@kernel
def _pessimistic(n: float, wrong: float, bound: tuple[float, float]) -> float:
    """The upper limit of a leaf's errors. `bound` is the confidence and its normal deviate."""
    if n < SMALL:
        return 0.0
    confidence, z = bound
    f = (max(wrong, 1.0) + 0.5) / n
    upper = n
    if f < 1:
        spread = z * math.sqrt(f * (1 - f) / n + z * z / (4 * n * n))
        upper = n * (f + z * z / (2 * n) + spread) / (1 + z * z / n)
    if wrong >= 1:
        return upper
    # The normal approximation fails below one error, so this runs straight from the exact limit.
    with_none = n * (1 - confidence ** (1 / n))
    return with_none + wrong * (max(upper, 1.0) - with_none)
