"""The tables that a project gives back: the ranking, the labelled data and the log."""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from auctive.arrays import Floats, Ints
from auctive.data.labels import label_key
from auctive.errors import AuctiveError, NotEnoughLabelsError, unknown
from auctive.project.founding import LABEL
from auctive.project.learning import Learning
from auctive.project.ledger import Entry, Ledger
from auctive.project.rows import Rows
from auctive.project.todo import NOTE, ROW

if TYPE_CHECKING:
    from auctive.learner import ActiveLearner

SCORE, CLASS, WHY = "auctive_score", "auctive_class", "auctive_why"
STATES = ("labelled", "unlabelled", "skipped")


def ready(learner: "ActiveLearner") -> "ActiveLearner":
    if not learner.ready:
        raise NotEnoughLabelsError(
            "There is no ranking until two classes have a label. "
            "Get rows to label with `auctive ask` or `auctive label`."
        )
    return learner


def class_place(name: str, choices: Sequence[str], others: Sequence[str] = ()) -> int:
    for spell in (str, label_key):
        if spell(name) in (known := [spell(choice) for choice in choices]):
            return known.index(spell(name))
    raise unknown("class or group" if others else "class", name, [*others, *choices])


def by_choice(scores: Floats) -> Floats:
    """A column for each class, in the order of a project's choices: of two, the positive first."""
    return scores if scores.ndim == 2 else np.column_stack([scores, 1 - scores])


def score_columns(chances: Floats, choices: Sequence[str], by: int | None) -> list[pl.Series]:
    """With many classes and none to rank by, the score is that of the likeliest."""
    if len(choices) == 2:
        return [pl.Series(SCORE, chances[:, by or 0])]
    return [
        pl.Series(SCORE, chances.max(axis=1) if by is None else chances[:, by]),
        pl.Series(CLASS, choices).gather(chances.argmax(axis=1)),
        *(pl.Series(f"{SCORE}_{name}", chances[:, j]) for j, name in enumerate(choices)),
    ]


def rank(
    ledger: Ledger,
    learning: Learning,
    new: pl.DataFrame | None,
    only: str | None,
    by: str | None,
    top: int | None,
    explain: bool,
) -> pl.DataFrame:
    from auctive.data.reading import read_as

    if top is not None and top < 0:
        raise AuctiveError(f"Keep a number of rows from the top, 0 or more, not {top}.")
    if new is not None and only is not None:
        raise AuctiveError("New rows have no labels to choose by. Leave out --only or --data.")
    with learning.current() as learner:
        pool, choices = learning.table, learning.choices
        place = None if by is None else class_place(by, choices)
        table = pool if new is None else read_as(pool.schema, new)
        kept = _kept(len(table), only, learning.labels, learning.skipped, choices)
        chances = by_choice(ready(learner).scores(None if new is None else table))[kept]
        added = pl.DataFrame(score_columns(chances, choices, place))
        order = np.argsort(-added[SCORE].to_numpy(), kind="stable")[:top]
        rows, added = kept[order], added[order]
        if new is not None:
            return new.drop(added.columns, WHY, strict=False)[rows].hstack(added)
        labels = _column(LABEL, learning.labels, len(pool))
    return pool.source[rows].hstack([*added, labels[rows], pl.Series(ROW, rows)])


def export(ledger: Ledger, data: Rows, only: str | None, history: bool) -> pl.DataFrame:
    with ledger.current():
        labels, n_rows, id = dict(ledger.labels), ledger.n_rows, ledger.settings.id
        rows = _kept(n_rows, only, labels, ledger.skipped, ledger.choices)
        entries, undone = list(ledger.entries), set(ledger.undone)
    frame = data.frame().head(n_rows)
    if history:
        log = _log(entries, undone).filter(pl.col(ROW).is_in(pl.Series(rows).implode()))
        return log if id is None or id in log.columns else log.hstack([frame[id][log[ROW]]])
    notes = {entry.row: entry.note for entry in entries if entry.note and entry.id not in undone}
    added = [_column(LABEL, labels, n_rows), *([_column(NOTE, notes, n_rows)] if notes else [])]
    return frame.hstack(added)[rows].hstack([pl.Series(ROW, rows)])


def _log(entries: list[Entry], undone: set[int]) -> pl.DataFrame:
    numbers = ("id", "batch", "row", "undoes")
    schema = {name: pl.Int64 if name in numbers else pl.String for name in Entry._fields}
    log = pl.DataFrame([tuple(entry) for entry in entries], schema=schema, orient="row")
    log = log.with_columns(undone=pl.col("id").is_in(list(undone)))
    shown = ("id", "at", "who", "action", "row", "label", "note", "source", "undoes", "undone")
    return log.select(shown).rename({"id": "entry", "row": ROW, "label": LABEL, "note": NOTE})


def _column(name: str, cells: Mapping[int, str], n_rows: int) -> pl.Series:
    column = pl.repeat(None, n_rows, dtype=pl.String, eager=True).alias(name)
    rows = sorted(cells)
    return column.scatter(rows, [cells[row] for row in rows]) if rows else column


def _kept(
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
