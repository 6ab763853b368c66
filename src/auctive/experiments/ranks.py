"""Tests across data sets: Friedman's, and Wilcoxon's with Holm's correction."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import stats

from auctive.arrays import Floats, Ints

ALPHA = 0.05


@dataclass(frozen=True, eq=False)
class Ranking:
    methods: tuple[str, ...]
    scores: Floats
    """By data set and method; higher is better."""

    @cached_property
    def mean_ranks(self) -> Floats:
        return stats.rankdata(-self.scores.round(12), axis=1).mean(axis=0)

    @property
    def order(self) -> Ints:
        """The methods from the best mean rank to the worst."""
        return np.argsort(self.mean_ranks, kind="stable")

    def friedman(self) -> tuple[float, float] | None:
        """The statistic and its p-value. It needs three methods, and some difference."""
        scores = self.scores.round(12)
        if len(self.methods) < 3 or not np.ptp(scores, axis=1).any():
            return None
        test = stats.friedmanchisquare(*scores.T)
        return float(test.statistic), float(test.pvalue)

    @cached_property
    def p_values(self) -> Floats:
        """Two-sided signed-rank tests of each pair, corrected for the number of pairs."""
        firsts, seconds = np.triu_indices(len(self.methods), 1)
        gaps = (self.scores[:, firsts] - self.scores[:, seconds]).round(12)
        # Zeros go first, as the test would drop them, since they put SciPy on a slow path.
        raw = [stats.wilcoxon(gap[gap != 0]).pvalue if gap.any() else 1.0 for gap in gaps.T]
        p = np.ones((len(self.methods), len(self.methods)))
        p[firsts, seconds] = p[seconds, firsts] = holm(np.array(raw))
        return p

    def groups(self) -> list[tuple[int, int]]:
        """The longest stretches of `order`, as first and last places, in which no pair differs."""
        alike = self.p_values[np.ix_(self.order, self.order)] >= ALPHA
        groups: list[tuple[int, int]] = []
        for first in range(len(alike)):
            last = first
            while last + 1 < len(alike) and alike[last + 1, first : last + 1].all():
                last += 1
            if last > first and (not groups or last > groups[-1][1]):
                groups.append((first, last))
        return groups


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)
