"""More rows for a project: which are new, and which labels they bring."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from auctive.data.files import limits
from auctive.data.names import find_column, matching_names
from auctive.data.remarks import without_remarks
from auctive.errors import AuctiveError
from auctive.project import columns, matching, recording, rows
from auctive.project.founding import carried_labels, filled_in_late, users_own
from auctive.project.ledger import Ledger
from auctive.project.recording import ADDING, FOUNDING, Answer, Told
from auctive.project.settings import Settings
from auctive.project.words import NOTHING

if TYPE_CHECKING:
    from auctive.data.table import Table


@dataclass(frozen=True)
class Added:
    """What `add` did."""

    rows: range
    """The positions of the new rows."""
    known: int
    """The rows that the project had already."""
    edited: int
    """Those among `known` that have the same id but other cells. The project keeps its own."""
    told: Told


def add(
    ledger: Ledger,
    typed: columns.Typed,
    frame: pl.DataFrame,
    label: str | None,
    recognise: bool,
    who: str,
    source: str | None,
) -> Added:
    from auctive.data.reading import read_as

    with ledger.current():
        settings = ledger.settings
    ours = typed.table()
    label = label and find_column(frame, label)
    spelt = matching_names(frame.columns, ours.source.columns)
    labels = carried_labels(frame, label or spelt.get(settings.label or ""))
    frame = users_own(frame).rename({theirs: name for name, theirs in spelt.items()})
    theirs = read_as(ours.schema, frame)
    places, edited = pl.repeat(None, len(frame), dtype=pl.Int64, eager=True), 0
    if recognise:
        places, edited = _recognised(ours, theirs, settings)
    fresh = places.is_null().arg_true().to_numpy()
    # A column that only the new rows have would tell the model when a row came, and no more.
    extra = [name for name in frame.columns if name not in spelt and len(fresh)]
    extra += [name for name, theirs in spelt.items() if theirs == label and name != settings.label]
    changed = replace(settings, columns=settings.columns | dict.fromkeys(extra, "ignored"))
    blocks, whole = [], ours
    if len(fresh):
        whole = _together(ours, theirs.take(fresh), changed)
        blocks = rows.packed(frame[fresh])
        places = places.scatter(fresh, len(ours) + np.arange(len(fresh)))
    with ledger.writing() as db:
        if (ledger.n_rows, ledger.settings) != (len(ours), settings):
            raise AuctiveError(f"Somebody changed the project meanwhile. Try again. {NOTHING}")
        given = labels.is_not_null()
        answers = recording.understood(
            ledger, places.filter(given).to_list(), labels.filter(given).to_list()
        )
        news = [answer for answer in answers if _is_news(ledger, answer)]
        rows.append(db, len(ours), blocks)
        if brought := {answer.row: answer.label for answer in news if answer.label is not None}:
            late = filled_in_late(whole, {**ledger.labels, **brought}, changed)
            changed = replace(changed, columns=changed.columns | late)
        if changed != settings:
            db.execute("INSERT INTO settings (json) VALUES (?)", (changed.to_json(),))
        told = recording.record(ledger, db, news, who, source=source, key=ADDING)
    told = replace(told, repeated=len(answers) - len(news))
    return Added(range(len(ours), len(ours) + len(fresh)), len(frame) - len(fresh), edited, told)


def _is_news(ledger: Ledger, answer: Answer) -> bool:
    """A label that came with the data before must not overrule a correction made since."""
    came = [e for e in ledger.standing.get(answer.row, []) if e.key in (FOUNDING, ADDING)]
    stands = answer.label is not None and answer.label == ledger.labels.get(answer.row)
    return not stands and not (came and came[-1].label == answer.label)


def _recognised(ours: "Table", theirs: "Table", settings: Settings) -> tuple[pl.Series, int]:
    """Each row's place in the project or null, and how many of those found have other cells."""
    shared = [c for c in ours.source.columns if c in theirs.source.columns and c != settings.label]
    if settings.id:
        find_column(theirs.source, settings.id)
    cells = [matching.comparable(table, shared) for table in (ours, theirs)]
    ids = settings.id and matching.id_keys(ours.source[settings.id], theirs.source[settings.id])
    if not ids:
        return matching.places(*(some.hash_rows() for some in cells)), 0
    if len(twice := ids[1].filter(ids[1].is_duplicated())):
        raise AuctiveError(f"The {settings.id} {twice[0]!r} is on two rows. Keep one. {NOTHING}")
    places = matching.places(*ids)
    known = [cells[0][places.drop_nulls()], cells[1].filter(places.is_not_null())]
    others = [name for name in shared if name != settings.id]
    differ = sum((known[0][c].ne_missing(known[1][c]).to_numpy() * 1 for c in others), np.zeros(1))
    if np.median(differ if differ.size else 0) > max(1, len(others) / 3):
        raise AuctiveError(
            f"Rows with a {settings.id} that the project knows have quite different cells, so the "
            f"numbering seems to have started again. To append every row, give --all. {NOTHING}"
        )
    return places, int(np.count_nonzero(differ))


def _together(ours: "Table", fresh: "Table", settings: Settings) -> "Table":
    """From now on the rows are read as one table, which must give what each part gave alone."""
    frame = rows.stacked([ours.source, fresh.original()])
    limits.check_frame(frame)
    with without_remarks():
        both = columns.read(frame, settings)
    now = {column.name: (j, column.kind) for j, column in enumerate(both.schema.attributes)}
    for j, column in enumerate(ours.schema.attributes):
        if ours.schema.arity[j] or column.name not in now:
            continue
        place, kind = now[column.name]
        apart = np.append(ours.values[:, j], fresh.values[:, j])
        if kind != column.kind or not np.allclose(
            both.values[:, place], apart, rtol=1e-9, atol=0, equal_nan=True
        ):
            raise AuctiveError(
                f"The new rows spell the {column.kind}s in column {column.name!r} in another way "
                f"than the project does. Write them the same way. {NOTHING}"
            )
    return both
