"""The structure of a tree, and how rows pass through it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.models.attributes import AttributePredictor

LEAF, THRESHOLD, MULTIWAY, SUBSET = 0, 1, 2, 3
NODE = np.dtype(
    [
        ("kind", np.int32),
        ("column", np.int32),
        # Children are neighbours, and come after their parent.
        ("first_child", np.int32),
        ("n_children", np.int32),
        # The node's stretch of `Tree.codes`, ascending: one a child, or those that go left.
        ("first_code", np.int32),
        ("n_codes", np.int32),
        # A number up to this goes left.
        ("threshold", np.float64),
        # The weight of the node's training rows.
        ("weight", np.float64),
    ]
)
Nodes = NDArray[Any]

ALL, NONE = -1, -2
"""The branch of a blank, and of a level that no child stands for."""
COPIES_A_ROW, FEW_COPIES = 16, 100_000


class Tree(NamedTuple):
    nodes: Nodes
    totals: Floats
    """The training weight, by node and class."""
    codes: Ints

    def descend(self, values: Floats, lives: Floats, ages: Floats) -> tuple[Floats, Floats]:
        """Probabilities where, for each row, a node is a leaf once the row's age reaches its life.

        The second result is the age at which each row's path would next change.
        """
        shares, changes = np.zeros((len(values), self.totals.shape[1])), np.empty(len(values))
        _descend(self, np.require(values, requirements=["C", "W"]), lives, ages, shares, changes)
        return shares, changes


@dataclass(frozen=True, eq=False)
class Trees(AttributePredictor):
    """The mean of the class frequencies in the leaves that a row reaches."""

    trees: list[Tree]

    def predict(self, values: Floats) -> Floats:
        ages = np.zeros(len(values))
        total = sum(tree.descend(values, np.ones(len(tree.nodes)), ages)[0] for tree in self.trees)
        return total / np.sum(total, axis=1, keepdims=True)


@kernel
def branch(node: Any, codes: Ints, x: float) -> int:
    """The child that a value goes to, counting from the node's first, or `ALL` or `NONE`."""
    if node.kind == THRESHOLD:
        return ALL if np.isnan(x) else int(x > node.threshold)
    if not x >= 0:
        return ALL
    at, size = np.int64(node.first_code), np.int64(node.n_codes)
    while size > 1:
        half = size >> 1
        at += half * (codes[at + half] <= x)
        size -= half
    if node.kind == SUBSET:
        return int(codes[at] != x)
    return at - node.first_code if codes[at] == x else NONE


@kernel
def divide(
    node: Any, codes: Ints, values: Floats, rows: Ints, weights: Floats
) -> tuple[Ints, Floats, Ints]:
    """The children's rows and weights end to end, and where each child's stop.

    A row with a blank goes to every child, in proportion to the weight of the other rows there.
    Where that would make too many copies, each child takes a sample of them, weighted up.
    """
    n_children, column = np.int64(node.n_children), node.column
    branches, stops = np.empty(len(rows), np.int64), np.empty(n_children, np.int64)
    shares = np.empty(n_children)
    for b in range(n_children):
        stops[b], shares[b] = 0, 0.0
    blanks, known = 0, 0.0
    for i in range(len(rows)):
        b = branches[i] = branch(node, codes, values[rows[i], column])
        if b < 0:
            blanks += 1
        else:
            stops[b] += 1
            shares[b] += weights[i]
            known += weights[i]
    copies = 0
    for b in range(n_children):
        shares[b] = shares[b] / known if known > 0 else 1 / n_children
        copies += blanks * (shares[b] > 0)
    stride = 1 + min(copies // max(COPIES_A_ROW * len(rows), FEW_COPIES), max(blanks - 1, 0))
    size = 0
    for b in range(n_children):
        taken = len(range(b % stride, blanks, stride)) * (shares[b] > 0)
        shares[b] *= blanks / max(taken, 1)
        stops[b], size = size, size + stops[b] + taken
    new_rows, new_weights = np.empty(size, np.int64), np.empty(size)
    turn = 0
    for i in range(len(rows)):
        b = branches[i]
        if b >= 0:
            new_rows[stops[b]], new_weights[stops[b]] = rows[i], weights[i]
            stops[b] += 1
            continue
        for b in range(turn % stride, n_children, stride):
            if shares[b] > 0:
                new_rows[stops[b]], new_weights[stops[b]] = rows[i], weights[i] * shares[b]
                stops[b] += 1
        turn += 1
    return new_rows, new_weights, stops


@kernel
def weigh(totals: Floats, at: int, labels: Ints, rows: Ints, weights: Floats) -> float:
    """Put the rows' class weights in `totals[at]`, and return their sum."""
    for c in range(totals.shape[1]):
        totals[at, c] = 0
    weight = 0.0
    for i in range(len(rows)):
        totals[at, labels[rows[i]]] += weights[i]
        weight += weights[i]
    return weight


@kernel
def errors(totals: Floats, at: int) -> float:
    """The weight outside the commonest class."""
    weight, most = 0.0, 0.0
    for c in range(totals.shape[1]):
        weight += totals[at, c]
        most = max(most, totals[at, c])
    return weight - most


@kernel
def _descend(
    tree: Tree, values: Floats, lives: Floats, ages: Floats, shares: Floats, changes: Floats
) -> None:
    nodes, totals, codes = tree
    waiting, parts = np.empty(len(nodes), np.int64), np.empty(len(nodes))
    for i in range(len(values)):
        waiting[0], parts[0], count, changes[i] = 0, 1.0, 1, np.inf
        while count:
            count -= 1
            at, part = waiting[count], parts[count]
            node, b = nodes[at], NONE
            if node.kind != LEAF and ages[i] < lives[at]:
                changes[i] = min(changes[i], lives[at])
                b = branch(node, codes, values[i, node.column])
            if b == ALL:
                for child in range(node.first_child, node.first_child + node.n_children):
                    if nodes[child].weight > 0:
                        waiting[count], parts[count] = (
                            child,
                            part * nodes[child].weight / node.weight,
                        )
                        count += 1
            elif b != NONE and nodes[node.first_child + b].weight > 0:
                waiting[count] = node.first_child + b
                count += 1
            else:
                for c in range(totals.shape[1]):
                    shares[i, c] += part * totals[at, c] / node.weight
