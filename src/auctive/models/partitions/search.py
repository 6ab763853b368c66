"""The search for the partition of lowest MODL cost, among those of two parts or more.

`below` holds each class's rows below every edge, `shapes[i]` the cost of having i + 1 parts, and
`logs` the log factorials.
"""

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel

MOST_EXACT = 64
"""Up to this many cells, the best intervals are found exactly."""
MOST_PASSES = 10
TOLERANCE = 1e-9


def best_edges(below: Ints, shapes: Floats, logs: Floats, price: float) -> tuple[Ints, float]:
    """The edges, both ends included, and their cost. An edge that saves `price` is worth having."""
    edges: Ints = np.arange(len(below))
    if len(edges) > MOST_EXACT + 1:
        edges = edges[: _thin(below, edges, logs, price)]
        _slide(below, edges, logs)
    if len(edges) <= MOST_EXACT + 1:
        edges = edges[: _keep_best(below, edges, shapes, logs)]
    return edges, shapes[len(edges) - 2] + _slide(below, edges, logs)


def best_groups(counts: Ints, shapes: Floats, logs: Floats) -> tuple[Ints, float]:
    """The group of each row of `counts`, and their cost."""
    rates = counts / counts.sum(axis=1, keepdims=True)
    two = counts.shape[1] == 2
    order = rates[:, 0].argsort() if two else np.lexsort((rates.max(axis=1), rates.argmax(axis=1)))
    below = np.zeros((len(counts) + 1, counts.shape[1]), dtype=np.int64)
    counts[order].cumsum(axis=0, out=below[1:])
    if two:
        edges = best_edges(below, shapes, logs, np.inf)[0]
        by_cell: Ints = np.arange(len(edges) - 1)
    else:
        every = np.arange(len(below))
        edges = every[: _thin(below, every, logs, np.inf)]
        by_cell = _merged(np.diff(below[edges], axis=0), shapes, logs)
    groups = np.empty(len(counts), dtype=np.int64)
    groups[order] = by_cell.repeat(edges[1:] - edges[:-1])
    totals = np.zeros((by_cell.max() + 1, counts.shape[1]), dtype=np.int64)
    np.add.at(totals, groups, counts)
    _move(counts, groups, totals, logs)
    return groups, shapes[len(totals) - 1] + total_cost(totals, logs)


def total_cost(counts: Ints, logs: Floats) -> float:
    return float(_costs(counts, logs).sum())


def _costs(counts: Ints, logs: Floats) -> Floats:
    """ln C(n + J − 1, J − 1) + ln n! − Σ ln n_c! of each part."""
    others = counts.shape[-1] - 1
    return logs[counts.sum(axis=-1) + others] - logs[others] - logs[counts].sum(axis=-1)


def _merged(counts: Ints, shapes: Floats, logs: Floats) -> Ints:
    """Merge the likest two groups again and again; the best grouping on the way."""
    groups = np.arange(len(counts))
    best, least = groups, np.inf
    while len(counts) > 1:
        costs = _costs(counts, logs)
        if (cost := shapes[len(counts) - 1] + costs.sum()) < least:
            best, least = groups, cost
        a, b = np.triu_indices(len(counts), 1)
        pair = (_costs(counts[a] + counts[b], logs) - costs[a] - costs[b]).argmin()
        kept, gone = a[pair], b[pair]
        counts[kept] += counts[gone]
        counts = np.delete(counts, gone, axis=0)
        groups = np.where(groups == gone, kept, groups - (groups > gone))
    return best


@kernel
def _cost(below: Ints, start: int, stop: int, logs: Floats) -> float:
    """`_costs` of the interval between two edges."""
    others = below.shape[1] - 1
    rows, cost = 0, -logs[others]
    for c in range(others + 1):
        count = below[stop, c] - below[start, c]
        rows += count
        cost -= logs[count]
    return cost + logs[rows + others]


