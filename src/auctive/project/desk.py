"""Labelling one row at a time: each person has a short queue, which the model refills unseen.

A queue is first in, first out, and no row in it is swapped for a fresher one: the audit and the
stopping rule count on rows being read in the order that they were drawn.
"""

import logging
import time
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil
from statistics import median
from threading import Condition, Thread
from typing import Self

from auctive.errors import AuctiveError
from auctive.project.ledger import Entry
from auctive.project.project import Project
from auctive.project.recording import Told, person
from auctive.project.reports import Reports
from auctive.project.store import StoreError

FEWEST, AT_FIRST, MOST = 3, 5, 25
"""Rows in a queue, counting the one on show."""
HOURS = 0.25
"""How long a queue is kept for somebody who has gone."""
SECONDS_TO_CLOSE = 10


@dataclass(eq=False)
class Seat:
    """One browser or terminal."""

    holder: str
    """The name on its reservations, which keeps them apart from the person's to-do files."""
    chosen_after: dict[int, int] = field(default_factory=dict)
    undone: list[int] = field(default_factory=list)
    gaps: deque[float] = field(default_factory=lambda: deque(maxlen=5))
    refills: deque[float] = field(default_factory=lambda: deque(maxlen=8))
    answered: float | None = None
    renewed: float = float("-inf")
    due: float | None = None
    """Since when it has needed a refill."""
    filling: bool = False
    error: Exception | None = None

    @property
    def length(self) -> int:
        """Enough rows to last this person through a refill that takes twice as long as usual."""
        if len(self.refills) < 3 or not self.gaps:
            return AT_FIRST
        # The slowest of all may be a start-up, which will not come again.
        usual = sorted(self.refills)[-2]
        return min(MOST, max(FEWEST, 2 + ceil(2 * usual / max(median(self.gaps), 0.01))))


@dataclass(frozen=True)
class Queue:
    rows: dict[int, int | None]
    """In order, each with the number of labels that the model had when it chose the row."""
    done: bool
    """Whether it is empty because no row is free."""


class Desk:
    """Serves any number of people from one project. Only `queue` can wait for the model."""

    def __init__(self, project: Project) -> None:
        self.project, self.reports = project, Reports(project)
        self._seats: dict[str, Seat] = {}
        self._changed, self._closed = Condition(), False
        self._worker = Thread(target=self._work, name="refill", daemon=True)
        self._worker.start()

    def queue(self, seat: str, have: Collection[int] = (), wait: float = 0) -> Queue:
        """A seat's rows. It waits up to `wait` seconds if one that is not in `have` is coming."""
        mine, deadline = self._seat(seat), time.monotonic() + wait
        if time.monotonic() - mine.renewed > 3600 * HOURS / 3:
            self.project.reserve(self._rows(mine), who=mine.holder, hours=HOURS)
            mine.renewed = time.monotonic()
        with self._changed:
            if len(self._rows(mine)) < mine.length:
                self._call_for(mine)
            while True:
                rows, coming = self._rows(mine), mine.filling or mine.due is not None
                left = deadline - time.monotonic()
                if self._closed or left <= 0 or not coming or set(rows) - set(have):
                    break
                self._changed.wait(left)
            if mine.error and not rows:
                raise mine.error
            chosen = {row: mine.chosen_after.get(row) for row in rows}
        return Queue(chosen, done=not rows and not coming)

    def answer(
        self,
        seat: str,
        row: int,
        label: str | None,
        *,
        who: str | None = None,
        note: str | None = None,
        key: str | None = None,
    ) -> Told:
        """Record a label, or a skip for None. It is on disk when this returns."""
        if label is None:
            told = self.project.skip(row, who=who, note=note, key=key)
        else:
            told = self.project.label(row, label, who=who, note=note, key=key)
        with self._changed:
            # A tool that only sends labels has no seat, and is handed no rows.
            if mine := self._seats.get(seat):
                now = time.monotonic()
                mine.gaps.extend([] if mine.answered is None else [now - mine.answered])
                mine.answered = now
                self._call_for(mine)
        self.reports.keep_up()
        return told

    def undo(
        self, seat: str, row: int | None = None, *, who: str | None = None, key: str | None = None
    ) -> list[Entry]:
        """As `Project.undo`. One row that is left without an answer goes first in the queue."""
        undone = self.project.undo(who=who, row=row, key=key)
        if len(undone) == 1 and not self.project.history(row=undone[0].row, standing=True):
            mine = self._seat(seat)
            self.project.reserve([undone[0].row], who=mine.holder, hours=HOURS)
            mine.undone = [undone[0].row, *mine.undone[:MOST]]
        return undone

    def close(self) -> None:
        """Stop choosing rows, and hand back those that nobody got to."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._worker.join(SECONDS_TO_CLOSE)
        self.reports.close(SECONDS_TO_CLOSE)
        for seat in self._seats.values():
            with suppress(StoreError):
                self.project.release(who=seat.holder)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _seat(self, name: str) -> Seat:
        with self._changed:
            return self._seats.setdefault(name, Seat(f"desk {person(name)[:190]}"))

    def _rows(self, seat: Seat) -> list[int]:
        held = self.project.reserved(seat.holder)
        return list(dict.fromkeys([*(row for row in seat.undone if row in held), *held]))

    def _call_for(self, seat: Seat) -> None:
        if seat.due is None:
            seat.due = time.monotonic()
            self._changed.notify_all()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._waiting())
                if self._closed:
                    return
                since, seat = min(self._waiting(), key=lambda waiting: waiting[0])
                seat.due, seat.filling = None, True
            error = None
            try:
                self._refill(seat, since)
            except Exception as failure:
                # Kept for whoever runs out of rows, so that they do not wait for ever.
                error = failure
                if not isinstance(failure, AuctiveError) and not self._closed:
                    logging.getLogger(__name__).exception("Rows could not be chosen.")
            with self._changed:
                seat.filling, seat.error = False, error
                self._changed.notify_all()

    def _waiting(self) -> list[tuple[float, Seat]]:
        return [(seat.due, seat) for seat in self._seats.values() if seat.due is not None]

    def _refill(self, seat: Seat, since: float) -> None:
        if (short := seat.length - len(self._rows(seat))) <= 0:
            return
        known = self.project.labels
        rows = self.project.ask(short, who=seat.holder, hours=HOURS)
        with self._changed:
            seat.chosen_after |= dict.fromkeys(rows, len(known))
            # Until there are two classes nothing is fitted, so the time says nothing of later ones.
            if rows and len(set(known.values())) > 1:
                seat.refills.append(time.monotonic() - since)
