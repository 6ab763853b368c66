"""What was handed out, in what order, and which rows were drawn for the audit."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from auctive.arrays import Bools, Ints
from auctive.data.labels import BLANK
from auctive.errors import AuctiveError

Draw = dict[str, Any]
"""One event, fit for JSON. Each has a `kind` (ask, audit, skip or unskip) and `rows`.

Rows that were handed out come with the size of the `pool`, the unlabelled rows `left` in it, the
`audit` rows among them and the `chances` of those, as multiples of a uniform draw's. An ask also
has its audit `share`, and whether the other rows came from the `top` of the ranking.
"""

MOST_OFFERS = 2
"""An audit row that comes back unlabelled is offered once more, lest the audit lose hard rows."""
MOST_UNSEEN = 0.1
"""An audit row stops counting once this share of the unlabelled rows has arrived after it."""


@dataclass(frozen=True, eq=False)
class Evidence:
    """The audit rows that speak for the unlabelled ones."""

    rows: Ints
    """Those with a label."""
    changed: Bools
    """Whether the label of each has replaced another."""
    chosen: Ints
    """The labelled rows that the strategy picked. Rows that the user picked are not among them."""
    skipped: Ints
    """Those that the user saw and left without a label."""
    waiting: int
    """The others without a label."""
    outdated: int
    """Labelled audit rows that no longer count, because rows were added."""


class Offer(NamedTuple):
    """An audit row's latest draw."""

    chance: float
    pool: int
    times: int


class Record:
    """An append-only list of draws, and what follows from it."""

    def __init__(self) -> None:
        self.draws: list[Draw] = []
        self.skipped: set[int] = set()
        self.changed: set[int] = set()
        """Rows whose label has replaced another. Telling the labels again brings this back."""
        self._offers: dict[int, Offer] = {}
        self._chosen: set[int] = set()
        self._owed = 0.0

    def append(self, draw: Draw) -> None:
        if draw["kind"] == "skip":
            self.skipped.update(draw["rows"])
        elif draw["kind"] == "unskip":
            self.skipped.difference_update(draw["rows"])
        else:
            for row, chance in zip(draw["audit"], draw["chances"], strict=True):
                times = self._offers[row].times if row in self._offers else 0
                self._offers[row] = Offer(chance, draw["pool"], times + 1)
            if draw["kind"] == "ask":
                self._chosen.update(draw["rows"])
                self._owed += draw["share"] * len(draw["rows"]) - len(draw["audit"])
        self.draws.append(draw)

    def restored(self, draws: Iterable[Draw], pool_size: int) -> "Record":
        """A record of these draws, in place of this one's."""
        record = Record()
        record.changed = self.changed
        try:
            for draw in draws:
                record.append(draw)
            fits = all(0 <= row < pool_size for draw in record.draws for row in draw["rows"])
        except (KeyError, TypeError, ValueError):
            raise AuctiveError("restore takes the list that learner.draws gave.") from None
        if not fits:
            raise AuctiveError(
                f"These draws name rows outside this pool of {pool_size:,}. "
                "Restore them to a learner with all the rows that they were made from."
            )
        return record

    def mark(self, kind: str, rows: Iterable[int]) -> None:
        """Skip or unskip rows. Doing so twice records nothing more."""
        news = [row for row in dict.fromkeys(rows) if (row in self.skipped) != (kind == "skip")]
        if news:
            self.append({"kind": kind, "rows": news})

    def audit_places(self, n: int, share: float, rng: np.random.Generator) -> Bools:
        """Which of the next `n` rows to audit: one, at a random place, in every 1 / `share`."""
        places, owed = np.zeros(n, dtype=np.bool_), self._owed
        for place, luck in enumerate(rng.random(n) if share else ()):
            places[place] = owed > -1e-9 and luck * (1 - owed) < share + 1e-9
            owed += share - places[place]
        return places

    def handed_back(self, available: Ints, pool_size: int, n: int) -> dict[int, float]:
        """Up to `n` audit rows among `available` that are due another offer, with their chances."""
        due = [r for r, o in self._offers.items() if o.times < MOST_OFFERS and o.pool == pool_size]
        found = available[available.searchsorted(due).clip(max=len(available) - 1)]
        return {row: self._offers[row].chance for row in found[found == due][:n].tolist()}

    def _passed_over(self, labels: Ints) -> set[int]:
        """The unlabelled rows that were skipped, or that lie before a label in their batch."""
        passed = {row for row in self.skipped if labels[row] == BLANK}
        for draw in self.draws:
            if draw.get("audit"):
                rows = np.array(draw["rows"])
                blank = labels[rows] == BLANK
                passed.update(rows[blank & ((~blank[::-1]).cumsum()[::-1] > 0)].tolist())
        return passed

    def evidence(self, labels: Ints) -> Evidence:
        unlabelled, passed = np.flatnonzero(labels == BLANK), self._passed_over(labels)
        rows, skipped, waiting, outdated = [], [], 0, 0
        for row, offer in self._offers.items():
            unseen = len(unlabelled) - unlabelled.searchsorted(offer.pool)
            if unseen > MOST_UNSEEN * len(unlabelled):
                outdated += int(labels[row] != BLANK)
            elif labels[row] != BLANK:
                rows.append(row)
            elif row in passed:
                skipped.append(row)
            else:
                waiting += 1
        chosen = np.array(sorted(self._chosen - self._offers.keys() - self.changed), dtype=np.int64)
        return Evidence(
            rows=np.array(rows, dtype=np.int64),
            changed=np.array([row in self.changed for row in rows], dtype=np.bool_),
            chosen=chosen[labels[chosen] != BLANK],
            skipped=np.array(skipped, dtype=np.int64),
            waiting=waiting,
            outdated=outdated,
        )