@kernel
def _thin(below: Ints, edges: Ints, logs: Floats, price: float) -> int:
    """Drop edges until few are left, or all save `price`. Returns how many are left.

    A round drops each edge that saves less than its neighbours and the average, which does the
    work of greedy merging in linear time.
    """
    count = len(edges)
    savings = np.empty(count)
    while count > MOST_EXACT + 1:
        total, left = 0.0, _cost(below, edges[0], edges[1], logs)
        for i in range(1, count - 1):
            right = _cost(below, edges[i], edges[i + 1], logs)
            savings[i] = _cost(below, edges[i - 1], edges[i + 1], logs) - left - right
            total += savings[i]
            left = right
        savings[0] = savings[count - 1] = np.inf
        limit, kept = min(total / (count - 2) + TOLERANCE, price), 1
        for i in range(1, count):
            if savings[i] <= min(
                limit, min(savings[i - 1], savings[i + 1 if i + 1 < count else i])
            ):
                savings[i] = -np.inf
            else:
                edges[kept] = edges[i]
                kept += 1
        if kept == count:
            break
        count = kept
    return count


@kernel
def _keep_best(below: Ints, edges: Ints, shapes: Floats, logs: Floats) -> int:
    """Move the best subset of edges to the front, by dynamic programming. Returns its size."""
    n = len(edges)
    costs, totals, floor = np.empty((n, n)), np.empty(n), np.empty(n)
    previous = np.empty((n, n), dtype=np.int64)
    floor[0] = 0
    for stop in range(1, n):
        floor[stop] = np.inf
        for start in range(stop):
            costs[stop, start] = _cost(below, edges[start], edges[stop], logs)
            floor[stop] = min(floor[stop], floor[start] + costs[stop, start])
        totals[stop] = costs[stop, 0]
    best, least = 1, np.inf
    for cuts in range(1, n - 1):
        # No partition has cheaper parts than the floor, and shapes only grow dearer.
        if shapes[cuts] + floor[n - 1] >= least:
            break
        for stop in range(n - 1, cuts, -1):
            lowest, at = np.inf, 0
            for start in range(cuts, stop):
                if totals[start] + costs[stop, start] < lowest - TOLERANCE:
                    lowest, at = totals[start] + costs[stop, start], start
            totals[stop], previous[cuts, stop] = lowest, at
        if shapes[cuts] + totals[n - 1] < least:
            best, least = cuts, shapes[cuts] + totals[n - 1]
    path = previous[0]
    path[best + 1] = n - 1
    for cuts in range(best, 0, -1):
        path[cuts] = previous[cuts, path[cuts + 1]]
    for i in range(1, best + 2):
        edges[i] = edges[path[i]]
    return best + 2


@kernel
def _slide(below: Ints, edges: Ints, logs: Floats) -> float:
    """Move each edge to its best place between its neighbours. Returns the cost of the parts."""
    for _ in range(MOST_PASSES):
        moved = False
        for i in range(1, len(edges) - 1):
            start, stop = edges[i - 1], edges[i + 1]
            least = _cost(below, start, edges[i], logs) + _cost(below, edges[i], stop, logs)
            for edge in range(start + 1, stop):
                cost = _cost(below, start, edge, logs) + _cost(below, edge, stop, logs)
                if cost < least - TOLERANCE:
                    edges[i], least, moved = edge, cost, True
        if not moved:
            break
    total = 0.0
    for i in range(1, len(edges)):
        total += _cost(below, edges[i - 1], edges[i], logs)
    return total


@kernel
def _move(counts: Ints, groups: Ints, totals: Ints, logs: Floats) -> None:
    """Move single values to the group that takes them most cheaply, leaving none empty."""
    others = counts.shape[1] - 1
    for _ in range(MOST_PASSES):
        moved = False
        for value in range(len(counts)):
            home = best = groups[value]
            size, staying, least = 0, 0, np.inf
            for c in range(others + 1):
                totals[home, c] -= counts[value, c]
                size += counts[value, c]
                staying += totals[home, c]
            for group in range(len(totals) if staying else 0):
                rows, rise = others, -TOLERANCE if group == home else 0.0
                for c in range(others + 1):
                    rows += totals[group, c]
                    rise -= logs[totals[group, c] + counts[value, c]] - logs[totals[group, c]]
                rise += logs[rows + size] - logs[rows]
                if rise < least:
                    best, least = group, rise
            for c in range(others + 1):
                totals[best, c] += counts[value, c]
            groups[value], moved = best, moved or best != home
        if not moved:
            break
