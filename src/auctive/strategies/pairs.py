"""Expected counts of correctly ordered pairs, by a sort and a running sum."""

import numpy as np

from auctive.arrays import Floats


def pairs_above_chance(positive: Floats) -> Floats:
    """Expected pairs with a positive above a negative, less half of all such pairs.

    Rows, on the last axis, are ranked by their probabilities, and a tie counts as half. With p
    ascending this is ½ Σ (2i − N − 1) p_i. Taking ½ Σ p (1 − p) from it measures against ½ S (N − S)
    pairs, where S = Σ p, which also rewards being sure.
    """
    n = positive.shape[-1]
    ascending = np.sort(positive, axis=-1)
    weights = np.arange(1 - n, n, 2, dtype=positive.dtype) - 1
    return (ascending @ weights + np.einsum("...i,...i", ascending, ascending)) / 2
