"""Equal-width, equal-frequency and minimum description length cuts of one column."""

import math

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.models.entropy import x_log_x
from auctive.models.partitions.parts import Intervals


def equal_width(column: Floats, n_bins: int) -> Intervals:
    low, high = np.fmin.reduce(column), np.fmax.reduce(column)
    return Intervals(np.linspace(low, high, n_bins + 1)[1:-1] if low < high else np.empty(0))


def equal_frequency(column: Floats, n_bins: int) -> Intervals:
    """Equal values stay together, so there may be fewer bins than were asked for."""
    distinct, sizes = np.unique(column[~np.isnan(column)], return_counts=True)
    return Intervals(midpoints(distinct, quantiles(np.append(0, sizes.cumsum()), n_bins)[1:-1]))


def mdl(column: Floats, labels: Ints, n_classes: int) -> Intervals:
    """Fayyad and Irani's rule: cut where entropy falls most, while the cut pays for itself."""
    known = ~np.isnan(column)
    distinct, below = runs(column[known], labels[known], n_classes)
    edges, segments = [], [(0, len(distinct))]
    while segments:
        start, stop = segments.pop()
        edge = _purest_cut(below, start, stop)
        if edge and _pays(below[edge] - below[start], below[stop] - below[edge]):
            edges.append(edge)
            segments += [(start, edge), (edge, stop)]
    return Intervals(midpoints(distinct, np.array(sorted(edges), dtype=np.int64)))


def runs(column: Floats, labels: Ints, n_classes: int) -> tuple[Floats, Ints]:
    """The distinct values, and each class's rows below every edge. Edge e lies below value e."""
    distinct = np.empty(len(column))
    below = np.zeros((len(column) + 1, n_classes), dtype=np.int64)
    count = _runs(column, labels, column.argsort(), distinct, below)
    return distinct[:count], below[: count + 1]


def midpoints(distinct: Floats, edges: Ints) -> Floats:
    """Between neighbouring floats there is no midpoint, and the lower one serves."""
    low, high = distinct[edges - 1], distinct[edges]
    middle = low / 2 + high / 2
    return np.where(middle < high, middle, low)


def quantiles(rows_below: Ints, n_parts: int) -> Ints:
    """The edges nearest to equal shares of the rows, with both ends. A tie goes outward."""
    edges = np.empty(len(rows_below), dtype=np.int64)
    return edges[: _quantiles(rows_below, n_parts, edges)]


def _pays(left: Ints, right: Ints) -> bool:
    (n, k, e), (n1, k1, e1), (n2, k2, e2) = map(_summary, (left + right, left, right))
    gain = n * e - n1 * e1 - n2 * e2
    return gain > 0 and gain > math.log(n - 1) + math.log(3**k - 2) - k * e + k1 * e1 + k2 * e2


def _summary(counts: Ints) -> tuple[int, int, float]:
    """The rows, the classes present, and their entropy."""
    present = [count for count in counts.tolist() if count]
    n = sum(present)
    return n, len(present), -sum(count / n * math.log(count / n) for count in present)


@kernel
def _purest_cut(below: Ints, start: int, stop: int) -> int:
    """The lowest edge of least entropy, or 0 if the segment has one value."""
    best, least = 0, np.inf
    for edge in range(start + 1, stop):
        entropy, n_left, n_right = 0.0, 0.0, 0.0
        for c in range(below.shape[1]):
            left = float(below[edge, c] - below[start, c])
            right = float(below[stop, c] - below[edge, c])
            entropy -= x_log_x(left) + x_log_x(right)
            n_left += left
            n_right += right
        entropy += x_log_x(n_left) + x_log_x(n_right)
        if entropy < least - 1e-9:
            best, least = edge, entropy
    return best


@kernel
def _runs(column: Floats, labels: Ints, order: Ints, distinct: Floats, below: Ints) -> int:
    count = 0
    for row in order:
        if count == 0 or column[row] != distinct[count - 1]:
            distinct[count] = column[row]
            count += 1
            for c in range(below.shape[1]):
                below[count, c] = below[count - 1, c]
        below[count, labels[row]] += 1
    return count


@kernel
def _quantiles(rows_below: Ints, n_parts: int, edges: Ints) -> int:
    edges[0], count, edge = 0, 1, 0
    for q in range(1, n_parts + 1):
        # Scaled by n_parts, so that ties are exact.
        target = q * rows_below[-1]
        while rows_below[edge] * n_parts < target:
            edge += 1
        over, under = rows_below[edge] * n_parts - target, target - rows_below[edge - 1] * n_parts
        nearest = edge - 1 if under < over or (under == over and 2 * q <= n_parts) else edge
        if nearest > edges[count - 1]:
            edges[count] = nearest
            count += 1
    return count
