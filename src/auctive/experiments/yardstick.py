"""The yardstick: one definition of "fewer labels", for every claim and benchmark."""

from collections.abc import Sequence

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import Split

SIZES: tuple[int, ...] = (10, 12, 14, 17, 20, 24, 28, 33, 39, 46, 54, 62, 70, 80, 90, 100)
SIZES += (112, 125, 140, 155, 170, 185, 200)
POOL, RARE_POOL, TEST = 1500, 2500, 1500
RARE = 0.04


def yardstick_split(dataset: Dataset, seed: int, budget: int = SIZES[-1]) -> Split:
    """A stratified pool and test set, and a start of one row a class, made up to ten at random."""
    rng, labels = np.random.default_rng(seed), dataset.labels
    counts = np.bincount(labels)
    dataset.require_each_class(2, "A simulation")
    wanted = max(RARE_POOL if counts.min() < RARE * len(labels) else POOL, 3 * budget)
    n_pool = min(wanted, 2 * len(labels) // 3)
    n_test = min(TEST, len(labels) - n_pool)
    pools, tests = [], []
    for code, count in enumerate(counts):
        rows = rng.permutation(np.flatnonzero(labels == code))
        in_pool = np.clip(round(n_pool * count / len(labels)), 1, count - 1)
        pools.append(rows[:in_pool])
        tests.append(rows[in_pool:][: max(1, round(n_test * count / len(labels)))])
    pool, test = rng.permutation(np.concatenate(pools)), np.concatenate(tests)
    start = _start(labels[pool], rng)
    last = max(len(start), min(budget, len(pool)))
    # Past the yardstick's own sizes, each batch adds a tenth.
    longer = (round(SIZES[-1] * 1.1**step) for step in range(1, 100))
    between = [size for size in (*SIZES, *longer) if len(start) < size < last]
    return Split(pool, test, start, tuple(sorted({len(start), *between, last})), seed)


def _start(labels: Ints, rng: np.random.Generator) -> Ints:
    order = rng.permutation(len(labels))
    _, firsts = np.unique(labels[order], return_index=True)
    others = rng.permutation(np.delete(order, firsts))
    return np.append(order[firsts], others[: max(0, SIZES[0] - len(firsts))])


def on_sizes(sizes: Sequence[int], curve: Floats, wanted: Sequence[int] = SIZES) -> Floats:
    """A curve at other sizes. Where a small pool ran out, its last AUC carries on."""
    return np.interp(wanted, sizes, curve)


def mean_auc(sizes: Sequence[int], curves: Floats) -> Floats:
    """AUC averaged over every label count, with the points (the last axis) joined by lines."""
    counts = np.arange(sizes[0], sizes[-1] + 1)
    weights = [np.interp(counts, sizes, unit).mean() for unit in np.eye(len(sizes))]
    return curves @ np.array(weights)


def labels_to_reach(sizes: Sequence[int], curve: Floats, target: float) -> float:
    """The label count at which the curve first reaches the target; infinite if it never does."""
    reached = np.flatnonzero(curve >= target - 1e-12)
    if not len(reached):
        return np.inf
    at = reached[0]
    if at == 0:
        return float(sizes[0])
    return float(np.interp(target, curve[at - 1 : at + 1], sizes[at - 1 : at + 1]))


def peer_target(curve: Floats) -> float:
    return float(curve[-3:].mean())


def saving(sizes: Sequence[int], ours: Floats, peer: Floats) -> float:
    """The labels that the peer needs to reach its final level, over those that we need.

    It is 0 where we never get there.
    """
    target = peer_target(peer)
    return labels_to_reach(sizes, peer, target) / labels_to_reach(sizes, ours, target)
