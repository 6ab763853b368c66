"""The unknown labels, simulated many times over, and the AUC and counts of each simulation."""

from dataclasses import dataclass

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.evaluation.curve import HeldOut, curves

BANDS = 128


@dataclass(frozen=True, eq=False)
class Simulation:
    """The unlabelled rows in bands of like score, lowest first, and the positives in each."""

    scores: Floats
    sizes: Ints
    positives: Ints
    """By simulation and band."""

    def auc(self) -> Floats:
        """By simulation, with ties as half; NaN where there is one class only."""
        negatives = self.sizes - self.positives
        ordered = (self.positives * (negatives.cumsum(axis=1) - negatives / 2)).sum(axis=1)
        pairs = self.positives.sum(axis=1) * negatives.sum(axis=1)
        return np.where(pairs > 0, ordered / np.maximum(pairs, 1), np.nan)

    def positives_in_top(self, depth: int, rng: np.random.Generator) -> Ints:
        """By simulation. The band that `depth` cuts through is split at random."""
        above = self.sizes.sum() - self.sizes.cumsum()
        cut = int(np.argmax(above < depth))
        inside = self.positives[:, cut]
        part = rng.hypergeometric(inside, self.sizes[cut] - inside, depth - above[cut])
        return self.positives[:, cut + 1 :].sum(axis=1) + part


def simulate(pool: Floats, total: int, held: HeldOut, rng: np.random.Generator) -> Simulation:
    """Simulate `total` unlabelled rows, of which `pool` holds the scores of a uniform sample."""
    middles, sizes = bands(pool, total)
    return Simulation(middles, sizes, rng.binomial(sizes, curves(pool, middles, held, rng)))


def bands(pool: Floats, total: int) -> tuple[Floats, Ints]:
    """The middle score and size of each band. They narrow toward the ends, and never split ties."""
    ordered = np.sort(pool)
    shares = (1 - np.cos(np.linspace(0, np.pi, BANDS, endpoint=False))) / 2
    starts = np.unique(ordered.searchsorted(ordered[(shares * len(pool)).astype(np.int64)]))
    edges = np.append(starts, len(pool))
    return ordered[(edges[:-1] + edges[1:]) // 2], np.diff(edges * total // len(pool))
