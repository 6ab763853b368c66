"""Weka's preparation for its SVM, fitted to the labelled rows alone."""

import numpy as np

from auctive.arrays import Bools, Floats
from auctive.data.table import Table
from auctive.errors import AuctiveError

FARTHEST = 1e9
"""Beyond this a row is near nothing, and its squared distances might overflow."""


class MinMax:
    """Blanks become the mean or the mode, categories one-hot, and numbers run from 0 to 1.

    A category of two levels gets a single column. Whatever is constant in the labelled rows is
    left out, where Weka sets it to 0.
    """

    def __init__(self, table: Table) -> None:
        if table.texts is not None or table.sparse is not None:
            raise AuctiveError(
                'scaling="minmax" is for numbers and categories, not for text or a sparse matrix. '
                "Leave that option out."
            )
        values, arity = table.values, table.schema.arity
        known = ~np.isnan(values) & ((arity == 0) | (values >= 0))
        self._fills = (values / known.sum(axis=0).clip(min=1)).sum(axis=0, where=known)
        lows = values.min(axis=0, where=known, initial=np.inf)
        spans = values.max(axis=0, where=known, initial=-np.inf) - lows
        self._numbers = np.flatnonzero((arity == 0) & (spans > 0))
        self._lows, self._spans = lows[self._numbers], spans[self._numbers]

        coded, width = np.flatnonzero(arity), max(1, arity.max(initial=0))
        cells = (values[:, coded] + width * np.arange(len(coded)))[known[:, coded]]
        counts = np.bincount(cells.astype(np.int64), minlength=width * len(coded))
        counts = counts.reshape(len(coded), width)
        self._fills[coded] = counts.argmax(axis=1)
        varied = (counts > 0) & (spans[coded, None] > 0)
        varied[arity[coded] == 2, 0] = False
        places, self._levels = np.nonzero(varied)
        self._categories = coded[places]

    def __call__(self, table: Table) -> Floats:
        values = np.where(np.isnan(table.values), self._fills, table.values)
        numbers = (values.take(self._numbers, axis=1) - self._lows) / self._spans
        indicators = values.take(self._categories, axis=1) == self._levels
        return np.hstack([numbers.clip(-FARTHEST, FARTHEST), indicators])

    def key(self, gappy: Bools) -> tuple[bytes, ...]:
        """The same for two scalings that agree on all rows whose blanks are in these columns."""
        parts = (self._numbers, self._lows, self._spans, self._categories, self._levels)
        return tuple(part.tobytes() for part in (*parts, self._fills[gappy]))
