"""How much each feature matters, by how much it purifies the nodes of many random trees."""

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel

FLOOR = 0.25
"""A feature that no tree has used yet may still matter."""
TREES = 100
CUTS = 4
ROWS_IN_ALL_TREES = 40_000


def relevance(X: Floats, labels: Ints, seed: int) -> Floats:
    """A weight for each feature, near 1 on average."""
    n_rows, n_features = X.shape
    if not n_features:
        return np.empty(0)
    trees = int(np.clip(ROWS_IN_ALL_TREES // n_rows, 5, TREES))
    tries = max(1, round(np.sqrt(n_features)))
    gains = _gains(np.ascontiguousarray(X.T), labels, labels.max() + 1, trees, tries, CUTS, seed)
    return gains / (gains.mean() or 1) + FLOOR


@kernel
def _next(state: int) -> int:
    """Park and Miller's generator, which is small, and the same on every machine."""
    return state * 48271 % 2147483647


@kernel
def _gains(
    by_feature: Floats, labels: Ints, n_classes: int, trees: int, tries: int, cuts: int, seed: int
) -> Floats:
    """Each feature's total fall in Gini impurity. A node takes the best of some random cuts."""
    n_features, n_rows = by_feature.shape
    gains, rows = np.zeros(n_features), np.arange(n_rows)
    whole, left = np.zeros(n_classes), np.zeros(n_classes)
    starts, ends = np.zeros(n_rows + 1, np.int64), np.zeros(n_rows + 1, np.int64)
    state = seed % 2147483646 + 1
    for _ in range(trees):
        starts[0], ends[0], waiting = 0, n_rows, 1
        while waiting:
            waiting -= 1
            start, end = starts[waiting], ends[waiting]
            size, purity = end - start, 0.0
            for c in range(n_classes):
                whole[c] = 0
            for i in range(start, end):
                whole[labels[rows[i]]] += 1
            for c in range(n_classes):
                purity += whole[c] ** 2 / size
            if purity > size - 1e-9:
                continue
            best_gain, best_feature, best_cut, tried = -1.0, -1, 0.0, 0
            for _ in range(8 * tries):
                state = _next(state)
                feature = state % n_features
                x = by_feature[feature]
                low = high = x[rows[start]]
                for i in range(start + 1, end):
                    low, high = min(low, x[rows[i]]), max(high, x[rows[i]])
                if high - low < 1e-5:
                    continue
                for _ in range(cuts):
                    state = _next(state)
                    cut, below, gain = low + (high - low) * (state / 2147483648), 0, -purity
                    for c in range(n_classes):
                        left[c] = 0
                    for i in range(start, end):
                        left[labels[rows[i]]] += x[rows[i]] <= cut
                        below += x[rows[i]] <= cut
                    for c in range(n_classes):
                        gain += left[c] ** 2 / below + (whole[c] - left[c]) ** 2 / (size - below)
                    if gain > best_gain:
                        best_gain, best_feature, best_cut = gain, feature, cut
                tried += 1
                if tried == tries:
                    break
            if best_feature < 0:
                continue
            gains[best_feature] += best_gain
            middle = start
            for i in range(start, end):
                if by_feature[best_feature, rows[i]] <= best_cut:
                    rows[i], rows[middle] = rows[middle], rows[i]
                    middle += 1
            starts[waiting], ends[waiting] = start, middle
            starts[waiting + 1], ends[waiting + 1] = middle, end
            waiting += 2
    return gains
