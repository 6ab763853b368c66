"""The gain in AUC to expect from more labels."""

import numpy as np
from scipy.stats import rankdata

from auctive.arrays import Floats
from auctive.evaluation.simulation import Simulation


def expected_gain(
    by_class: list[Simulation], pool: Floats, halved: Floats, labels: int, more: int
) -> float:
    gains = []
    for simulation, now, before in zip(by_class, pool, halved, strict=True):
        p = np.interp(now, simulation.scores, simulation.positives.mean(axis=0) / simulation.sizes)
        gains.append(p @ (rankdata(now) - rankdata(before)) / max(p.sum() * (1 - p).sum(), 1))
    return max(0.0, float(np.mean(gains))) * (1 - (labels / (labels + more)) ** 0.5) / (2**0.5 - 1)
