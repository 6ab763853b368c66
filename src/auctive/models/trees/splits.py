"""How good a column's best split is, given its tally. Entropies are in nats, times their weight."""

import math
from typing import NamedTuple

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.models.entropy import x_log_x
from auctive.models.trees.tally import BLANK, KNOWN, LEFT, ZERO, Tally

GAIN_RATIO, GINI, GAIN = 0, 1, 2
SMALL = 1e-6
"""Weka's tolerance in comparisons."""
BIT = math.log(2)


class Rule(NamedTuple):
    """How a tree is grown."""

    criterion: int
    """`GAIN_RATIO` for C4.5, `GINI` for CART, or `GAIN` for a random tree."""
    min_leaf: float
    n_tried: int = 0
    """How many columns a node draws at random; 0 for all of them in order."""


@kernel
def total(weights: Floats, at: int) -> float:
    weight = 0.0
    for c in range(weights.shape[1]):
        weight += weights[at, c]
    return weight


@kernel
def entropy(weights: Floats, at: int) -> float:
    result = x_log_x(total(weights, at))
    for c in range(weights.shape[1]):
        result -= x_log_x(weights[at, c])
    return result


@kernel
def entropy_cut(
    found: Tally, count: int, levels: Floats, gap: float, least: float, tolerance: float
) -> tuple[float, int, float, int]:
    """The first cut of most gain, among those in a gap over `gap` that leave `least` on each side.

    Returns its gain, the values and the weight to its left, and the number of cuts allowed.
    """
    ranks, weights, sums = found.ranks, found.weights, found.sums
    known, before = total(sums, KNOWN), entropy(sums, KNOWN)
    for c in range(sums.shape[1]):
        sums[LEFT, c] = 0
    best, best_at, best_left, allowed, left = 0.0, 0, 0.0, 0, 0.0
    for i in range(count - 1):
        for c in range(sums.shape[1]):
            sums[LEFT, c] += weights[i, c]
            left += weights[i, c]
        if (
            min(left, known - left) < least - SMALL
            or levels[ranks[i + 1]] - levels[ranks[i]] <= gap
        ):
            continue
        allowed += 1
        gain = before - x_log_x(left) - x_log_x(known - left)
        for c in range(sums.shape[1]):
            gain += x_log_x(sums[LEFT, c]) + x_log_x(sums[KNOWN, c] - sums[LEFT, c])
        if gain > best + tolerance:
            best, best_at, best_left = gain, i + 1, left
    return best, best_at, best_left, allowed


@kernel
def entropy_gain(found: Tally, count: int, share_blanks: bool) -> float:
    """The gain of a branch for each tallied value: over the known rows, or with blanks shared."""
    weights, sums = found.weights, found.sums
    known = total(sums, KNOWN)
    blank = total(sums, BLANK) if share_blanks else 0.0
    gain = x_log_x(known + blank)
    for c in range(sums.shape[1]):
        gain -= x_log_x(sums[KNOWN, c] + share_blanks * sums[BLANK, c])
    for i in range(count):
        weight = total(weights, i)
        share = weight / known if blank else 0.0
        gain -= x_log_x(weight + share * blank)
        for c in range(sums.shape[1]):
            gain += x_log_x(weights[i, c] + share * sums[BLANK, c])
    return gain


@kernel
def gain_split(found: Tally, count: int, levels: Floats, numeric: bool) -> tuple[float, int]:
    """A random tree's gain, and for a number the values to the left. The tally is used up."""
    if not numeric:
        return entropy_gain(found, count, True), 0
    weights, sums = found.weights, found.sums
    gain, at, _, _ = entropy_cut(found, count, levels, 0.0, 0.0, 1e-10 * total(sums, KNOWN))
    if not at or not total(sums, BLANK):
        return gain, at
    for c in range(sums.shape[1]):
        for i in range(1, at):
            weights[0, c] += weights[i, c]
        weights[1, c] = sums[KNOWN, c] - weights[0, c]
    return entropy_gain(found, ZERO + 2, True), at


