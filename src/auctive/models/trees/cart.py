"""CART (Breiman and others 1984), as Weka's SimpleCart grows and prunes it."""

from typing import Any

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.models.attributes import AttributeClassifier
from auctive.models.options import generator, whole
from auctive.models.trees.grow import grow
from auctive.models.trees.splits import GINI, Rule
from auctive.models.trees.tally import Ranked
from auctive.models.trees.tree import LEAF, Tree, Trees, errors

TIE = 1e-10


class CART(AttributeClassifier):
    """A binary tree split by Gini impurity, and pruned by cost and complexity.

    The price of a leaf, alpha, is the one with the fewest errors over `n_folds` stratified folds.
    """

    def __init__(self, min_leaf: int = 2, n_folds: int = 5, random_state: Any = 0) -> None:
        self.min_leaf = min_leaf
        self.n_folds = n_folds
        self.random_state = random_state

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> Trees:
        n_folds = min(whole("n_folds", self.n_folds, 2), len(labels))
        rule = Rule(GINI, float(whole("min_leaf", self.min_leaf, 1)))
        data = Ranked.of(values, arity, labels)
        found = data.workspace(n_classes)
        tree = grow(data, np.ones(len(labels)), found, rule)
        alphas = weakest_links(tree)
        steps = np.unique(np.append(alphas, [0, 1]))
        candidates = np.sqrt(steps[:-1] * steps[1:])
        mistakes = np.zeros(len(candidates))
        if len(candidates) > 1:
            shuffled = generator(self.random_state).permutation(len(labels))
            by_class = shuffled[labels[shuffled].argsort(kind="stable")]
            for fold in range(n_folds):
                held, weights = by_class[fold::n_folds], np.ones(len(labels))
                weights[held] = 0
                grown = grow(data, weights, found, rule)
                mistakes += error_rates(grown, values[held], labels[held], candidates)
        best = candidates[mistakes <= mistakes.min() + TIE][-1]
        tree.nodes["kind"][alphas <= best] = LEAF
        return Trees([tree])


def weakest_links(tree: Tree) -> Floats:
    """The alpha from which each node is a leaf, or is gone."""
    alphas = np.where(tree.nodes["kind"] == LEAF, 0, np.inf)
    _weakest_links(tree, np.flatnonzero(alphas)[::-1].copy(), alphas)
    return alphas


def error_rates(tree: Tree, values: Floats, labels: Ints, alphas: Floats) -> Floats:
    """The tree's error rate at each alpha. A row is predicted again only when its path changes."""
    lives, n_rows = weakest_links(tree), len(values)
    ages: Floats = np.zeros(n_rows)
    steps = np.zeros(len(alphas) + 1)
    while len(values):
        shares, changes = tree.descend(values, lives, ages)
        wrong, until = shares.argmax(axis=1) != labels, alphas.searchsorted(changes)
        steps += np.bincount(alphas.searchsorted(ages), wrong, len(steps))
        steps -= np.bincount(until, wrong, len(steps))
        more = until < len(alphas)
        values, labels, ages = values[more], labels[more], alphas[until[more]]
    return steps.cumsum()[:-1] / n_rows


@kernel
def _weakest_links(tree: Tree, standing: Ints, alphas: Floats) -> None:
    """`standing` lists the inner nodes, children first. Each pass prunes at one alpha."""
    nodes, count, alpha = tree.nodes, len(standing), 0.0
    alone, below, leaves = np.empty(len(nodes)), np.empty(len(nodes)), np.empty(len(nodes))
    for at in range(len(nodes)):
        alone[at] = below[at] = errors(tree.totals, at) / nodes[0].weight
        leaves[at] = 1
    while count:
        weakest = np.inf
        for i in range(count):
            at = standing[i]
            left = nodes[at].first_child
            below[at], leaves[at] = below[left] + below[left + 1], leaves[left] + leaves[left + 1]
            price = (alone[at] - below[at]) / (leaves[at] - 1)
            if price <= alpha + TIE:
                alphas[at], below[at], leaves[at] = alpha, alone[at], 1
            else:
                weakest = min(weakest, price)
        for i in range(count - 1, -1, -1):
            at = standing[i]
            for child in range(nodes[at].first_child, nodes[at].first_child + 2):
                alphas[child] = min(alphas[child], alphas[at])
        kept = 0
        for i in range(count):
            if alphas[standing[i]] == np.inf:
                standing[kept] = standing[i]
                kept += 1
        count, alpha = kept, weakest
