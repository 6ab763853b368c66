"""Names for the kinds of array in use, and a way to work through them in blocks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]

BLOCK_CELLS = 2_000_000


def blocks(count: int, cells_each: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Slices that cover `count` items, each holding about `cells` cells at most."""
    step = max(1, cells // max(1, cells_each))
    for start in range(0, count, step):
        yield slice(start, min(start + step, count))


def sample(rows: Ints, size: int, rng: np.random.Generator) -> Ints:
    """`size` of `rows` at random without repeats, or all of them where there are no more."""
    return rows if len(rows) <= size else rng.choice(rows, size, replace=False)


def smallest(values: Floats | Ints, count: int) -> Ints:
    """Positions of the `count` smallest values, smallest first; the earlier wins a tie."""
    if count >= len(values):
        return np.argsort(values, kind="stable")
    within = np.flatnonzero(values <= np.partition(values, count - 1)[count - 1])
    return within[np.argsort(values[within], kind="stable")[:count]]
