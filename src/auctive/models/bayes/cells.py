"""Rows as cells: the distinct values of each column, once its numbers are on the grid.

A likelihood is then worked out once a cell, for many models side by side, and a row only adds up.
"""

import math
from dataclasses import dataclass

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel, vector_kernel
from auctive.models.bayes.gaussian import LEAST_LIKELIHOOD, Grid, log_mass

LOG_LEAST = math.log(LEAST_LIKELIHOOD)


@dataclass(frozen=True, eq=False)
class Cells:
    """Cell 0 is a blank. The categories' cells follow, and then the numbers'."""

    codes: Ints
    """By row and column, with blank columns added to make a multiple of four."""
    counted: Ints
    """For each cell of a category, its place in `Counts.cells`."""
    columns: Ints
    """For each cell of a number, its place among the numeric columns."""
    snapped: Floats

    @classmethod
    def of(cls, values: Floats, arity: Ints, grid: Grid) -> "Cells":
        coded = np.flatnonzero(arity)
        keys = np.empty((len(arity), len(values)))
        keys[: len(coded)] = np.where(values.T[coded] >= 0, values.T[coded], np.nan)
        keys[len(coded) :] = grid.snap(values).T
        codes = np.zeros((len(values), len(arity) + -len(arity) % 4), dtype=np.uint32)
        firsts = _number(keys, keys.view(np.uint64), codes)
        columns, distinct = firsts // len(values), keys.ravel()[firsts]
        n = columns.searchsorted(len(coded))
        counted = (arity.cumsum() - arity)[coded[columns[:n]]] + distinct[:n].astype(np.int64)
        return cls(codes, counted, columns[n:] - len(coded), distinct[n:])

    def __len__(self) -> int:
        return 1 + len(self.counted) + len(self.columns)

    def log_masses(self, means: Floats, deviations: Floats) -> Floats:
        """`log_mass` by numeric cell and class, for normals by class and numeric column."""
        return _log_masses(self.columns, self.snapped, means, deviations)

    def changes(self, means: Floats, deviations: Floats, before: Floats, out: Floats) -> None:
        """The change in `log_masses`, by numeric cell, class and model.

        The normals are by numeric column, class and model.
        """
        halves = 0.5 / deviations
        peaks = np.log(halves * math.sqrt(2 / math.pi))
        _changes(self.columns, self.snapped, means, deviations, halves, peaks, before, out)

    def add_up(self, by_cell: Floats, out: Floats) -> None:
        """From cell, class and model, to totals by model, class and row."""
        _add_up(self.codes, by_cell.reshape(len(by_cell), -1), out)


@kernel
def _number(keys: Floats, bits: Ints, codes: Ints) -> Ints:
    """Code each column's distinct keys, by hashing. Returns where each code first occurs."""
    n, power = keys.shape[1], 2
    while 1 << power < 2 * n:
        power += 1
    slots, held = np.zeros(1 << power, np.uint32), np.empty(1 << power, np.uint64)
    firsts, count = np.empty(keys.size, np.int64), 0
    for j in range(len(keys)):
        earlier = count
        for i in range(n):
            if not math.isnan(keys[j, i]):
                key = bits[j, i]
                at = np.int64(key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - power))
                while slots[at] > earlier and held[at] != key:
                    at = (at + 1) & (len(slots) - 1)
                if slots[at] <= earlier:
                    firsts[count] = j * n + i
                    count += 1
                    slots[at], held[at] = count, key
                codes[i, j] = slots[at]
    return firsts[:count]


@kernel
def _log_masses(columns: Ints, snapped: Floats, means: Floats, deviations: Floats) -> Floats:
    masses = np.empty((len(columns), len(means)))
    for t, j in enumerate(columns):
        for c in range(len(means)):
            masses[t, c] = log_mass(snapped[t], means[c, j], deviations[c, j])
    return masses


@vector_kernel
def _changes(
    columns: Ints,
    snapped: Floats,
    means: Floats,
    deviations: Floats,
    halves: Floats,
    peaks: Floats,
    before: Floats,
    out: Floats,
) -> None:
    """A series stands in for `log_mass` wherever it is good to a millionth, which is mostly.

    The mass within h of z is 2h φ(z) (1 + a + b + c + ...), whose terms are hⁿ Heₙ(z) / (n + 1)!
    for even n and the Hermite polynomials. Its logarithm is expanded to h⁶.
    """
    for t, j in enumerate(columns):
        for label in range(out.shape[1]):
            x, old, row, unsure = snapped[t], before[t, label], out[t, label], 0
            mean, half, peak = means[j, label], halves[j, label], peaks[j, label]
            for k in range(len(row)):
                h = half[k]
                z = 2 * h * (x - mean[k])
                zz, hh = z * z, h * h
                a = hh * (zz - 1) * (1 / 6)
                b = hh * hh * ((zz - 6) * zz + 3) * (1 / 120)
                c = hh * hh * hh * (((zz - 15) * zz + 45) * zz - 15) * (1 / 5040)
                series = peak[k] - zz / 2 + a + b + c - a * (a / 2 + b - a * a * (1 / 3))
                floored = (z - h > 8.3) | (z + h < -18.4)
                # Above 5.5, Weka's subtraction loses digits, and the same must be lost here.
                sure = floored | ((h * (abs(z) + 2) < 0.7) & (z < 5.5))
                value = LOG_LEAST if floored | (series < LOG_LEAST) else series
                row[k] = value - old if sure else np.inf
                unsure += not sure
            for k in range(len(row) if unsure else 0):
                if row[k] == np.inf:
                    row[k] = log_mass(x, mean[k], deviations[j, label, k]) - old


@vector_kernel
def _add_up(codes: Ints, by_cell: Floats, out: Floats) -> None:
    n_models, n_classes = out.shape[:2]
    total = np.empty(by_cell.shape[1], by_cell.dtype)
    for i in range(len(codes)):
        for k in range(len(total)):
            total[k] = 0
        for j in range(0, codes.shape[1], 4):
            a, b, c, d = codes[i, j], codes[i, j + 1], codes[i, j + 2], codes[i, j + 3]
            for k in range(len(total)):
                total[k] += by_cell[a, k] + by_cell[b, k] + by_cell[c, k] + by_cell[d, k]
        for label in range(n_classes):
            for k in range(n_models):
                out[k, label, i] = total[label * n_models + k]
