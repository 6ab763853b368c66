"""More rows for a project."""

from dataclasses import dataclass

import polars as pl

from auctive.project.columns import Typed
from auctive.project.ledger import Ledger
from auctive.project.recording import Told
from auctive.project.rows import Rows


@dataclass(frozen=True)
class Added:
    """What `add` did."""

    rows: range
    known: int
    told: Told


def add(
    ledger: Ledger,
    rows: Rows,
    typed: Typed,
    frame: pl.DataFrame,
    label: str | None,
    who: str,
    source: str | None,
) -> Added:
    raise NotImplementedError
