"""To-do files: rows on their way out, and labels on their way back to the right rows."""

from base64 import b32encode
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

import polars as pl

from auctive.data import files
from auctive.data.files.contents import suffix_of
from auctive.data.files.writing import WRITTEN
from auctive.data.labels import SKIPS, label_key
from auctive.errors import AuctiveError
from auctive.phrases import counted
from auctive.project import recording
from auctive.project.ledger import Ledger
from auctive.project.matching import plain
from auctive.project.recording import Answer, Told
from auctive.project.rows import as_text
from auctive.project.settings import Settings
from auctive.project.words import CHECK, LABEL, NOTE, NOTHING, ROW

SQLITE = b"SQLite format 3\0"
LARGEST_TODO = 5_000_000
"""In bytes. Nobody fills in a larger file by hand, so it is not read before it is replaced."""
MOST_BLANKS_CHECKED = 20_000


def check_code(settings: Settings, row: int) -> str:
    """Ties a row's number to its project. It starts with letters that no spreadsheet converts."""
    digest = blake2b(f"{settings.identity} {row}".encode(), digest_size=5).digest()
    return "kx" + b32encode(digest).decode().lower()


def sheet(frame: pl.DataFrame, rows: list[int], settings: Settings) -> pl.DataFrame:
    empty = [None] * len(rows)
    return pl.DataFrame(
        [
            pl.Series(LABEL, empty, dtype=pl.String),
            *frame.drop(settings.label or []),
            pl.Series(NOTE, empty, dtype=pl.String),
            pl.Series(ROW, rows, dtype=pl.Int64),
            pl.Series(CHECK, [check_code(settings, row) for row in rows], dtype=pl.String),
        ]
    )


def tell(
    ledger: Ledger,
    data: pl.DataFrame,
    told: pl.DataFrame,
    who: str,
    source: str | None,
    again: bool,
) -> Told:
    with ledger.current():
        settings = ledger.settings
    name, told = source or "The table", _own_names_tidied(told)
    if LABEL not in told.columns:
        raise AuctiveError(
            f"{name} has no column {LABEL}. Fill in a file from `auctive ask`, or bring in labels "
            "from another column with `auctive add --label COLUMN`."
        )
    filled = _texts(told, LABEL).is_not_null()
    # Rows left blank help to show a sort that went wrong, but a large export has too many.
    numbered = _texts(told, ROW).str.contains(r"^[0-9]").fill_null(False)
    checked = told.filter(filled | (numbered & (len(told) <= MOST_BLANKS_CHECKED)))
    rows = _rows(checked, data, settings, name)
    with ledger.writing() as db:
        labels, notes = (_texts(checked, column).to_list() for column in (LABEL, NOTE))
        answers = one_each(recording.understood(ledger, rows, labels, notes), name)
        key = "file:" + blake2b(repr(sorted(answers)).encode(), digest_size=16).hexdigest()
        before = ledger.keyed.get(key, [])
        known = bool(before) and not any(entry.id in ledger.undone for entry in before)
        old = set() if again else {a for a in answers if known or said(ledger, a, who, source)}
        fresh = [answer for answer in answers if answer not in old]
        done = recording.record(ledger, db, fresh, who, source=source, key=key)
        overruled = sum(a.label not in (None, ledger.labels.get(a.row)) for a in old)
    return replace(done, blank=int((~filled).sum()), repeated=len(old), overruled=overruled)


def check_output(ledger: Ledger, path: Path, inputs: Iterable[Path | None]) -> None:
    # Tried on no rows, so that a wrong name is known before the work rather than after it.
    if suffix_of(path) not in WRITTEN:
        files.table_bytes(pl.DataFrame(), path.name)
    if not path.parent.is_dir():
        raise AuctiveError(f"There is no folder {path.parent} to write {path.name} in.")
    if not path.is_file():
        return
    with path.open("rb") as file:
        precious = file.read(len(SQLITE)) == SQLITE
    if precious or any(given and given.exists() and path.samefile(given) for given in inputs):
        what = "a project or another database" if precious else "the file being read"
        raise AuctiveError(f"{path} is {what}, and was left as it is. Choose another name.")
    with ledger.current():
        source = ledger.settings.source
    if path.name == source:
        raise AuctiveError(
            f"The project was made from {source}, so {path} was left as it is. Choose another name."
        )
    if path.stat().st_size > LARGEST_TODO:
        return
    try:
        old = _own_names_tidied(files.read_table(path))
    except AuctiveError:
        return
    codes, labels = (_texts(old, name) for name in (CHECK, LABEL))
    if codes.is_null().all():
        return
    with ledger.current():
        told = {
            (check_code(ledger.settings, entry.row), label_key(entry.label))
            for entry in ledger.entries
            if entry.label
        }
    typed = {(code, label_key(label)) for code, label in zip(codes, labels, strict=True)}
    if untold := sum(key not in (None, *SKIPS) for _, key in typed - told):
        raise AuctiveError(
            f"{path} holds {counted(untold, 'label')} that this project has not been told, and was "
            "left as it is. Record them with `auctive tell`, or choose another name."
        )


