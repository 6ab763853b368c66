"""Which rows a model cannot tell apart."""

import numpy as np
from numpy.typing import NDArray

from auctive.arrays import Bools, blocks
from auctive.data.table import Table, once_a_table


def fingerprints(table: Table) -> NDArray[np.uint64]:
    """A number for each row, the same for rows whose used columns are the same."""
    rng = np.random.default_rng(0)
    prints = np.zeros(len(table), dtype=np.uint64)
    odd = rng.integers(2**63, size=table.values.shape[1], dtype=np.uint64) * 2 + 1
    for block in blocks(*table.values.shape):
        # One spelling for every blank, and for zero.
        bits = (np.nan_to_num(table.values[block], nan=np.inf) + 0.0).view(np.uint64)
        prints[block] = ((bits ^ bits >> 32) * odd).sum(axis=1)
    if table.texts is not None:
        prints ^= table.texts.hash_rows().to_numpy()
    if table.sparse is not None:
        prints ^= (table.sparse @ rng.random(table.sparse.shape[1])).view(np.uint64)
    return prints


def wordless(table: Table) -> Bools:
    """Which rows of a table of texts hold nothing at all."""
    if table.texts is None:
        return np.zeros(len(table), dtype=bool)
    return np.asarray(
        (table.texts == "").to_numpy().all(axis=1) & np.isnan(table.values).all(axis=1)
    )


pool_fingerprints = once_a_table(fingerprints)
