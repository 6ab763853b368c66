"""What a partition of one column is, and how a table is recoded by one for each column."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from auctive.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Intervals:
    """A value equal to a cut is in the lower interval."""

    cuts: Floats
    blank: float = np.nan
    """The part that a blank is in; NaN if it stays blank."""
    cost: float = 0.0
    """The nats that it takes to state what was chosen by looking at the labels."""

    def __len__(self) -> int:
        return len(self.cuts) + 1 + (self.blank > len(self.cuts))

    def parts(self, column: Floats) -> Floats:
        return np.where(np.isnan(column), self.blank, self.cuts.searchsorted(column))


@dataclass(frozen=True, eq=False)
class Groups:
    by_code: Floats
    """The group of each level, then that of a blank, then that of an unknown level."""
    cost: float = 0.0

    def __len__(self) -> int:
        return int(self.by_code.max()) + 1

    def parts(self, column: Floats) -> Floats:
        return self.by_code[slots(column, len(self.by_code) - 2)]


Partition = Intervals | Groups
Discretise = Callable[[Floats], Intervals]
Group = Callable[[Floats, int], Groups]


def slots(column: Floats, levels: int) -> Ints:
    """Each cell's place in `Groups.by_code`."""
    return np.where(column >= 0, column, levels + (column < 0)).astype(np.int64)


def partition(
    values: Floats, arity: Ints, discretise: Discretise | None = None, group: Group | None = None
) -> list[Partition | None]:
    """A partition of each column, or None where there is no method for its kind."""
    found: list[Partition | None] = [None] * len(arity)
    for j, levels in enumerate(arity.tolist()):
        if levels and group:
            found[j] = group(values[:, j].copy(), levels)
        elif not levels and discretise:
            found[j] = discretise(values[:, j].copy())
    return found


def recode(partitions: Sequence[Partition | None], values: Floats) -> Floats:
    """The part that each cell is in. A column without a partition stays as it is."""
    codes = values.copy()
    for j, found in enumerate(partitions):
        if found is not None:
            codes[:, j] = found.parts(values[:, j].copy())
    return codes


def recoded_arity(partitions: Sequence[Partition | None], arity: Ints) -> Ints:
    sizes = [n if found is None else len(found) for found, n in zip(partitions, arity, strict=True)]
    return np.array(sizes, dtype=np.int64)
