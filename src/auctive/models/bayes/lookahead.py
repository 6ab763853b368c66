"""Naive Bayes in a pool. A new label changes its own class's likelihoods and nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from auctive.arrays import Floats, Ints, blocks
from auctive.compiled import vector_kernel
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.models.attributes import attributes
from auctive.models.bayes.cells import Cells
from auctive.models.bayes.gaussian import Grid, Statistics, normals
from auctive.models.classifier import TableClassifier, TableTrainer
from auctive.models.fit import Fit, Labelled, LookAhead, Outcomes, Prediction

SMALL_POOL = 1_000_000
"""A pool of up to this many values is scored whole, once a fit, whichever rows are wanted."""
CERTAIN = 37
"""The log-odds beyond which the model's scores, in double precision, tie."""
MOST_HELD = 200_000_000
"""The values that one look-ahead can sum over, at four bytes each."""


@dataclass(frozen=True, eq=False)
class Scored:
    """Some rows under one fit."""

    cells: Cells
    masses: Floats
    """`cells.log_masses`."""
    joint: Floats
    """ln P(row, class), by class and row."""

    @classmethod
    def of(cls, cells: Cells, statistics: Statistics) -> "Scored":
        counts = statistics.counts
        masses = cells.log_masses(*normals(statistics.moments, statistics.grid))
        blank = np.zeros(len(counts.sizes))
        by_cell = np.vstack([blank, counts.log_likelihoods(1)[cells.counted], masses])
        return cls(cells, masses, cells.totals(by_cell) + counts.log_prior(1)[:, None])

    def take(self, rows: Ints) -> "Scored":
        cells = replace(self.cells, codes=self.cells.codes.take(rows, axis=0))
        return Scored(cells, self.masses, self.joint.take(rows, axis=1))


class BayesTrainer(TableTrainer):
    def __init__(self, model: TableClassifier, pool: Table) -> None:
        super().__init__(model, pool)
        self._cells: tuple[bytes, Cells] | None = None

    def fit(self, labelled: Labelled) -> "BayesFit":
        return BayesFit(self, labelled, super().fit(labelled).predictor)

    def cells(self, grid: Grid) -> Cells:
        """Those of the whole pool, which stand until the grid changes."""
        key, kept = grid.steps.tobytes() + grid.origins.tobytes(), self._cells
        if kept is None or kept[0] != key:
            self._cells = kept = key, Cells.of(*attributes(self.pool), grid)
        return kept[1]


