"""The typed table: what every model learns from."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import polars as pl
from scipy import sparse

from auctive.arrays import Floats, Ints
from auctive.data.frames import take_rows

Kind = Literal["number", "date", "category", "boolean", "text", "id", "constant", "ignored"]
MEASURED = ("number", "date")
CODED = ("category", "boolean")
LEFT_OUT = ("id", "constant", "ignored")

Result = TypeVar("Result")

UNSEEN = -1.0
"""The code of a category that is not among its column's levels."""


@dataclass(frozen=True)
class Column:
    """How one of the user's columns is read."""

    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    """A category's values, in the order of their codes."""
    spelling: str = ""
    """How text cells spell this column's numbers or dates."""


@dataclass(frozen=True)
class Schema:
    """How every column is read. A sparse matrix has no columns, only a width."""

    columns: tuple[Column, ...]
    named: bool = True
    """Whether other rows are matched to these columns by name, rather than by place."""
    sparse_width: int = 0

    @cached_property
    def attributes(self) -> tuple[Column, ...]:
        """The columns of `Table.values`, in the user's order."""
        return tuple(c for c in self.columns if c.kind in MEASURED + CODED)

    @cached_property
    def texts(self) -> tuple[Column, ...]:
        return tuple(c for c in self.columns if c.kind == "text")

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The columns that no model sees, each with the reason."""
        return {c.name: c.kind for c in self.columns if c.kind in LEFT_OUT}

    @cached_property
    def arity(self) -> Ints:
        """For each attribute, its number of levels, or 0 where it is a number or a date."""
        counts = [max(1, len(c.levels)) if c.kind in CODED else 0 for c in self.attributes]
        return np.array(counts, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Table:
    """Rows read by a schema.

    `values` has a column for each attribute: a number, a date in days since 1970, or a category's
    code. NaN is a blank, and `UNSEEN` a category that the schema does not know. It may share the
    user's memory, so nothing writes to it.
    """

    schema: Schema
    values: Floats
    texts: pl.DataFrame | None = None
    sparse: "sparse.csr_array | None" = None
    source: Any = None
    """The rows as the user gave them."""
    positions: Ints | None = None
    """Where this table's rows are in `source`, unless it holds them all."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self.schema.columns) + self.schema.sparse_width

    def take(self, rows: Ints | slice) -> "Table":
        at = np.arange(*rows.indices(len(self))) if isinstance(rows, slice) else rows
        return replace(
            self,
            values=self.values[rows],
            texts=None if self.texts is None else self.texts[rows],
            sparse=None if self.sparse is None else self.sparse[rows],
            positions=at if self.positions is None else self.positions[rows],
        )

    def original(self) -> Any:
        """These rows as the user gave them, in the user's own kind of frame or array."""
        return self.source if self.positions is None else take_rows(self.source, self.positions)


def once_a_table(work: Callable[[Table], Result]) -> Callable[[Table], Result]:
    """Remember what `work` gives for each table, for as long as that table lives."""
    done: WeakKeyDictionary[Table, Result] = WeakKeyDictionary()

    def remembered(table: Table) -> Result:
        if table not in done:
            done[table] = work(table)
        return done[table]

    return remembered
