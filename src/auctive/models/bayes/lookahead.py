"""Naive Bayes in a pool. A new label changes its own class's likelihoods and nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import softmax

from auctive.arrays import Floats, Ints, blocks
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.models.attributes import attributes
from auctive.models.bayes.cells import Cells
from auctive.models.bayes.gaussian import Grid, Statistics, normals
from auctive.models.classifier import TableClassifier, TableTrainer
from auctive.models.fit import Fit, Labelled, LookAhead, Outcomes, Prediction

SMALL_POOL = 1_000_000
"""A pool of up to this many values is scored whole, once a fit, whichever rows are wanted."""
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
        joint = np.array([column.take(cells.codes).sum(axis=1) for column in by_cell.T])
        return cls(cells, masses, joint + counts.log_prior(1)[:, None])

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
        none = np.empty((self.labelled.n_classes, 0))
        joint = np.hstack([none, *(part.joint for part in self.scored(rows))])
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
        pool, width = self.trainer.pool, len(self.predictor.counts.arity)
        if len(pool) * width <= SMALL_POOL:
            yield self._whole.take(rows)
            return
        for block in blocks(len(rows), width, SMALL_POOL // 2):
            cells = Cells.of(*attributes(pool.take(rows[block])), self.predictor.grid)
            yield Scored.of(cells, self.predictor)

    @cached_property
    def _whole(self) -> Scored:
        return Scored.of(self.trainer.cells(self.predictor.grid), self.predictor)


class BayesLookAhead(LookAhead):
    fit: BayesFit

    def what_if(self, which: Ints) -> Outcomes:
        statistics, n_classes = self.fit.predictor, self.fit.labelled.n_classes
        values, _ = attributes(self.fit.trainer.pool.take(self.candidates[which]))
        n_ranked = 1 if n_classes == 2 else n_classes
        probabilities = np.empty((len(which), n_classes, n_ranked, len(self.rows)))
        start = 0
        for part in self._parts:
            rows = slice(start, start := start + part.joint.shape[1])
            for some in blocks(len(which), len(part.cells) * n_classes):
                changes = _changes(statistics, part, values[some])
                _probabilities(part.joint, changes, probabilities[some, :, :, rows])
        return Outcomes(self._chances[which], probabilities)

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
    """The change in each row's ln P(row, class), by candidate, the class it joins, and row."""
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
    changes = np.empty((len(candidates), *part.joint.shape), dtype=np.float32)
    cells.add_up(by_cell, changes)
    changes += np.log1p(1 / (counts.sizes + 1)).astype(np.float32)[:, None]
    return changes


def _probabilities(joint: Floats, changes: Floats, out: Floats) -> None:
    if len(joint) > 2:
        out[:] = softmax(joint + np.eye(len(joint))[:, :, None] * changes[:, :, None], axis=2)
        return
    against = out[:, :, 0]
    np.add(joint[0] - joint[1], changes[:, 0], out=against[:, 0])
    np.subtract(joint[0] - joint[1], changes[:, 1], out=against[:, 1])
    np.exp(against.clip(-700, 700, out=against), out=against)
    against += 1
    np.reciprocal(against, out=against)
