"""Labelled data for simulations."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from auctive.arrays import Ints
from auctive.data.copies import fingerprints
from auctive.data.files import read_table
from auctive.data.labels import BLANK, Classes, label_key
from auctive.data.reading import as_table
from auctive.data.table import Table
from auctive.errors import AuctiveError, unknown

MOST_CLASSES = 50


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows whose labels are all known, and which a simulation hides."""

    name: str
    table: Table
    labels: Ints
    """Class codes. With two classes, 1 is the positive one."""
    classes: tuple[Any, ...]

    @classmethod
    def of(cls, name: str, X: Any, y: Any, positive: Any = None) -> "Dataset":
        """Rows without a label are dropped. `positive` sets one class against all the others."""
        table, y = as_table(X), list(y)
        if len(y) != len(table):
            raise AuctiveError(f"{name} has {len(table)} rows but {len(y)} labels. Give one each.")
        classes, codes = _coded(name, y, positive)
        known = np.flatnonzero(codes != BLANK)
        return cls(
            name, table if len(known) == len(y) else table.take(known), codes[known], classes
        )

    @classmethod
    def read(cls, path: str | Path, label: str | None = None, positive: Any = None) -> "Dataset":
        """A file's rows. Unless it is named, the label is the column called that, or the last."""
        frame = read_table(path)
        if label is None:
            called = [c for c in frame.columns if c.casefold() in ("label", "class", "target")]
            label = called[0] if called else frame.columns[-1]
        if label not in frame.columns:
            raise unknown("column", label, frame.columns)
        name = Path(Path(path).name.removesuffix(".gz")).stem
        return cls.of(name, frame.drop(label), frame[label], positive)

    @cached_property
    def digest(self) -> str:
        """Changes whenever a cell or a label does."""
        return joblib.hash((fingerprints(self.table), self.table.schema.arity, self.labels))


def _coded(name: str, y: list[Any], positive: Any) -> tuple[tuple[Any, ...], Ints]:
    spelt = {label_key(label): label for label in dict.fromkeys(y)}
    spelt.pop(None, None)
    if not 2 <= len(spelt) <= MOST_CLASSES:
        raise AuctiveError(
            f"The labels of {name} have {len(spelt)} different values, and a simulation needs from "
            f"2 to {MOST_CLASSES}. Check that the right column is named as the label."
        )
    if positive is not None and label_key(positive) not in spelt:
        raise unknown("class", positive, spelt.values())
    if len(spelt) == 2:
        classes, codes = Classes.of(positive).encode(y)
        return classes.names, codes
    classes, codes = Classes.of(classes=sorted(spelt.values(), key=str)).encode(y)
    if positive is None:
        return classes.names, codes
    ranked_first = codes == classes.encode([positive])[1]
    return ("other", positive), np.where(codes == BLANK, BLANK, ranked_first)
