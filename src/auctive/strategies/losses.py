"""A model's mean loss over rows, judged by its own probabilities or by the true ones.

Probabilities end in two axes, ranked class and row, which the losses reduce.
"""

import numpy as np

from auctive.arrays import Floats, blocks

CACHED_CELLS = 65_536
"""Blocks this small keep the intermediate arrays in the processor's cache."""


def log_loss(probabilities: Floats, truth: Floats | None = None) -> Floats:
    """The entropy, or with the `truth` about two classes, the cross-entropy."""
    *shape, n_ranked, n_rows = probabilities.shape
    flat = probabilities.reshape(-1, n_rows)
    tiny, totals = np.finfo(flat.dtype).tiny, np.empty(len(flat))
    for block in blocks(len(flat), n_rows, CACHED_CELLS):
        p = flat[block]
        totals[block] = np.vecdot(p if truth is None else truth, np.log(p + tiny))
        if n_ranked == 1:
            q = 1 - p
            totals[block] += np.vecdot(q if truth is None else 1 - truth, np.log(q + tiny))
    return -totals.reshape(*shape, n_ranked).sum(axis=-1) / n_rows


def zero_one_loss(probabilities: Floats, truth: Floats | None = None) -> Floats:
    """The chance that the likeliest class is the wrong one."""
    if probabilities.shape[-2] > 1:
        return 1 - probabilities.max(axis=-2).mean(axis=-1)
    p = probabilities[..., 0, :]
    wrong = np.minimum(p, 1 - p) if truth is None else np.where(p > 0.5, 1 - truth, truth)
    return wrong.mean(axis=-1)


LOSSES = {"log": log_loss, "zero-one": zero_one_loss}
