"""Rows that are with somebody, for a time."""

import time
from collections.abc import Iterable
from sqlite3 import Connection

from auctive.errors import AuctiveError
from auctive.project.store import Store

HOURS = 72.0
"""Long enough for a to-do file to wait out a weekend."""


def held(store: Store) -> dict[int, str]:
    """Who has each reserved row, in the order of handing out."""
    query = "SELECT row, who FROM reservations WHERE until > ? ORDER BY id"
    return dict(store.read(query, time.time()))


def reserve(db: Connection, rows: Iterable[int], who: str, hours: float) -> None:
    if not hours > 0:
        raise AuctiveError(f"Rows are reserved for more than 0 hours, not {hours}.")
    db.execute("DELETE FROM reservations WHERE until <= ?", (time.time(),))
    db.executemany(
        "INSERT INTO reservations (row, who, until) VALUES (?, ?, ?)"
        " ON CONFLICT (row) DO UPDATE SET who = excluded.who, until = excluded.until",
        [(row, who, time.time() + 3600 * hours) for row in rows],
    )


def release(db: Connection, rows: Iterable[int] | None, who: str) -> int:
    if rows is None:
        return db.execute("DELETE FROM reservations WHERE who = ?", (who,)).rowcount
    pairs = [(row, who) for row in rows]
    return db.executemany("DELETE FROM reservations WHERE row = ? AND who = ?", pairs).rowcount