class BayesFit(Fit):
    trainer: BayesTrainer
    predictor: Statistics

    def predict(self, rows: Ints) -> Prediction:
        if self._whole is None:
            none = np.empty((self.labelled.n_classes, 0))
            joint = np.hstack([none, *(part.joint for part in self.scored(rows))])
        else:
            joint = self._whole.joint.take(rows, axis=1)
        return Prediction.from_probabilities(softmax(joint, axis=0).T)

    def look_ahead(self, candidates: Ints, rows: Ints) -> LookAhead:
        width = len(self.predictor.counts.arity)
        if len(rows) * width > MOST_HELD:
            raise AuctiveError(
                f"Naive Bayes cannot look ahead over {len(rows):,} rows of {width:,} columns. "
                f"Give the strategy rows={MOST_HELD // width} or fewer, to sum over a sample."
            )
        return BayesLookAhead(self, candidates, rows)

    def with_label(self, row: int, label: int) -> "BayesFit":
        """The grid stays as it is."""
        values, _ = attributes(self.trainer.pool.take(np.array([row])))
        statistics = self.predictor.plus(values, np.array([label]))
        return BayesFit(self.trainer, self.labelled.plus(row, label), statistics)

    def scored(self, rows: Ints) -> Iterator[Scored]:
        """These rows, a block at a time."""
        if self._whole is not None:
            yield self._whole.take(rows)
            return
        for block in blocks(len(rows), len(self.predictor.counts.arity), SMALL_POOL // 2):
            values, arity = attributes(self.trainer.pool.take(rows[block]))
            yield Scored.of(Cells.of(values, arity, self.predictor.grid), self.predictor)

    @cached_property
    def _whole(self) -> Scored | None:
        if len(self.trainer.pool) * len(self.predictor.counts.arity) > SMALL_POOL:
            return None
        return Scored.of(self.trainer.cells(self.predictor.grid), self.predictor)


class BayesLookAhead(LookAhead):
    fit: BayesFit

    def what_if(self, which: Ints) -> Outcomes:
        statistics, n_classes = self.fit.predictor, self.fit.labelled.n_classes
        values, _ = attributes(self.fit.trainer.pool.take(self.candidates[which]))
        # One allocation for the changes and the probabilities: fresh memory is slow to come by.
        changes, spare = np.empty((2, len(which), n_classes, len(self.rows)), dtype=np.float32)
        start = 0
        for part in self._parts:
            for some in blocks(len(which), len(part.cells) * n_classes):
                part.cells.add_up(_changes(statistics, part, values[some]), changes[some], start)
            start += part.joint.shape[1]
        joint = np.hstack([part.joint for part in self._parts])
        of_prior = np.log1p(1 / (statistics.counts.sizes + 1))
        if n_classes > 2:
            moves = np.eye(n_classes)[:, :, None] * (changes + of_prior[:, None])[:, :, None]
            return Outcomes(self._chances[which], softmax(joint + moves, axis=2))
        now = joint[1] - joint[0] + (of_prior * [-1, 1])[:, None]
        _to_log_odds(now.astype(np.float32), changes, spare)
        np.exp(spare, out=spare)
        spare += 1
        positive = np.reciprocal(spare, out=spare)
        return Outcomes(self._chances[which], positive[:, :, None], log_odds=changes[:, :, None])

    def assume(self, which: int) -> None:
        super().assume(which)
        vars(self).pop("_chances", None)
        if "_parts" in vars(self):
            self._parts = [Scored.of(part.cells, self.fit.predictor) for part in self._parts]

    @cached_property
    def _parts(self) -> list[Scored]:
        return list(self.fit.scored(self.rows))

    @cached_property
    def _chances(self) -> Floats:
        return self.fit.predict(self.candidates).chances


def _changes(statistics: Statistics, part: Scored, candidates: Floats) -> Floats:
    """The change in ln P(cell | class), by cell, the class that is joined, and candidate."""
    counts, cells, grid = statistics.counts, part.cells, statistics.grid
    by_cell = np.zeros((len(cells), len(counts.sizes), len(candidates)), dtype=np.float32)
    if n_counted := len(cells.counted):
        # With Laplace's rule, a known value adds 1 to its own count and 1 to its column's total.
        columns = counts.columns[cells.counted]
        own = np.log1p(1 / (counts.cells[cells.counted] + 1))
        total = np.log1p(1 / (counts.known() + counts.arity[:, None])[columns])
        codes = candidates.T[columns, None]
        same = codes == (cells.counted - counts.starts[columns])[:, None, None]
        by_cell[1 : 1 + n_counted] = same * own[..., None] - (codes >= 0) * total[..., None]
    if len(cells.columns):
        snapped = grid.snap(candidates)
        powers = np.stack([np.ones_like(snapped), snapped, snapped * snapped], axis=-1)
        powers[np.isnan(snapped)] = 0
        means, deviations = normals(statistics.moments + powers[:, None], grid)
        cells.changes(means.T.copy(), deviations.T.copy(), part.masses, by_cell[1 + n_counted :])
    return by_cell


@vector_kernel
def _to_log_odds(now: Floats, changes: Floats, against: Floats) -> None:
    """Turn the changes in two classes into the new log-odds, and write their negatives too."""
    limit = np.float32(CERTAIN)
    for k in range(len(changes)):
        for label in range(2):
            sign = np.float32(2 * label - 1)
            for i in range(changes.shape[2]):
                value = min(max(now[label, i] + sign * changes[k, label, i], -limit), limit)
                changes[k, label, i], against[k, label, i] = value, -value
