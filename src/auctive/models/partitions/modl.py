"""MODL discretisation and grouping (Boullé 2005, 2006), with the prior of Khiops 11.

The partition of lowest cost wins. In nats, one part costs ln 2 + Parts, and any other partition
ln 2 + ln K + L(g, G) + Shape + Parts. K is the number of columns, g one of G granularities, L the
code length of a bounded integer, and Parts the cost of the labels within each part.
"""

import math
from functools import cache, lru_cache

import numpy as np
from scipy.special import factorial, gammaln, logsumexp

from auctive.arrays import Floats, Ints
from auctive.models.partitions import search
from auctive.models.partitions.cuts import midpoints, quantiles, runs
from auctive.models.partitions.parts import Groups, Intervals, slots


class MODL:
    """The partitions of a table's columns, given its labels."""

    def __init__(self, labels: Ints, n_classes: int, n_columns: int) -> None:
        self.labels, self.n_classes, self.n_columns = labels, n_classes, n_columns
        self.finest = (len(labels) - 1).bit_length()
        self.log_factorials, self._lengths, self._norms = _tables(
            (len(labels) + n_classes).bit_length()
        )
        sizes = np.bincount(labels, minlength=n_classes)
        self._one_part = search.total_cost(sizes[None], self.log_factorials)

    def intervals(self, column: Floats) -> Intervals:
        """A blank counts as lower than every number, so a cut at -inf sets blanks apart."""
        distinct, below = runs(np.fmax(column, -np.inf), self.labels, self.n_classes)
        rows_below, tried = below @ np.ones(self.n_classes, dtype=np.int64), 2
        least, best = self._one_part, Intervals(np.empty(0), blank=0)
        for g in range(1, self.finest + 1):
            last = g == self.finest
            grid = np.arange(len(below)) if last else quantiles(rows_below, 2**g)
            if len(grid) > tried:
                tried = len(grid)
                places = len(self.labels) if len(grid) == len(below) else 2**g
                cuts = np.arange(len(grid) - 1)
                shapes = self._opening(g) + self._code(cuts, places - 1)
                shapes += cuts * math.log(places - 1) - self.log_factorials[: len(cuts)]
                edges, cost = search.best_edges(
                    below.take(grid, axis=0), shapes, self.log_factorials, math.log(places) + 1
                )
                if cost < least:
                    least = cost
                    best = Intervals(
                        midpoints(distinct, grid[edges[1:-1]]), 0, shapes[len(edges) - 2]
                    )
            if len(grid) == len(below):
                break
        return best

    def groups(self, column: Floats, levels: int) -> Groups:
        """A blank is a value like any other. A value not seen joins the rarest ones."""
        cells = slots(column, levels) * self.n_classes + self.labels
        counts = np.bincount(cells, minlength=(levels + 2) * self.n_classes)
        counts = counts.reshape(-1, self.n_classes)
        sizes, tried = counts.sum(axis=1), 1
        least, best = self._one_part, Groups(np.zeros(levels + 2))
        for g in range(1, self.finest + 1):
            common = sizes >= max(2, math.ceil(len(column) / 2**g))
            pool = counts[~common].sum(axis=0)
            values = np.vstack([counts[common], pool]) if pool.any() else counts[common]
            if len(values) > tried:
                tried = len(values)
                ways = _log_bell(tried)
                shapes = self._opening(g) + self._code(np.arange(len(ways)), tried - 1) + ways
                # Khiops pays for the option of a garbage group, so its costs and ours compare.
                shapes += math.log(2) * (tried > 7)
                found, cost = search.best_groups(values, shapes, self.log_factorials)
                if cost < least:
                    rarest = -1 if pool.any() else tried - 1 - sizes[common][::-1].argmin()
                    by_code = np.full(levels + 2, float(found[rarest]))
                    by_code[common] = found[: common.sum()]
                    least, best = cost, Groups(by_code, shapes[found.max()])
            if not pool.any():
                break
        return best

    def _opening(self, granularity: int) -> float:
        return math.log(self.n_columns) + self._lengths[granularity] + self._norms[self.finest]

    def _code(self, numbers: Ints, most: int) -> Floats:
        return self._lengths[numbers] + self._norms[most]


def code_length(n: int) -> float:
    """Rissanen's log2 n + log2 log2 n + ..., positive terms only, in nats."""
    return _tables(n.bit_length())[1][n]


@cache
def _tables(bits: int) -> tuple[Floats, Floats, Floats]:
    """Below 2**bits: ln n!, n's code length, and what normalises the lengths of 1 to n."""
    numbers = np.arange(2**bits, dtype=np.float64)
    term, lengths = numbers, np.zeros(len(numbers))
    while term.any():
        term = np.log2(np.maximum(term, 1))
        lengths += term * math.log(2)
    norms = np.append(0, np.log(np.exp(-lengths[1:]).cumsum()))
    return gammaln(numbers + 1), lengths, norms


@lru_cache(maxsize=1024)
def _log_bell(n_values: int) -> Floats:
    """ln of the ways to divide the values into at most I groups, for I from 1.

    That is the sum over k ≤ I of k^V / k! times the first I − k + 1 terms of the series for 1/e,
    which has no negative term to cancel.
    """
    k = np.arange(1, min(n_values, search.MOST_EXACT) + 1)
    series = ((-1.0) ** (k - 1) / factorial(k - 1)).cumsum()
    weights = np.tril(series[k[:, None] - k])
    return logsumexp(n_values * np.log(k) - gammaln(k + 1), b=weights, axis=1)
