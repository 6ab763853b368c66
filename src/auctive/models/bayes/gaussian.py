"""Weka's naive Bayes: counts for categories, and a normal distribution on a grid for numbers."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import softmax

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel
from auctive.data.table import Table
from auctive.models.attributes import AttributeClassifier, AttributePredictor
from auctive.models.counts import Counts, add_up
from auctive.models.fit import Trainer

LEAST_LIKELIHOOD = 1e-75
LEAST_DEVIATION = 1 / 6
"""In steps of the grid."""
DEFAULT_STEP = 0.01


class NaiveBayes(AttributeClassifier):
    """Naive Bayes as in Weka: Laplace-smoothed categories, normal numbers, blanks skipped."""

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> "Statistics":
        return Statistics.of(values, arity, labels, n_classes, Grid.of(values, arity))

    def trainer(self, pool: Table) -> Trainer:
        from auctive.models.bayes.lookahead import BayesTrainer  # It builds on this module.

        return BayesTrainer(self, pool)


@dataclass(frozen=True, eq=False)
class Grid:
    """What each number is rounded to: a multiple of the mean gap between its distinct values."""

    columns: Ints
    """Where the numbers are among the attributes."""
    steps: Floats
    origins: Floats
    """The step that counts as 0, so that sums of squares lose nothing far from zero."""

    @classmethod
    def of(cls, values: Floats, arity: Ints) -> "Grid":
        columns = np.flatnonzero(arity == 0)
        ordered = np.ascontiguousarray(values.T[columns])
        ordered.sort()
        steps = np.empty(len(columns))
        _mean_gaps(ordered, steps)
        return cls(columns, steps, np.nan_to_num(np.rint(ordered[:, 0] / steps)))

    def snap(self, values: Floats) -> Floats:
        """Each number as a whole count of steps from its origin, by row and numeric column."""
        return np.rint(values.take(self.columns, axis=1) / self.steps) - self.origins


@dataclass(frozen=True, eq=False)
class Statistics(AttributePredictor):
    """All that the model keeps of its rows. With the grid fixed, a row changes its class alone."""

    grid: Grid
    counts: Counts
    moments: Floats
    """The count, sum and sum of squares of the snapped numbers, by class, column and power."""

    @classmethod
    def of(
        cls, values: Floats, arity: Ints, labels: Ints, n_classes: int, grid: Grid
    ) -> "Statistics":
        moments = np.zeros((n_classes, len(grid.columns), 3))
        _add_moments(grid.snap(values), labels, moments)
        return cls(grid, Counts.of(values, arity, labels, n_classes), moments)

    def plus(self, values: Floats, labels: Ints) -> "Statistics":
        """With these rows too, on the same grid."""
        more = Statistics.of(values, self.counts.arity, labels, len(self.moments), self.grid)
        return replace(self, counts=self.counts + more.counts, moments=self.moments + more.moments)

    def log_joint(self, values: Floats) -> Floats:
        """ln P(row, class), by row and class."""
        counts = self.counts
        joint = add_up(values, counts.arity, counts.log_likelihoods(1)) + counts.log_prior(1)
        _add_normals(self.grid.snap(values), *normals(self.moments, self.grid), joint)
        return joint

    def predict(self, values: Floats) -> Floats:
        return softmax(self.log_joint(values), axis=1)


def normals(moments: Floats, grid: Grid) -> tuple[Floats, Floats]:
    """The means and deviations, in steps, of moments shaped (..., numeric column, power)."""
    count, total, squares = np.moveaxis(moments, -1, 0)
    rows = np.maximum(count, 1)
    means = np.where(count > 0, total / rows, -grid.origins)
    return means, np.maximum(np.sqrt(np.abs(squares - means * total) / rows), LEAST_DEVIATION)


@kernel
def log_mass(snapped: float, mean: float, deviation: float) -> float:
    """ln of the normal's mass within half a step. As in Weka, the far upper tail cancels to 0."""
    mass = _phi((snapped - mean + 0.5) / deviation) - _phi((snapped - mean - 0.5) / deviation)
    return math.log(max(mass, LEAST_LIKELIHOOD))


@kernel
def _phi(z: float) -> float:
    tail = 0.5 * math.erfc(abs(z) * math.sqrt(0.5))
    return 1 - tail if z > 0 else tail


@kernel
def _add_normals(snapped: Floats, means: Floats, deviations: Floats, joint: Floats) -> None:
    for i in range(len(snapped)):
        for j in range(snapped.shape[1]):
            if not math.isnan(snapped[i, j]):
                for c in range(len(means)):
                    joint[i, c] += log_mass(snapped[i, j], means[c, j], deviations[c, j])


@kernel
def _add_moments(snapped: Floats, labels: Ints, moments: Floats) -> None:
    for i in range(len(snapped)):
        for j in range(snapped.shape[1]):
            x = snapped[i, j]
            if not math.isnan(x):
                moments[labels[i], j, 0] += 1
                moments[labels[i], j, 1] += x
                moments[labels[i], j, 2] += x * x


@kernel
def _mean_gaps(ordered: Floats, steps: Floats) -> None:
    """Gap by gap, as Weka adds them: the last bit can decide a tie in rounding."""
    for j in range(len(ordered)):
        total, gaps = 0.0, 0
        for i in range(1, ordered.shape[1]):
            if ordered[j, i] > ordered[j, i - 1]:
                total += ordered[j, i] - ordered[j, i - 1]
                gaps += 1
        steps[j] = total / gaps if gaps else DEFAULT_STEP
