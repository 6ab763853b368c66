"""Adding to the log. A function that takes `db` runs inside `Ledger.writing`."""

from collections.abc import Sequence
from dataclasses import dataclass
from getpass import getuser
from numbers import Integral
from sqlite3 import Connection
from typing import Any, NamedTuple

from auctive.data.labels import BLANK, MISSING, SKIPS, label_key
from auctive.errors import AuctiveError
from auctive.project.ledger import Entry, Ledger, now
from auctive.project.words import NOTHING, listed

SKIP = object()
"""Stands for a skip even where a class is called "skip"."""
LONGEST_NAME = 200
LONGEST_NOTE = 100_000
FOUNDING, ADDING = "init", "add"
"""The keys of labels that came with the data. `undo` leaves the first alone."""


class Answer(NamedTuple):
    """What a person said of a row. With no label, it is a skip."""

    row: int
    label: str | None
    note: str | None = None


@dataclass(frozen=True)
class Told:
    """What a call did, in rows."""

    labelled: int = 0
    skipped: int = 0
    changed: int = 0
    """Those among `labelled` that had another label before."""
    blank: int = 0
    repeated: int = 0
    """Not recorded again, since they had been told already."""
    overruled: int = 0
    """Those among `repeated` that have had another label since, which still counts."""


def person(who: str | None) -> str:
    """The name to record: the one given, or else the user's login."""
    if who is None:
        try:
            return getuser()
        except (OSError, KeyError):
            return "unknown"
    if not 0 < len(name := str(who).strip()) <= LONGEST_NAME or not name.isprintable():
        raise AuctiveError(f"A name needs 1 to {LONGEST_NAME} printable characters.")
    return name


def positions(rows: Any, n_rows: int) -> list[int]:
    listed = list(rows) if hasattr(rows, "__iter__") else [rows]
    for row in listed:
        if isinstance(row, bool) or not isinstance(row, Integral) or not 0 <= int(row) < n_rows:
            raise AuctiveError(f"There is no row {row!r}. Rows are numbered 0 to {n_rows - 1}.")
    return [int(row) for row in listed]


def understood(
    ledger: Ledger, rows: Sequence[int], labels: Sequence[Any], notes: Sequence[Any] | None = None
) -> list[Answer]:
    """Labels as typed, under their classes' names and without the blanks."""
    if len(rows) != len(labels):
        raise AuctiveError(f"There are {len(rows)} rows but {len(labels)} labels. Give one each.")
    classes, answers = ledger.classes, []
    special = dict.fromkeys(SKIPS, None) | dict.fromkeys(MISSING, BLANK)
    special = {word: special[word] for word in special.keys() - map(label_key, classes.names)}
    meant: dict[str, int | None] = {}
    for row, label, note in zip(rows, labels, notes or [None] * len(rows), strict=True):
        text = "" if label is None else str(label).strip()
        if text not in meant and (key := label_key(text) or "") in special:
            meant[text] = special[key]
        elif text not in meant:
            try:
                classes, codes = classes.encode([text])
            except AuctiveError:
                named = classes.names if classes.listed else classes.names[::-1]
                choices = [repr(name) for name in (ledger.choices if None in named else named)]
                advice = (
                    "" if classes.listed else ", or name the classes with --classes and --positive"
                )
                raise AuctiveError(
                    f"Row {row} has the label {text[:LONGEST_NAME]!r}. The choices are "
                    f"{listed([*choices, repr('skip')], most=40)}. Correct it{advice}. {NOTHING}"
                ) from None
            meant[text] = int(codes[0])
        if (code := meant[text]) != BLANK:
            answers.append(Answer(row, None if code is None else classes.names[code], note))
    return answers


def record(
    ledger: Ledger,
    db: Connection,
    answers: Sequence[Answer],
    who: str,
    *,
    source: str | None = None,
    key: str | None = None,
) -> Told:
    lines = [("skip" if a.label is None else "label", *a, None) for a in answers]
    if any(len(answer.note or "") > LONGEST_NOTE for answer in answers):
        raise AuctiveError(f"A note may have up to {LONGEST_NOTE:,} characters. Shorten it.")
    _append(db, lines, who, source, key)
    db.executemany("DELETE FROM reservations WHERE row = ?", [(a.row,) for a in answers])
    labelled = [answer for answer in answers if answer.label is not None]
    changed = sum(ledger.labels.get(a.row, a.label) != a.label for a in labelled)
    return Told(len(labelled), len(answers) - len(labelled), changed)


def one(ledger: Ledger, row: int, label: Any, who: str, note: str | None, key: str | None) -> Told:
    with ledger.writing() as db:
        rows = positions([row], ledger.n_rows)
        answers = [Answer(rows[0], None, note or None)]
        if label is not SKIP:
            answers = understood(ledger, rows, [label], [note or None])
        if not answers:
            raise AuctiveError(f"The label is blank. Choose from: {', '.join(ledger.choices)}.")
        key = key and f"call:{key}"
        if before := ledger.keyed.get(key or ""):
            if (before[0].row, before[0].label) != answers[0][:2]:
                raise AuctiveError("That key was used for another answer. Give each its own key.")
            return Told(repeated=1)
        return record(ledger, db, answers, who, key=key)


def undo(ledger: Ledger, who: str, row: int | None, key: str | None) -> list[Entry]:
    with ledger.writing() as db:
        key = key and f"undo:{key}"
        if before := ledger.keyed.get(key or ""):
            undone = {entry.undoes for entry in before}
            return [entry for entry in ledger.entries if entry.id in undone]
        entries = _last_said(ledger, who, row)
        _append(db, [("undo", e.row, None, None, e.id) for e in entries], who, None, key)
        return entries


def _last_said(ledger: Ledger, who: str, row: int | None) -> list[Entry]:
    """What an undo would take back: a person's latest batch, or their latest word on one row."""
    if row is not None:
        return [entry for entry in ledger.standing.get(row, []) if entry.who == who][-1:]
    found: list[Entry] = []
    for entry in reversed(ledger.entries):
        if entry.key == FOUNDING or (found and entry.batch != found[0].batch):
            break
        if entry.who == who and entry.undoes is None and entry.id not in ledger.undone:
            found.append(entry)
    return found[::-1]


def _append(
    db: Connection, lines: Sequence[tuple[Any, ...]], who: str, source: str | None, key: str | None
) -> None:
    if not lines:
        return
    batch = db.execute(
        "INSERT INTO batches (at, who, source, key) VALUES (?, ?, ?, ?)", (now(), who, source, key)
    ).lastrowid
    db.executemany(
        "INSERT INTO log (batch, action, row, label, note, undoes) VALUES (?, ?, ?, ?, ?, ?)",
        ((batch, *line) for line in lines),
    )
