"""Which arriving rows are worth a label, when only a share of them can have one."""

import numpy as np

from auctive.arrays import Floats, Ints, blocks, sample
from auctive.data.copies import fingerprints
from auctive.data.table import Table
from auctive.models.fit import Prediction
from auctive.models.gp.classifier import AutoFit
from auctive.strategies.auto import Auto, worth
from auctive.strategies.query import Query
from auctive.threads import single_blas

YARDSTICK_ROWS = 200


class Stream:
    """Each arriving row earns `share` of a label, and no label is spent before it is earned.

    A row is taken when it stands high among the pool's own rows. The bar drops as unspent labels
    pile up, so the budget is used even when the stream drifts from the pool.
    """

    def __init__(self) -> None:
        self.credit = 0.0

    def take(self, query: Query, arriving: Table, share: float) -> Ints:
        """The positions in `arriving` to label, ascending."""
        self.credit += share * len(arriving)
        if self.credit < 1 - 1e-9:
            return np.empty(0, dtype=np.int64)
        measured, usual = _measured(query, arriving)
        _, distinct = np.unique(fingerprints(arriving), return_index=True)
        order = distinct[np.argsort(-measured[distinct], kind="stable")]
        beaten_by = (usual > measured[order, None]).mean(axis=1)
        credit = self.credit - np.arange(len(order))
        taken = order[(credit > 1 - 1e-9) & ((beaten_by <= share * credit / 2) | (share == 1))]
        self.credit -= len(taken)
        return np.sort(taken)


@single_blas()
def _measured(query: Query, arriving: Table) -> tuple[Floats, Floats]:
    """The default strategy's measure of the arriving rows, and of a sample of the pool's."""
    everything = np.arange(len(query.pool))
    usual = query.pool.take(sample(everything, YARDSTICK_ROWS, query.rng))
    rows = sample(everything, Auto.rows, query.rng)

    def measure(table: Table) -> Floats:
        if len(np.unique(query.labelled.labels)) < 2:
            return query.rng.random(len(table))
        if not isinstance(query.fit, AutoFit):
            return -Prediction.from_probabilities(query.fit.predictor.probabilities(table)).margins
        ahead = query.fit.look_ahead_outside(table, rows)
        return worth(ahead, np.arange(len(table)))

    parts = [measure(arriving.take(block)) for block in blocks(len(arriving), 1, YARDSTICK_ROWS)]
    return np.concatenate([np.empty(0), *parts]), measure(usual)
