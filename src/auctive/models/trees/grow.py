"""Growing a tree from the top, by any of the three rules."""

from typing import Any

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.models.trees.splits import (
    BIT,
    GAIN_RATIO,
    GINI,
    SMALL,
    Rule,
    gain_split,
    gini_split,
    ratio_split,
)
from auctive.models.trees.tally import ZERO, Ranked, Tally, between, tally
from auctive.models.trees.tree import (
    LEAF,
    MULTIWAY,
    NODE,
    SUBSET,
    THRESHOLD,
    Tree,
    divide,
    errors,
    weigh,
)

SCORE = np.dtype([("gain", np.float64), ("information", np.float64), ("at", np.int64)])
MODULUS, MULTIPLIER = 2**31 - 1, 48271
"""Of the Lehmer generator that draws columns."""


def grow(data: Ranked, weights: Floats, found: Tally, rule: Rule, seed: int = 1) -> Tree:
    """The unpruned tree of the rows that have weight. `seed` is above 0 and below `MODULUS`."""
    rows = np.flatnonzero(weights)
    size = 2 * len(rows) + 2 * len(found.ranks)
    while True:
        tree = Tree(
            np.empty(size, NODE), np.empty((size, found.sums.shape[1])), np.empty(size, np.int64)
        )
        scores, columns = np.empty(len(data.arity), SCORE), np.arange(len(data.arity))
        n_nodes, n_codes = _grow(
            data, rows, weights[rows], found, rule, seed, scores, columns, tree
        )
        if n_nodes:
            nodes, totals, codes = tree
            return Tree(nodes[:n_nodes].copy(), totals[:n_nodes].copy(), codes[:n_codes].copy())
        size *= 4


@kernel
def _grow(
    data: Ranked,
    rows: Ints,
    weights: Floats,
    found: Tally,
    rule: Rule,
    seed: int,
    scores: Any,
    columns: Ints,
    tree: Tree,
) -> tuple[int, int]:
    """Returns the nodes and codes used, or zeros if there was too little room."""
    nodes, totals, codes = tree
    n_nodes, n_codes = ZERO + 1, ZERO
    waiting = [(ZERO, rows, weights)]
    while len(waiting):
        at, rows, weights = waiting.pop()
        node = nodes[at]
        node.kind, node.weight = LEAF, weigh(totals, at, data.labels, rows, weights)
        if node.weight < 2 * rule.min_leaf - SMALL or errors(totals, at) < SMALL:
            continue
        if max(n_nodes, n_codes) + len(found.ranks) > len(nodes):
            return 0, 0
        best = -1
        for k in range(len(columns)):
            if rule.n_tried:
                if k >= rule.n_tried and best >= 0:
                    break
                seed = seed * MULTIPLIER % MODULUS
                drawn = k + seed % (len(columns) - k)
                columns[k], columns[drawn] = columns[drawn], columns[k]
            j = columns[k]
            _score(data, j, rows, weights, found, rule, scores[j], codes, n_codes)
            lead = scores[j].gain - (scores[best].gain if best >= 0 else 0.0)
            tie = 1e-10 * node.weight
            if (lead > tie or (lead > -tie and j < best)) and (
                rule.criterion == GINI or scores[j].gain > SMALL * BIT * node.weight
            ):
                best = j
        if rule.criterion == GAIN_RATIO:
            best = _best_ratio(scores, data.arity, len(data.labels), node.weight)
        if best < 0:
            continue
        count = _score(data, best, rows, weights, found, rule, scores[best], codes, n_codes)
        _set_test(node, data, best, scores[best].at, found.ranks, count, rule, codes, n_codes)
        node.first_child = n_nodes
        rows, weights, stops = divide(node, codes, data.values, rows, weights)
        if rule.criterion == GINI and min(stops[0], stops[1] - stops[0]) < rule.min_leaf:
            node.kind = LEAF
            continue
        start = 0
        for stop in stops:
            waiting.append((n_nodes, rows[start:stop], weights[start:stop]))
            start = stop
            n_nodes += 1
        n_codes += node.n_codes
    return n_nodes, n_codes


@kernel
def _score(
    data: Ranked,
    column: int,
    rows: Ints,
    weights: Floats,
    found: Tally,
    rule: Rule,
    score: Any,
    codes: Ints,
    n_codes: int,
) -> int:
    """Fill in the column's score, and return the number of its values among the rows."""
    count, numeric = tally(data, column, rows, weights, found), data.arity[column] == 0
    levels = data.levels[data.starts[column] : data.starts[column + 1]]
    if count < 2:
        score.gain = -1
    elif rule.criterion == GAIN_RATIO:
        score.gain, score.information, score.at = ratio_split(
            found, count, levels, numeric, rule.min_leaf
        )
    elif rule.criterion == GINI:
        score.gain, score.at = gini_split(found, count, numeric, codes, n_codes)
    else:
        score.gain, score.at = gain_split(found, count, levels, numeric)
    return count


@kernel
def _best_ratio(scores: Any, arity: Ints, n_rows: int, weight: float) -> int:
    """The highest gain ratio among the columns of at least average gain, or -1.

    A category with nearly a level a row would inflate the average, so it counts only if all do.
    """
    all_many = True
    for levels in arity:
        all_many &= levels > 0.3 * n_rows - SMALL
    total, count = 0.0, 0
    for j in range(len(scores)):
        if scores[j].gain >= 0 and (all_many or arity[j] <= 0.3 * n_rows - SMALL):
            total += scores[j].gain
            count += 1
    best, highest = -1, 0.0
    for j in range(len(scores) if count else 0):
        gain = scores[j].gain
        enough = gain > 0 and gain >= total / count - 1e-3 * BIT * weight
        if enough and gain / scores[j].information > highest + SMALL:
            best, highest = j, gain / scores[j].information
    return best


@kernel
def _set_test(
    node: Any,
    data: Ranked,
    column: int,
    at: int,
    ranks: Ints,
    count: int,
    rule: Rule,
    codes: Ints,
    n_codes: int,
) -> None:
    node.column, node.n_children, node.first_code, node.n_codes = column, 2, n_codes, 0
    if data.arity[column] == 0:
        levels, low = data.levels, data.starts[column] + ranks[at - 1]
        high = data.starts[column] + ranks[at]
        node.kind, node.threshold = THRESHOLD, between(levels[low], levels[high])
        if rule.criterion == GAIN_RATIO:
            # C4.5 tests a value that occurs somewhere in the training rows.
            middle = node.threshold + SMALL * (levels[high] - levels[low])
            while levels[low + 1] <= middle and low + 1 < high:
                low += 1
            node.threshold = levels[low]
    elif rule.criterion == GINI:
        node.kind, node.n_codes = SUBSET, at
    else:
        # C4.5 keeps empty branches, because pruning may send other rows through them.
        every = rule.criterion == GAIN_RATIO
        node.kind = MULTIWAY
        node.n_children = node.n_codes = data.arity[column] if every else count
        for i in range(node.n_codes):
            codes[n_codes + i] = i if every else ranks[i]
