"""The audit design: known, unequal chances that favour the rows which say most about AUC."""

import numpy as np
from scipy.stats import rankdata

from auctive.arrays import Floats, Ints

UNIFORM = 0.2
"""The part of every row's chance that does not depend on the model, which may be wrong."""
DOUBT = 0.02
"""No label is taken to be more certain than this."""


def audit_chances(probabilities: Floats) -> Floats:
    """Each row's chance, with a mean of 1, from probabilities by ranked class and row.

    With π the share of positives, a label at rank u (from 0 to 1) moves AUC in proportion to
    (u − u*) / π(1 − π), where u* = π + AUC (1 − 2π). The best chance is that times the label's
    standard deviation.
    """
    p = DOUBT + (1 - 2 * DOUBT) * probabilities
    rank = (rankdata(p, axis=1) - 0.5) / p.shape[1]
    share = p.mean(axis=1, keepdims=True)
    spread = share * (1 - share)
    auc = 0.5 + (p * (rank - 0.5)).mean(axis=1, keepdims=True) / spread
    pull = (rank - share - auc * (1 - 2 * share)) / spread
    worth = np.sqrt((pull**2 * p * (1 - p)).sum(axis=0)) + 1e-9
    return UNIFORM + (1 - UNIFORM) * worth / worth.mean()


def draw(chances: Floats, n: int, rng: np.random.Generator) -> Ints:
    """`n` positions, one after another, each with odds in proportion to its chance."""
    return np.argsort(rng.exponential(size=len(chances)) / chances)[:n]