def said(ledger: Ledger, answer: Answer, who: str, source: str | None) -> bool:
    """Whether an answer is old news: as in a file that is told again once more is filled in."""
    standing = ledger.standing.get(answer.row, [])
    from_file = [entry for entry in standing if entry.source == source and entry.who == who]
    latest = [entry for entry in standing[-1:] if entry.who == who]
    return any(
        entry.label == answer.label and answer.note in (None, entry.note)
        for entry in from_file[-1:] + latest
    )


def one_each(answers: list[Answer], name: str) -> list[Answer]:
    found: dict[int, Answer] = {}
    for answer in answers:
        if (first := found.setdefault(answer.row, answer)).label != answer.label:
            raise AuctiveError(
                f"{name} has row {answer.row} twice, as {first.label or 'skip'!r} and as "
                f"{answer.label or 'skip'!r}. Keep one. {NOTHING}"
            )
    return list(found.values())


def _own_names_tidied(told: pl.DataFrame) -> pl.DataFrame:
    spelt = {name: "_".join(name.casefold().split()) for name in told.columns}
    ours = {name: tidy for name, tidy in spelt.items() if tidy in (LABEL, ROW, CHECK, NOTE)}
    for name, n in Counter(ours.values()).items():
        if n > 1:
            raise AuctiveError(f"There are {n} columns named {name}. Keep one. {NOTHING}")
    return told.rename(ours)


def _texts(frame: pl.DataFrame, name: str) -> pl.Series:
    if name not in frame.columns:
        return pl.repeat(None, len(frame), dtype=pl.String, eager=True)
    return as_text(frame[name]).str.strip_chars().replace("", None)


def _rows(told: pl.DataFrame, data: pl.DataFrame, settings: Settings, name: str) -> list[int]:
    """The position of each told row, once it is sure that these are the project's own rows."""
    if ROW not in told.columns:
        raise AuctiveError(
            f"{name} has no column {ROW}, which says what row each label is for. Put it back, or "
            f"let `auctive add` recognise the rows by their cells. {NOTHING}"
        )
    cells = _texts(told, ROW)
    # A spreadsheet may have shown 1234 as 1,234 or 1234.0. Any misreading fails the checks below.
    whole = cells.str.replace(r"[.,]0{1,2}$", "").str.replace_all(r"[.,'’\s](\d{3})", "$1")
    rows = whole.cast(pl.Int64, strict=False).to_list()
    codes = _texts(told, CHECK).str.to_lowercase().to_list()
    for cell, row, code in zip(cells, rows, codes, strict=True):
        if row is None:
            raise AuctiveError(
                f"{name} has a label whose {ROW} is {cell or 'empty'!r}, not a row's number. Put "
                f"the number back; new rows go in with `auctive add`. {NOTHING}"
            )
        if not 0 <= row < len(data) or code not in (None, check_code(settings, row)):
            raise AuctiveError(
                f"{name} belongs to another project, or its {ROW} column was changed or sorted "
                f"on its own: row {row} is not this project's. {NOTHING}"
            )
    shared = [column for column in data.columns if column in told.columns]
    _compare(
        told.select(shared), data.select(shared)[rows, :], None not in codes, settings.id, name
    )
    return rows


def _compare(
    told: pl.DataFrame, ours: pl.DataFrame, vouched_for: bool, id: str | None, name: str
) -> None:
    """Refuse cells that are not those of the rows named, allowing for what spreadsheets respell."""
    differ = []
    for column in (c for c in ours.columns if not told[c].equals(ours[c])):
        theirs, own = plain(told[column]), plain(ours[column])
        if theirs.equals(own):
            continue
        if theirs.sort().equals(own.sort()):
            raise AuctiveError(
                f"In {name}, the column {own.name!r} no longer lines up with {ROW}, as happens "
                f"when only some columns are sorted. Undo that sort. {NOTHING}"
            )
        differ.append(own.name)
    if not vouched_for and (id in differ or 3 * len(differ) > ours.width):
        raise AuctiveError(
            f"{name} seems to belong to another project: its cells in {', '.join(differ[:3])} are "
            f"not those of this project's rows. {NOTHING}"
        )
