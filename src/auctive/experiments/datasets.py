"""Labelled data for simulations."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import polars as pl

from auctive.arrays import Ints
from auctive.data.copies import fingerprints
from auctive.data.files import find_column, read_table
from auctive.data.frames import as_polars
from auctive.data.labels import BLANK, Classes, label_key
from auctive.data.reading import as_table
from auctive.data.remarks import remark
from auctive.data.table import Table
from auctive.errors import AuctiveError, unknown

MOST_CLASSES = 50
LABEL_NAMES = ("auctive_label", "label", "class", "target")


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows whose labels are all known, and which a simulation hides."""

    name: str
    table: Table
    labels: Ints
    """Class codes. With two classes, 1 is the positive one."""
    classes: tuple[Any, ...]
    label_column: str | None = None

    @classmethod
    def of(
        cls, name: str, X: Any, y: Any, positive: Any = None, column: str | None = None
    ) -> "Dataset":
        """Rows without a label are dropped. `positive` sets one class against all the others."""
        table, y = as_table(X), list(y)
        if not table.shape[1]:
            raise AuctiveError(f"{name} has no columns to learn from.")
        if len(y) != len(table):
            raise AuctiveError(f"{name} has {len(table)} rows but {len(y)} labels. Give one each.")
        classes, codes = _coded(f"column {column!r} of {name}" if column else name, y, positive)
        known = np.flatnonzero(codes != BLANK)
        table = table if len(known) == len(y) else table.take(known)
        return cls(name, table, codes[known], classes, column)

    @classmethod
    def read(
        cls,
        path: str | Path,
        label: str | None = None,
        positive: Any = None,
        ignore: Sequence[str] = (),
    ) -> "Dataset":
        """A file's rows. Unless it is named, the label is the column called that, or the last."""
        frame = read_table(path)
        if label is None:
            called = [c for name in LABEL_NAMES for c in frame.columns if c.casefold() == name]
            label = called[0] if called else frame.columns[-1]
        label, *ignored = (find_column(frame, name) for name in (label, *ignore))
        name = Path(Path(path).name.removesuffix(".gz")).stem
        ignored += [label, *_giveaways(frame, label)]
        features = frame[[column for column in frame.columns if column not in ignored]]
        return cls.of(name, _with_numbers(as_table(features)), frame[label], positive, label)

    def take(self, rows: Ints) -> "Dataset":
        """These rows, with no tie to the others."""
        table = self.table.take(rows)
        table = replace(table, source=table.original(), positions=None)
        return replace(self, table=table, labels=self.labels[rows])

    def require_each_class(self, least: int, purpose: str) -> None:
        counts = np.bincount(self.labels)
        if counts.min() < least:
            raise AuctiveError(
                f"{purpose} needs {least} or more rows of each class, but {self.name} has "
                f"{counts.min()} of {self.classes[counts.argmin()]!r}. Label more rows, or set "
                "one class against the rest with positive= (--positive on the command line)."
            )

    def __str__(self) -> str:
        column = f" in column {self.label_column!r}" if self.label_column else ""
        task = f"{len(self.classes)} classes{column}"
        if len(self.classes) == 2:
            task = f"{self.labels.mean():.1%} are {self.classes[1]!r}{column}, to rank first"
        left_out = [f"{name} ({why})" for name, why in self.table.schema.left_out.items()]
        listed = ", ".join(left_out[:5]) + (" and more" if len(left_out) > 5 else "")
        rows, columns = self.table.shape
        summary = f"{self.name}: {rows:,} labelled rows and {columns:,} columns; {task}."
        return f"{summary} Left out: {listed}." if left_out else summary

    @cached_property
    def digest(self) -> str:
        """Changes whenever a cell or a label does."""
        return joblib.hash((fingerprints(self.table), self.table.schema.arity, self.labels))

    @cached_property
    def source_digest(self) -> str:
        """Changes with the columns' names and kinds too, and with cells as they were written."""
        cells = None
        if self.table.sparse is None:
            frame = as_polars(self.table.original())
            cells = frame.hash_rows().to_numpy().tobytes()
        return joblib.hash(repr((self.table.schema, cells)))


def _giveaways(frame: pl.DataFrame, label: str) -> list[str]:
    """The columns that auctive's own output adds, and copies of the labels."""
    labels = frame[label]

    def copies_them(column: pl.Series) -> bool:
        same = column.dtype == labels.dtype and (column == labels).all()
        return same and column.filter(labels.is_not_null()).drop_nulls().n_unique() > 1

    others = (column for column in frame if column.name != label)
    found = [c.name for c in others if c.name.startswith("auctive_") or copies_them(c)]
    if found:
        remark(f"Left out, since they would give the labels away: {', '.join(found)}.")
    return found


def _with_numbers(table: Table) -> Table:
    """A file's cells come as text, but a pipeline, which gets the source, expects numbers."""
    frame = table.source
    numbers = [
        pl.Series(column.name, table.values[:, j], nan_to_null=True)
        for j, column in enumerate(table.schema.attributes)
        if column.kind == "number" and frame.schema[column.name] == pl.String
    ]
    for name in table.schema.left_out:
        with suppress(pl.exceptions.PolarsError):  # It does not hold numbers.
            numbers.append(frame[name].cast(pl.Float64))
    return replace(table, source=frame.with_columns(numbers))


def _coded(name: str, y: list[Any], positive: Any) -> tuple[tuple[Any, ...], Ints]:
    spelt = {label_key(label): label for label in dict.fromkeys(y)}
    spelt.pop(None, None)
    if not 2 <= len(spelt) <= MOST_CLASSES:
        raise AuctiveError(
            f"The labels in {name} have {len(spelt)} different values, and a simulation needs from "
            f"2 to {MOST_CLASSES}. Check that the right column is named as the label."
        )
    if positive is not None and label_key(positive) not in spelt:
        raise unknown("class", positive, spelt.values())
    if len(spelt) == 2:
        try:
            classes, codes = Classes.of(positive).encode(y)
        except AuctiveError as error:
            first, second = spelt.values()
            raise AuctiveError(
                f"The classes in {name} are {first!r} and {second!r}. {error}"
            ) from None
        return classes.names, codes
    classes, codes = Classes.of(classes=sorted(spelt.values(), key=str)).encode(y)
    if positive is None:
        return classes.names, codes
    ranked_first = codes == classes.encode([positive])[1]
    return ("other", positive), np.where(codes == BLANK, BLANK, ranked_first)
