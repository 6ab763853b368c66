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
TILE = 32
"""Rows that are added up before their totals are written out, transposed."""


@dataclass(frozen=True, eq=False)
class Cells:
    """Cell 0 is a blank. The categories' cells follow, and then the numbers'."""

    codes: Ints
    """By row and column, with blank columns added to make a multiple of six."""
    counted: Ints
    """For each cell of a category, its place in `Counts.cells`."""
    columns: Ints
    """For each cell of a number, its place among the numeric columns."""
    snapped: Floats

    @classmethod
    def of(cls, values: Floats, arity: Ints, grid: Grid) -> "Cells":
        coded = np.flatnonzero(arity)
        codes = np.zeros((len(values), len(arity) + -len(arity) % 6), dtype=np.uint32)
        order = np.concatenate([coded, grid.columns])
        places, distinct = _number(values, order, grid.steps, grid.origins, codes)
        n = places.searchsorted(len(coded))
        counted = (arity.cumsum() - arity)[coded[places[:n]]] + distinct[:n].astype(np.int64)
        return cls(codes, counted, places[n:] - len(coded), distinct[n:])

    def __len__(self) -> int:
        return 1 + len(self.counted) + len(self.columns)

    def log_masses(self, means: Floats, deviations: Floats) -> Floats:
        """`log_mass` by numeric cell and class, for normals by class and numeric column."""
        return _log_masses(self.columns, self.snapped, means, deviations)

    def totals(self, by_cell: Floats) -> Floats:
        """From cell and class, to sums by class and row."""
        return _totals(self.codes, by_cell)

    def changes(self, means: Floats, deviations: Floats, before: Floats, out: Floats) -> None:
        """The change in `log_masses`, by numeric cell, class and model.

        The normals are by numeric column, class and model.
        """
        halves = 0.5 / deviations
        peaks = np.log(halves * math.sqrt(2 / math.pi))
        _changes(self.columns, self.snapped, means, deviations, halves, peaks, before, out)

    def add_up(self, by_cell: Floats, out: Floats, start: int) -> None:
        """From cell, class and model, to sums by model, class and row, from row `start` on."""
        _add_up(self.codes, by_cell.reshape(len(by_cell), -1), out, start)


@kernel
def _number(
    values: Floats, order: Ints, steps: Floats, origins: Floats, codes: Ints
) -> tuple[Ints, Floats]:
    """Code distinct values, by hashing. Returns each one's place in `order`, and its value."""
    power, n_coded = 2, len(order) - len(steps)
    while 1 << power < 2 * len(values):
        power += 1
    slots, count = np.zeros(1 << power, np.uint32), 0
    places, distinct = np.empty(values.size + 1, np.int32), np.empty(values.size + 1)
    column = np.empty(len(values))
    for place, j in enumerate(order):
        earlier = count
        if place < n_coded:
            for i in range(len(values)):
                column[i] = values[i, j] if values[i, j] >= 0 else np.nan
        else:  # `Grid.snap`, without its copies of the whole table.
            step, origin = steps[place - n_coded], origins[place - n_coded]
            for i in range(len(values)):
                column[i] = np.rint(values[i, j] / step) - origin
        for i in range(len(values)):
            x = column[i]
            if math.isnan(x):
                continue
            mixed = np.float64(x).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
            at = mixed >> np.uint64(64 - power)
            while slots[at] > earlier and distinct[slots[at]] != x:
                at = (at + np.uint64(1)) & np.uint64(len(slots) - 1)
            if slots[at] <= earlier:
                count += 1
                slots[at], places[count], distinct[count] = count, place, x
            codes[i, place] = slots[at]
    return places[1 : count + 1].copy(), distinct[1 : count + 1].copy()


@kernel
def _log_masses(columns: Ints, snapped: Floats, means: Floats, deviations: Floats) -> Floats:
    masses = np.empty((len(columns), len(means)))
    for t, j in enumerate(columns):
        for c in range(len(means)):
            masses[t, c] = log_mass(snapped[t], means[c, j], deviations[c, j])
    return masses


@kernel
def _totals(codes: Ints, by_cell: Floats) -> Floats:
    totals = np.empty((by_cell.shape[1], len(codes)))
    for i in range(len(codes)):
        for c in range(by_cell.shape[1]):
            total = 0.0
            for j in range(codes.shape[1]):
                total += by_cell[codes[i, j], c]
            totals[c, i] = total
    return totals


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
    n_models, alike = out.shape[2], _first_alike(means, deviations)
    row = np.empty(n_models)
    for t, j in enumerate(columns):
        for label in range(out.shape[1]):
            x, unsure = snapped[t], 0
            for k in range(n_models):
                h = halves[j, label, k]
                z = 2 * h * (x - means[j, label, k])
                zz, hh = z * z, h * h
                a = hh * (zz - 1) * (1 / 6)
                b = hh * hh * ((zz - 6) * zz + 3) * (1 / 120)
                c = hh * hh * hh * (((zz - 15) * zz + 45) * zz - 15) * (1 / 5040)
                series = peaks[j, label, k] - zz / 2 + a + b + c - a * (a / 2 + b - a * a * (1 / 3))
                floored = (z - h > 8.3) | (z + h < -18.4)
                # Above 5.5, Weka's subtraction loses digits, and the same must be lost here.
                sure = floored | ((h * (abs(z) + 2) < 0.7) & (z < 5.5))
                value = LOG_LEAST if floored | (series < LOG_LEAST) else series
                row[k] = value if sure else np.inf
                unsure += not sure
            for k in range(n_models if unsure else 0):
                row[k] = row[alike[j, label, k]]
                if row[k] == np.inf:
                    row[k] = log_mass(x, means[j, label, k], deviations[j, label, k])
            old = before[t, label]
            for k in range(n_models):
                out[t, label, k] = row[k] - old


@kernel
def _first_alike(means: Floats, deviations: Floats) -> Ints:
    """For each normal, the first model that has the same."""
    alike = np.empty(means.shape, np.uint32)
    for j, c, k in np.ndindex(means.shape):
        for m in range(k + 1):
            alike[j, c, k] = m
            if means[j, c, m] == means[j, c, k] and deviations[j, c, m] == deviations[j, c, k]:
                break
    return alike


@vector_kernel
def _add_up(codes: Ints, by_cell: Floats, out: Floats, start: int) -> None:
    # Unsigned positions spare the check for negative ones, which would cost most of the time.
    n_models, width = np.uint64(len(out)), by_cell.shape[1]
    tile = np.empty((TILE, width), by_cell.dtype)
    for first in range(0, len(codes), TILE):
        count = min(TILE, len(codes) - first)
        tile.fill(0)
        for i in range(count):
            row = codes[first + i]
            for six in range(len(row) // 6):
                j = 6 * six
                a, b, c = row[j], row[j + 1], row[j + 2]
                d, e, f = row[j + 3], row[j + 4], row[j + 5]
                for k in range(width):
                    three = by_cell[a, k] + by_cell[b, k] + by_cell[c, k]
                    tile[i, k] += three + by_cell[d, k] + by_cell[e, k] + by_cell[f, k]
        offset = np.uint64(start + first)
        for label in range(np.uint64(out.shape[1])):
            for k in range(n_models):
                for r in range(np.uint64(count)):
                    out[k, label, offset + r] = tile[r, label * n_models + k]
