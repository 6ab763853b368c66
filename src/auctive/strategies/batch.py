"""Picks by a utility of the look-ahead, one after another, each assuming those before it."""

from collections.abc import Callable

import numpy as np

from auctive.arrays import Floats, Ints, blocks
from auctive.models.fit import LookAhead, Outcomes
from auctive.strategies.query import Query

Utility = Callable[[Outcomes], Floats]
"""How good each outcome is, by candidate and label."""

MOST_ASSUMED = 50
CELLS_A_BLOCK = 500_000
MOST_CELLS_A_BLOCK = 8_000_000
LANES = 32
"""Models answer for this many candidates side by side far faster than for a few at a time."""


def expected(utility: Utility, ahead: LookAhead, which: Ints) -> Floats:
    """The utility of each of `ahead.candidates[which]`, averaged over its possible labels."""
    n_classes = ahead.fit.labelled.n_classes
    cells = len(ahead.rows) * n_classes * (1 if n_classes == 2 else n_classes)
    values = np.empty(len(which))
    lanes = LANES * max(1, CELLS_A_BLOCK // (LANES * cells))
    for block in blocks(len(which), cells, min(lanes * cells, MOST_CELLS_A_BLOCK)):
        outcomes = ahead.what_if(which[block])
        values[block] = (outcomes.chances * utility(outcomes)).sum(axis=1)
        del outcomes  # The next block can then have this memory, which is faster than fresh.
    return values


def pick_greedily(
    query: Query,
    n: int,
    candidates: Callable[[Ints], Ints],
    rows: Ints,
    best: Callable[[LookAhead, Ints], int],
) -> Ints:
    """Pick `n` rows.

    `candidates` narrows the rows still available to those worth a look, `rows` are those whose
    scores count, and `best` names the winner among the positions that it is given.
    """
    picks: list[int] = []
    while len(picks) < n:
        available = query.available[~np.isin(query.available, picks)] if picks else query.available
        fresh = candidates(available)
        assumed = np.append(query.pending, picks)[-MOST_ASSUMED:].astype(np.int64)
        ahead = query.fit.look_ahead(np.concatenate([fresh, assumed]), rows)
        for which in range(len(fresh), len(ahead.candidates)):
            ahead.assume(which)
        left = np.arange(len(fresh))
        # Once the best tenth has gone, a new draw of candidates offers more than the rest.
        for to_go in reversed(range(min(n - len(picks), max(1, len(fresh) // 10)))):
            winner = best(ahead, left)
            picks.append(int(fresh[winner]))
            left = left[left != winner]
            if to_go:
                ahead.assume(winner)
    return np.array(picks, dtype=np.int64)
