"""How many rows of each class hold each value of each category."""

from dataclasses import dataclass, replace

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.compiled import kernel


@dataclass(frozen=True, eq=False)
class Counts:
    """Column j has `arity[j]` cells, from `starts[j]` on. Blanks and numbers are in no cell."""

    arity: Ints
    cells: Floats
    """By cell and class."""
    sizes: Floats
    """The rows of each class."""

    @classmethod
    def of(cls, codes: Floats, arity: Ints, labels: Ints, n_classes: int) -> "Counts":
        cells = np.zeros((arity.sum(), n_classes))
        _count(codes, arity, labels, cells)
        return cls(arity, cells, np.bincount(labels, minlength=n_classes).astype(np.float64))

    def __add__(self, other: "Counts") -> "Counts":
        return replace(self, cells=self.cells + other.cells, sizes=self.sizes + other.sizes)

    @property
    def starts(self) -> Ints:
        return self.arity.cumsum() - self.arity

    @property
    def columns(self) -> Ints:
        """The column of each cell."""
        return np.repeat(np.arange(len(self.arity)), self.arity)

    def known(self) -> Floats:
        """The rows that have a value, by column and class."""
        totals = np.zeros((len(self.arity), len(self.sizes)))
        np.add.at(totals, self.columns, self.cells)
        return totals

    def modes(self) -> Ints:
        """Each column's commonest code, the lowest on a tie, and 0 for a number."""
        commonest_first = np.lexsort((-self.cells.sum(axis=1), self.columns))
        modes, starts = np.zeros_like(self.arity), self.starts[self.arity > 0]
        modes[self.arity > 0] = commonest_first[starts] - starts
        return modes

    def log_prior(self, pseudo_count: float) -> Floats:
        sizes = self.sizes + pseudo_count
        with np.errstate(divide="ignore"):
            return np.log(sizes / sizes.sum())

    def log_likelihoods(self, pseudo_count: float) -> Floats:
        """ln P(value | class), by cell and class."""
        totals = self.known() + pseudo_count * self.arity[:, None]
        return np.log((self.cells + pseudo_count) / totals[self.columns])


def filled(values: Floats, arity: Ints, fills: Floats) -> Floats:
    """With each column's fill in place of its blanks and unknown levels."""
    return np.where(values >= np.where(arity > 0, 0, -np.inf), values, fills)


def add_up(codes: Floats, arity: Ints, by_cell: Floats) -> Floats:
    """For each row, the sum of `by_cell` over the cells that it is in."""
    totals = np.zeros((len(codes), by_cell.shape[1]))
    _add_up(codes, arity, by_cell, totals)
    return totals


@kernel
def _count(codes: Floats, arity: Ints, labels: Ints, cells: Floats) -> None:
    for i in range(len(codes)):
        start, label = 0, labels[i]
        for j in range(len(arity)):
            if arity[j] and codes[i, j] >= 0:
                cells[start + int(codes[i, j]), label] += 1
            start += arity[j]


@kernel
def _add_up(codes: Floats, arity: Ints, by_cell: Floats, totals: Floats) -> None:
    for i in range(len(codes)):
        start = 0
        for j in range(len(arity)):
            if arity[j] and codes[i, j] >= 0:
                for c in range(by_cell.shape[1]):
                    totals[i, c] += by_cell[start + int(codes[i, j]), c]
            start += arity[j]
