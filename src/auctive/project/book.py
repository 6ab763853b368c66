"""A project's rows and labels: the part of `Project` that never waits for a model."""

from pathlib import Path
from typing import Any, Self

import polars as pl

from auctive.project import (
    recording,
    reservations,
)
from auctive.project.ledger import Entry, Ledger
from auctive.project.recording import Told, person, positions
from auctive.project.rows import Rows, search
from auctive.project.settings import Settings
from auctive.project.store import Store


class Book:
    """An open project file, to look rows up in and to record answers in."""

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.store = Store(self.path)
        self._ledger, self._rows = Ledger(self.store), Rows(self.store)
        try:
            self.store.check()
            len(self)
        except BaseException:
            self.close()
            raise

    def __len__(self) -> int:
        with self._ledger.current() as ledger:
            return ledger.n_rows

    @property
    def settings(self) -> Settings:
        with self._ledger.current() as ledger:
            return ledger.settings

    @property
    def classes(self) -> list[str]:
        """The labels to choose from. Of two, the positive comes first."""
        with self._ledger.current() as ledger:
            return ledger.choices

    @property
    def labels(self) -> dict[int, str]:
        """The label that counts for each labelled row, which is its latest."""
        with self._ledger.current() as ledger:
            return dict(ledger.labels)

    @property
    def skipped(self) -> list[int]:
        """The rows that were skipped and have no label. `ask` leaves them out."""
        with self._ledger.current() as ledger:
            return sorted(ledger.skipped)

    def rows(self, rows: Any = None) -> pl.DataFrame:
        """The user's columns, as they came, for these positions or for every row."""
        frame = self._rows.frame()
        return frame if rows is None else frame[positions(rows, len(frame)), :]

    def search(self, text: str, limit: int = 50) -> list[int]:
        """The first rows that hold every word of `text`, in any column and any case."""
        return search(self._rows.frame(), text, limit)

    def history(
        self, *, who: str | None = None, row: int | None = None, standing: bool = False
    ) -> list[Entry]:
        """The log, oldest first. With `standing`, without the undos and what they took back."""
        with self._ledger.current() as ledger:
            return [
                entry
                for entry in ledger.entries
                if who in (None, entry.who) and row in (None, entry.row)
                if not standing or (entry.undoes is None and entry.id not in ledger.undone)
            ]

    def reserved(self, who: str | None = None) -> list[int]:
        """The rows that `who` still holds, in the order that they were handed out."""
        name = person(who)
        return [row for row, holder in reservations.held(self.store).items() if holder == name]

    def reserve(
        self,
        rows: Any,
        *,
        who: str | None = None,
        hours: float = reservations.HOURS,
        most: int | None = None,
    ) -> list[int]:
        """Reserve or renew up to `most` of these rows. It gives those that nobody else held."""
        with self._ledger.writing() as db:
            held, name = reservations.held(self.store), person(who)
            free = [r for r in positions(rows, self._ledger.n_rows) if held.get(r, name) == name]
            reservations.reserve(db, free[:most], name, hours)
        return free[:most]

    def release(self, rows: Any = None, *, who: str | None = None) -> int:
        """Hand back these of a person's rows, or all of them. It gives how many there were."""
        rows = None if rows is None else positions(rows, len(self))
        with self.store.writing() as db:
            return reservations.release(db, rows, person(who))

    def label(
        self,
        row: int,
        label: Any,
        *,
        who: str | None = None,
        note: str | None = None,
        key: str | None = None,
    ) -> Told:
        """Label any one row. A call whose `key` has been seen before records nothing."""
        return recording.one(self._ledger, row, label, person(who), note, key)

    def skip(
        self, row: int, *, who: str | None = None, note: str | None = None, key: str | None = None
    ) -> Told:
        """Set a row aside, as `label` would label it. Any label that it has stays."""
        return recording.one(self._ledger, row, recording.SKIP, person(who), note, key)

    def undo(
        self, *, who: str | None = None, row: int | None = None, key: str | None = None
    ) -> list[Entry]:
        """Take back a person's latest call that recorded anything, or their last word on `row`.

        It gives the entries taken back, which stay in the log. Earlier labels count again.
        """
        return recording.undo(self._ledger, person(who), row, key)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
