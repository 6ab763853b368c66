from itertools import pairwise

import numpy as np
import pytest

from auctive.models.vfi import VFI
from tests.models.reference import mixed


def slow_vote(column, levels, labels, x):
    if levels:
        inside = 1.0 * (column == x)
    else:
        ends = [end(column[labels == c]) for c in range(3) for end in (np.nanmin, np.nanmax)]
        bounds = np.unique([-np.inf, np.inf, *ends])
        cells = [(a, b) for a, b in pairwise(bounds) if a <= x <= b]
        inside = np.mean(
            [((a < column) & (column < b)) + np.isin(column, [a, b]) / 2 for a, b in cells], axis=0
        )
    vote = np.bincount(labels, inside) / np.bincount(labels)
    return vote / vote.sum() if vote.any() else np.full(3, 1 / 3)


@pytest.mark.parametrize("seed", range(3))
def test_three_classes_vote_as_the_slow_way(seed):
    values, arity, labels = mixed(seed, 60, 3, blanks=0.1)
    found = VFI(weighted=False).learn(values[:40], arity, labels[:40], 3).predict(values)
    for row, p in zip(values, found, strict=True):
        known = np.flatnonzero(~np.isnan(row))
        votes = [slow_vote(values[:40, j], arity[j], labels[:40], row[j]) for j in known]
        np.testing.assert_allclose(p, np.mean(votes, axis=0))