@kernel
def ratio_split(
    found: Tally, count: int, levels: Floats, numeric: bool, min_leaf: float
) -> tuple[float, float, int]:
    """C4.5's gain (-1 if it allows no split) and split information, and the values to the left."""
    known, blank = total(found.sums, KNOWN), total(found.sums, BLANK)
    information = x_log_x(known + blank) - x_log_x(blank)
    if numeric:
        least = max(min_leaf, min(0.1 * known / found.sums.shape[1], 25.0))
        # Weka's fixed gap would never split a column of very small numbers.
        gap = 1e-5 * min(1.0, levels[-1] - levels[0])
        tolerance = SMALL * BIT * (known + blank)
        gain, at, left, allowed = entropy_cut(found, count, levels, gap, least, tolerance)
        gain -= math.log(max(allowed, 1))
        information -= x_log_x(left) + x_log_x(known - left)
        return gain if gain > tolerance else -1.0, information, at
    large = 0
    for i in range(count):
        large += total(found.weights, i) > min_leaf - SMALL
        information -= x_log_x(total(found.weights, i))
    return max(entropy_gain(found, count, False), 0.0) if large > 1 else -1.0, information, 0


@kernel
def gini_split(
    found: Tally, count: int, numeric: bool, codes: Ints, first: int
) -> tuple[float, int]:
    """CART's gain, and the values to the left; a category's are written at `codes[first:]`.

    Levels are cut in order of a class's share. With two classes that finds the best subset, and
    with more, each class's order is tried.
    """
    weights, order, n_classes = found.weights, found.spare, found.sums.shape[1]
    for i in range(count):
        order[i] = i
    if numeric:
        return _gini_cut(weights, order, count, found.sums)
    best, best_at, shares = 0.0, 0, np.empty(count)
    for c in range(1 if n_classes == 2 else n_classes):
        for i in range(count):
            shares[i] = weights[i, c] / total(weights, i)
        _order_by(shares, order)
        gain, at = _gini_cut(weights, order, count, found.sums)
        if gain > best * (1 + 1e-10):
            best, best_at, lead = gain, 0, 0.0
            for i in range(count):
                shares[order[i]] = i < at
                lead += total(weights, order[i]) * (1 if i < at else -1)
            # The lighter side is the one listed, so that a level absent here joins the heavier.
            for i in range(count):
                if shares[i] == (lead < 0):
                    codes[first + best_at] = found.ranks[i]
                    best_at += 1
    return best, best_at


@kernel
def _gini_cut(weights: Floats, order: Ints, count: int, sums: Floats) -> tuple[float, int]:
    """With blanks shared in proportion, the gain is that of the known rows, scaled down."""
    known = total(sums, KNOWN)
    for c in range(sums.shape[1]):
        sums[LEFT, c] = 0
    best, best_at, left = 0.0, 0, 0.0
    for i in range(count - 1):
        for c in range(sums.shape[1]):
            sums[LEFT, c] += weights[order[i], c]
            left += weights[order[i], c]
        spread = 0.0
        for c in range(sums.shape[1]):
            spread += (sums[LEFT, c] * known - sums[KNOWN, c] * left) ** 2
        sides = left * (known - left)
        if (
            spread > sides * (best * (1 + 1e-10) + 1e-14 * known**2)
            and known - left > 1e-12 * known
        ):
            best, best_at = spread / sides, i + 1
    return best / (known + total(sums, BLANK)), best_at


@kernel
def _order_by(keys: Floats, order: Ints) -> None:
    """Shell sort, ties in their own order. It compiles in a fraction of the time of `argsort`."""
    step = len(keys)
    while step > 1:
        step = step // 3 + 1 if step > 2 else 1
        for i in range(step, len(keys)):
            moving, at = order[i], i
            while at >= step and (keys[order[at - step]], order[at - step]) > (
                keys[moving],
                moving,
            ):
                order[at] = order[at - step]
                at -= step
            order[at] = moving
