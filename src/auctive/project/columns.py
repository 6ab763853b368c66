"""How a project reads its columns, worked out once and kept."""

from typing import TYPE_CHECKING, Any

import polars as pl

from auctive.data.remarks import without_remarks
from auctive.errors import AuctiveError
from auctive.project.ledger import Ledger
from auctive.project.rows import Rows
from auctive.project.settings import Settings

if TYPE_CHECKING:
    from auctive.data.table import Table


def read(frame: pl.DataFrame, settings: Settings) -> "Table":
    from auctive.data.reading import as_table

    table = as_table(frame, columns=settings.kinds())
    if not table.schema.attributes and not table.schema.texts:
        raise AuctiveError("No column is left to learn from. Keep at least one that has values.")
    return table


class Typed:
    """The project's rows as a typed table, read again only when they or the kinds change."""

    def __init__(self, ledger: Ledger, rows: Rows) -> None:
        self._ledger, self._rows = ledger, rows
        self._kept: tuple[Any, Table] | None = None

    def table(self) -> "Table":
        with self._ledger.current() as ledger:
            settings = ledger.settings
        frame, kept = self._rows.frame(), self._kept
        stamp = (len(frame), settings.kinds())
        if kept is None or kept[0] != stamp:
            with without_remarks():
                kept = self._kept = (stamp, read(frame, settings))
        return kept[1]

    def is_of(self, table: "Table", n_rows: int, settings: Settings) -> bool:
        """Whether `table` is still the one for these rows and settings."""
        return self._kept == ((n_rows, settings.kinds()), table)
