"""The log of labels, skips and undos, and what it adds up to."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from sqlite3 import Connection
from typing import Literal, NamedTuple

from auctive.data.labels import Classes
from auctive.project.settings import Settings
from auctive.project.store import Store

Action = Literal["label", "skip", "undo"]


class Entry(NamedTuple):
    """One line of the log."""

    id: int
    batch: int
    """The same for entries that were recorded together."""
    action: Action
    row: int
    label: str | None
    note: str | None
    undoes: int | None
    """The entry that an undo takes back."""
    at: str
    """In UTC, as ISO 8601."""
    who: str
    source: str | None
    """The name of the file that it came from."""
    key: str | None


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Ledger:
    """A project's state, in memory. Use it inside `current` or `writing`, which update it.

    The tables only grow, so that costs no more than what has been added since.
    """

    settings: Settings

    def __init__(self, store: Store) -> None:
        self.store = store
        self.n_rows = 0
        self.entries: list[Entry] = []
        self.standing: dict[int, list[Entry]] = {}
        """For each row, its labels and skips that are not undone, oldest first."""
        self.labels: dict[int, str] = {}
        """The label that counts: the latest."""
        self.skipped: set[int] = set()
        self.undone: set[int] = set()
        self.keyed: dict[str, list[Entry]] = {}
        """The entries of the latest batch with each key."""
        self._names: Counter[str] = Counter()
        self._settings_id = 0

    @contextmanager
    def current(self) -> Iterator["Ledger"]:
        with self.store.lock:
            self._catch_up()
            yield self

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction that starts up to date. What it writes is read back once it has ended."""
        with self.store.writing() as db:
            self._catch_up()
            yield db

    @property
    def classes(self) -> Classes:
        """Named by the settings, or else by the labels, so that undoing a slip frees its name."""
        return self.settings.named_classes().encode(list(+self._names))[0]

    @property
    def choices(self) -> list[str]:
        """The labels to offer a person, the positive first."""
        classes = self.classes
        if classes.listed:
            return list(classes.names)
        negative, positive = classes.names
        positive = positive or ("1" if negative in ("0", "-1") else "yes")
        if negative is None:
            opposites = {"1": "0", "0": "1", "yes": "no", "no": "yes", "true": "false", "y": "n"}
            negative = opposites.get(positive.casefold(), f"not {positive}")
        return [positive, negative]

    def _catch_up(self) -> None:
        read, last = self.store.read, self.entries[-1].id if self.entries else 0
        # The log first: whatever it refers to was stored no later than it was.
        fresh = read(
            "SELECT log.id, batch, action, row, label, note, undoes, at, who, source, key"
            " FROM log JOIN batches ON batches.id = batch WHERE log.id > ? ORDER BY log.id",
            last,
        )
        self.n_rows = self.store.value(
            "SELECT first_row + n_rows FROM blocks ORDER BY first_row DESC LIMIT 1"
        )
        changed = read("SELECT id, json FROM settings WHERE id > ? ORDER BY id", self._settings_id)
        try:
            for self._settings_id, text in changed[-1:]:
                self.settings = Settings.from_json(text)
            if not self._settings_id or not self.n_rows:
                raise ValueError("it has no settings or no rows")
            for line in fresh:
                self._apply(Entry(*line))
            if fresh:
                self.settings.named_classes().encode(list(+self._names))
        except (TypeError, ValueError, KeyError) as error:
            raise self.store.damaged(str(error).rstrip(".")) from None

    def _apply(self, entry: Entry) -> None:
        row = entry.row
        if not 0 <= row < self.n_rows:
            raise ValueError(f"its log names row {row}")
        standing = self.standing.setdefault(row, [])
        if entry.undoes is None:
            standing.append(entry)
            if entry.label is not None:
                self._names[entry.label] += 1
        else:
            self.undone.add(entry.undoes)
            self._names.subtract(e.label for e in standing if e.id == entry.undoes and e.label)
            standing[:] = [e for e in standing if e.id != entry.undoes]
        label = next((e.label for e in reversed(standing) if e.label is not None), None)
        self.labels.pop(row, None)
        self.skipped.discard(row)
        if label is not None:
            self.labels[row] = label
        elif standing:
            self.skipped.add(row)
        if entry.key is not None:
            if not self.entries or self.entries[-1].batch != entry.batch:
                self.keyed[entry.key] = []
            self.keyed[entry.key].append(entry)
        self.entries.append(entry)

    def disagreements(self) -> dict[int, list[Entry]]:
        """The rows on which people, or files, last said different things, with what each said."""
        found = {}
        for row, standing in self.standing.items():
            if len(standing) > 1:
                last = {(e.who, e.source): e for e in standing if e.label is not None}
                if len({entry.label for entry in last.values()}) > 1:
                    found[row] = sorted(last.values())
        return found
