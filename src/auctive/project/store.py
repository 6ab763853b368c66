"""The project file: its tables, its transactions, and what to say when it fails.

It uses SQLite's rollback journal rather than a write-ahead log, so that every acknowledged label
is in the one file that people copy, and so that it needs no shared memory.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any

from auctive.errors import AuctiveError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"AUCT")
SECONDS_TO_WAIT = 120

TABLES = (
    "settings (id INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    "blocks (first_row INTEGER PRIMARY KEY, n_rows INTEGER NOT NULL, parquet BLOB NOT NULL)",
    "batches (id INTEGER PRIMARY KEY, at TEXT NOT NULL, who TEXT NOT NULL, source TEXT, key TEXT)",
    "log (id INTEGER PRIMARY KEY, batch INTEGER NOT NULL, action TEXT NOT NULL,"
    " row INTEGER NOT NULL, label TEXT, note TEXT, undoes INTEGER)",
    "draws (id INTEGER PRIMARY KEY, json TEXT NOT NULL)",
    "reservations (id INTEGER PRIMARY KEY, row INTEGER NOT NULL UNIQUE, who TEXT NOT NULL,"
    " until REAL NOT NULL)",
    "estimates (labelled INTEGER PRIMARY KEY, at TEXT NOT NULL, auc REAL, low REAL, high REAL,"
    " level REAL)",
    "cache (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, value BLOB NOT NULL)",
)

_TROUBLES = {
    "FULL": "cannot be written, because the disk is full. Free some space and try again",
    "IOERR": "cannot be read or written. The disk may be full or gone: check it and try again",
    "READONLY": "is read-only, or its folder is, or it has been moved. Open it where you can write",
    "CANTOPEN": "cannot be opened. Check that you may write to it and to its folder",
    "BUSY": "is locked by another program. Try again when that has finished",
    "NOTADB": "is not an auctive project. Make one with `auctive init DATA -o PROJECT`",
}


class StoreError(AuctiveError):
    """The project file could not be read or written. The same call may work later."""


class Store:
    """One connection to a project file, which threads share under `lock`."""

    def __init__(self, path: Path, *, shown_as: Path | None = None) -> None:
        self.path, self.lock = shown_as or path, RLock()
        if not path.is_file():
            raise AuctiveError(
                f"There is no project at {path}. Make one with `auctive init DATA -o PROJECT`."
            )
        with self._explained():
            self._db = sqlite3.connect(
                f"{path.resolve().as_uri()}?mode=rw",
                uri=True,
                timeout=SECONDS_TO_WAIT,
                isolation_level=None,
                check_same_thread=False,
            )
            # EXTRA also flushes the folder, without which a power cut can revive the journal.
            for pragma in ("trusted_schema=OFF", "synchronous=EXTRA", "fullfsync=ON"):
                self._db.execute(f"PRAGMA {pragma}")

    def lay_out(self) -> None:
        """Make the tables in an empty file."""
        with self.writing() as db:
            db.execute(f"PRAGMA application_id={APPLICATION_ID}")
            db.execute(f"PRAGMA user_version={FORMAT}")
            for table in TABLES:
                db.execute(f"CREATE TABLE {table}")

    def check(self) -> None:
        """Refuse a file that this version cannot safely use."""
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise AuctiveError(f"{self.path} {_TROUBLES['NOTADB']}.")
        if (found := self.value("PRAGMA user_version")) > FORMAT:
            raise AuctiveError(
                f"{self.path} was made by a newer auctive: it has format {found}, and this version "
                f"reads up to {FORMAT}. Upgrade auctive to open it."
            )
        # A view or a trigger is a program, and could rewrite the labels as they are stored.
        if self.value("SELECT count(*) FROM sqlite_master WHERE type IN ('view', 'trigger')"):
            raise self.damaged("it holds views or triggers, which auctive never makes")

    def damaged(self, reason: object) -> AuctiveError:
        return AuctiveError(f"{self.path} is damaged ({reason}). Restore it from a copy.")

    def read(self, query: str, *values: Any) -> list[Any]:
        with self.lock, self._explained():
            return self._db.execute(query, values).fetchall()

    def value(self, query: str, *values: Any) -> Any:
        """The first cell of the answer, or None where there is none."""
        found = self.read(query, *values)
        return found[0][0] if found else None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, on disk by the time it ends. Inside another, it is part of that one."""
        with self.lock, self._explained(" Nothing was recorded, and earlier labels are safe."):
            if self._db.in_transaction:
                yield self._db
                return
            self._db.execute("BEGIN IMMEDIATE")
            try:
                yield self._db
                self._db.commit()
            finally:
                self._db.rollback()

    def cached(self, name: str, stamp: str) -> bytes | None:
        """Derived data, if it was kept under this stamp. Any of it may be deleted at any time."""
        return self.value("SELECT value FROM cache WHERE name = ? AND stamp = ?", name, stamp)

    def keep(self, name: str, stamp: str, value: bytes) -> None:
        """Keep derived data if there is room. `stamp` must change with what it came from."""
        with suppress(StoreError), self.writing() as db:
            db.execute("REPLACE INTO cache VALUES (?, ?, ?)", (name, stamp, value))

    def close(self) -> None:
        with self.lock:
            self._db.close()

    @contextmanager
    def _explained(self, outcome: str = "") -> Iterator[None]:
        try:
            yield
        except UnicodeEncodeError:
            raise AuctiveError(
                f"That text has a broken character. Type it again.{outcome}"
            ) from None
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorname", "SQLITE_").split("_")[1]
            if code not in _TROUBLES:
                raise self.damaged(error) from None
            raise StoreError(f"{self.path} {_TROUBLES[code]}.{outcome}") from None
