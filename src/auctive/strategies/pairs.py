"""Expected counts of correctly ordered pairs, by a sort and a running sum."""

import math

import numpy as np

from auctive.arrays import Bools, Floats, blocks
from auctive.compiled import kernel
from auctive.strategies.losses import CACHED_CELLS


def pairs_above_chance(positive: Floats) -> Floats:
    """Expected pairs with a positive above a negative, less half of all such pairs.

    Rows, on the last axis, are ranked by their probabilities, and a tie counts as half. With p
    ascending this is ½ Σ (2i − N − 1) p_i. Taking ½ Σ p (1 − p) from it measures against
    ½ S (N − S) pairs, where S = Σ p, which also rewards being sure.
    """
    n = positive.shape[-1]
    ascending = np.sort(positive, axis=-1)
    weights = np.arange(1 - n, n, 2, dtype=positive.dtype) - 1
    return (ascending @ weights + np.einsum("...i,...i", ascending, ascending)) / 2


def ordered_pairs(positive: Floats, scores: Floats | None = None) -> Floats:
    """Σ p_a (1 − p_b) over pairs of rows, on the last axis, in which a ranks strictly above b.

    Rows are ranked by `scores`, or else by their probabilities. Those are sorted in single
    precision, which is twice as fast: rows that it confuses have next to no effect on the sum.
    """
    shape, n = positive.shape[:-1], positive.shape[-1]
    scores = None if scores is None else scores.reshape(-1, n)
    positive, pairs = positive.reshape(-1, n), np.empty(math.prod(shape))
    for block in blocks(len(pairs), n, CACHED_CELLS):
        if scores is None:
            ascending = positive[block].astype(np.float32, order="C")
            ascending.sort()
            pairs[block] = _running_pairs(ascending, ascending)
        else:
            keys = scores[block]
            order = keys.argsort() + n * np.arange(len(keys))[:, None]
            in_order = (a.take(order).astype(np.float64) for a in (keys, positive[block]))
            pairs[block] = _running_pairs(*in_order)
    return pairs.reshape(shape)


def kept_pairs(scores: Floats, high: Bools, low: Bools) -> tuple[Floats, Floats]:
    """How many pairs of a `high` row and a `low` one are in that order, and their total margin."""
    flat = scores.reshape(-1, scores.shape[-1])
    sides, (counts, margins) = (np.flatnonzero(high), np.flatnonzero(low)), np.zeros((2, len(flat)))
    for block in blocks(*flat.shape, CACHED_CELLS):
        highs, lows = (flat[block].take(side, axis=1) for side in sides)
        highs.sort()
        lows.sort()
        _merge(highs, lows, counts[block], margins[block])
    return counts.reshape(scores.shape[:-1]), margins.reshape(scores.shape[:-1])


@kernel
def _running_pairs(scores: Floats, positive: Floats) -> Floats:
    pairs = np.empty(len(scores))
    for k in range(len(scores)):
        total = negatives_seen = negatives_below = 0.0
        last = scores[k, 0]
        for i in range(scores.shape[1]):
            negatives_below = negatives_seen if scores[k, i] != last else negatives_below
            last = scores[k, i]
            total += positive[k, i] * negatives_below
            negatives_seen += 1.0 - positive[k, i]
        pairs[k] = total
    return pairs


@kernel
def _merge(highs: Floats, lows: Floats, counts: Floats, margins: Floats) -> None:
    for k in range(len(highs)):
        below, sum_below, count, margin = 0, 0.0, 0, 0.0
        for score in highs[k]:
            while below < lows.shape[1] and lows[k, below] < score:
                sum_below += lows[k, below]
                below += 1
            count += below
            margin += below * score - sum_below
        counts[k], margins[k] = count, margin
