"""How much each feature matters, by how much it purifies the nodes of many random trees."""

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel, vector_kernel

MOST_TREES, FEWEST_TREES = 100, 8
ROWS_IN_ALL_TREES = 8000
CUTS = 4
MODULUS = 2**31 - 1


def relevance(X: Floats, labels: Ints, seed: int) -> Floats:
    """A weight for each feature, on no fixed scale."""
    n_rows, n_features = X.shape
    trees = int(np.clip(ROWS_IN_ALL_TREES // n_rows, FEWEST_TREES, MOST_TREES))
    order = np.argsort(labels, kind="stable")
    by_feature, tries = np.ascontiguousarray(X[order].T), round(np.sqrt(n_features))
    return _gains(by_feature, labels[order].astype(np.int64), trees, tries, seed)


@kernel
def _gains(by_feature: Floats, labels: Ints, trees: int, tries: int, seed: int) -> Floats:
    """Each feature's total fall in Gini impurity. A node takes the best of some random cuts.

    The labels ascend, and every node keeps its rows in that order, so each class is one run.
    """
    n_features, n_rows = by_feature.shape
    gains, x = np.zeros(n_features), np.zeros(n_rows, np.float32)
    rows, spare = np.zeros(n_rows, np.int64), np.zeros(n_rows, np.int64)
    starts, ends = np.zeros(n_rows + 1, np.int64), np.zeros(n_rows + 1, np.int64)
    run_ends, state = np.zeros(n_rows + 1, np.int64), seed % (MODULUS - 1) + 1
    for _ in range(trees):
        for i in range(n_rows):
            rows[i] = i
        starts[0], ends[0], waiting = 0, n_rows, 1
        while waiting:
            waiting -= 1
            start, size, runs = starts[waiting], ends[waiting] - starts[waiting], 0
            for i in range(1, size + 1):
                if i == size or labels[rows[start + i]] != labels[rows[start + i - 1]]:
                    runs += 1
                    run_ends[runs] = i
            best_gain, best_feature, best_cut, tried = -1.0, -1, np.float32(0), 0
            for _ in range(8 * tries if runs > 1 else 0):
                state = _next(state)
                feature = state * n_features >> 31
                low, high = np.float32(np.inf), np.float32(-np.inf)
                for i in range(size):
                    x[i] = by_feature[feature, rows[start + i]]
                    low, high = min(low, x[i]), max(high, x[i])
                if high - low < 1e-3:
                    continue
                for _ in range(min(CUTS, size - 1)):
                    state = _next(state)
                    cut = np.float32(low + 0.999 * (high - low) * state / MODULUS)
                    gain = _gain(x, run_ends, runs, cut)
                    if gain > best_gain:
                        best_gain, best_feature, best_cut = gain, feature, cut
                tried += 1
                if tried == tries:
                    break
            if best_feature < 0:
                continue
            gains[best_feature] += best_gain
            middle, above = start, 0
            for i in range(start, start + size):
                rows[middle] = spare[above] = rows[i]
                is_below = by_feature[best_feature, spare[above]] <= best_cut
                middle, above = middle + is_below, above + 1 - is_below
            for i in range(above):
                rows[middle + i] = spare[i]
            starts[waiting + 1], ends[waiting + 1], ends[waiting] = middle, start + size, middle
            waiting += 2
    return gains


@vector_kernel
def _gain(x: Floats, run_ends: Ints, runs: int, cut: np.float32) -> float:
    below, left, right, whole, size = 0, 0, 0, 0, run_ends[runs]
    for run in range(runs):
        count, length = 0, run_ends[run + 1] - run_ends[run]
        for i in range(np.uint64(run_ends[run]), np.uint64(run_ends[run + 1])):
            count += x[i] <= cut
        below, left = below + count, left + count * count
        right, whole = right + (length - count) ** 2, whole + length * length
    return left / below + right / (size - below) - whole / size if below < size else -1.0


@kernel
def _next(state: int) -> int:
    """Park and Miller's generator, which is small, and the same on every machine."""
    return state * 48271 % MODULUS
