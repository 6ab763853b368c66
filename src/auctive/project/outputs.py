"""The tables that a project gives back without a model: the labelled data and the log."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
import polars as pl

from auctive.arrays import Ints
from auctive.data.labels import label_key
from auctive.errors import unknown
from auctive.project.ledger import Entry, Ledger
from auctive.project.rows import Rows
from auctive.project.words import LABEL, NOTE, ROW

STATES = ("labelled", "unlabelled", "skipped")


def class_place(name: str, choices: Sequence[str], others: Sequence[str] = ()) -> int:
    for spell in (str, label_key):
        if spell(name) in (known := [spell(choice) for choice in choices]):
            return known.index(spell(name))
    raise unknown("class or group" if others else "class", name, [*others, *choices])


def export(ledger: Ledger, data: Rows, only: str | None, history: bool) -> pl.DataFrame:
    with ledger.current():
        labels, n_rows, id = dict(ledger.labels), ledger.n_rows, ledger.settings.id
        rows = kept_rows(n_rows, only, labels, ledger.skipped, ledger.choices)
        entries, undone = list(ledger.entries), set(ledger.undone)
    frame = data.frame().head(n_rows)
    if history:
        log = _log(entries, undone).filter(pl.col(ROW).is_in(pl.Series(rows).implode()))
        return log if id is None or id in log.columns else log.hstack([frame[id][log[ROW]]])
    notes = {entry.row: entry.note for entry in entries if entry.note and entry.id not in undone}
    added = [
        sparse_column(LABEL, labels, n_rows),
        *([sparse_column(NOTE, notes, n_rows)] if notes else []),
    ]
    return frame.hstack(added)[rows].hstack([pl.Series(ROW, rows)])


def _log(entries: list[Entry], undone: set[int]) -> pl.DataFrame:
    numbers = ("id", "batch", "row", "undoes")
    schema = {name: pl.Int64 if name in numbers else pl.String for name in Entry._fields}
    log = pl.DataFrame([tuple(entry) for entry in entries], schema=schema, orient="row")
    log = log.with_columns(undone=pl.col("id").is_in(list(undone)))
    shown = ("id", "at", "who", "action", "row", "label", "note", "source", "undoes", "undone")
    return log.select(shown).rename({"id": "entry", "row": ROW, "label": LABEL, "note": NOTE})


def sparse_column(name: str, cells: Mapping[int, str], n_rows: int) -> pl.Series:
    column = pl.repeat(None, n_rows, dtype=pl.String, eager=True).alias(name)
    rows = sorted(cells)
    return column.scatter(rows, [cells[row] for row in rows]) if rows else column


def kept_rows(
    n_rows: int,
    only: str | None,
    labels: Mapping[int, str],
    skipped: Collection[int],
    choices: Sequence[str],
) -> Ints:
    if only is None:
        return np.arange(n_rows)
    state = "" if only in choices else only.casefold().replace("labeled", "labelled")
    if state in STATES:
        rows = sorted(skipped if state == "skipped" else labels)
    else:
        name = choices[class_place(only, choices, STATES)]
        rows = sorted(row for row, label in labels.items() if label == name)
    found = np.array(rows, dtype=np.int64)
    return np.delete(np.arange(n_rows), found) if state == "unlabelled" else found
