"""The gain in AUC to expect from more labels: the last doubling's gain, carried on at its rate."""

import numpy as np
from scipy.stats import rankdata

from auctive.arrays import Floats
from auctive.evaluation.simulation import Simulation


def expected_gain(
    by_class: list[Simulation], pool: Floats, halved: Floats, labels: int, more: int
) -> float:
    """`pool` and `halved` score the same rows, by class: from all the labels, and from half.

    Both rankings are judged on the simulated chances, since the difference between two AUCs is far
    too small for the audit labels to show.
    """
    gains = []
    for simulation, now, before in zip(by_class, pool, halved, strict=True):
        p = np.interp(now, simulation.scores, simulation.positives.mean(axis=0) / simulation.sizes)
        pairs = max(p.sum() * (1 - p).sum(), 1)
        doubling = p @ (rankdata(now) - rankdata(before)) / pairs
        room = 1 - (p @ rankdata(now) - p.sum() * (p.sum() + 1) / 2) / pairs
        gains.append(min(doubling * np.log2(1 + more / labels), room))
    return max(0.0, float(np.mean(gains)))
