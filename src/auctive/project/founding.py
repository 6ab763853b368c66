"""Making a project, whole or not at all."""

import os
import secrets
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from auctive.data import files
from auctive.data.files import limits
from auctive.data.files.contents import suffix_of
from auctive.data.files.writing import WRITTEN
from auctive.data.labels import classes_among
from auctive.data.names import find_column
from auctive.data.remarks import remark
from auctive.errors import AuctiveError
from auctive.project import columns, papers, recording, rows
from auctive.project.giveaways import afterthoughts
from auctive.project.ledger import Ledger
from auctive.project.settings import Settings
from auctive.project.store import Store
from auctive.project.words import LABEL, OWN, listed, printable

if TYPE_CHECKING:
    from auctive.data.table import Table

LABEL_NAMES = ("label", "labels", "target", "label_included")
MOST_LONE_CLASSES = 20


def frame_of(data: Any, sheet: str | None = None) -> tuple[pl.DataFrame, str | None]:
    """Rows from a file or from memory, and the file's name."""
    if isinstance(data, str | Path):
        return files.read_table(data, sheet=sheet), printable(Path(data).name)
    from auctive.data.frames import as_polars, as_rows

    given = as_rows(data)
    if hasattr(given, "tocsr"):
        raise AuctiveError("A project needs rows that a person can read, not a sparse matrix.")
    frame = as_polars(given)
    limits.check_frame(frame)
    return frame, None


def users_own(frame: pl.DataFrame) -> pl.DataFrame:
    """Without the columns of an earlier export, which would give its scores away."""
    return frame.drop(name for name in frame.columns if name.casefold().startswith(OWN))


def carried_labels(frame: pl.DataFrame, label: str | None) -> pl.Series:
    """The labels that come with some rows, as text. An export's own come before older ones."""
    found = [rows.as_text(frame[name]) for name in (LABEL, label) if name in frame.columns]
    texts = [column.str.strip_chars().replace(["", "?"], None) for column in found]
    return pl.select(pl.coalesce(*texts, pl.repeat(None, len(frame), dtype=pl.String))).to_series()


def like_labels(frame: pl.DataFrame, settings: Settings) -> list[str]:
    """Columns named as labels are, where the user named none. A model must not learn from them."""
    return [] if settings.label else [c for c in frame.columns if c.casefold() in LABEL_NAMES]


def with_columns_found(settings: Settings, frame: pl.DataFrame) -> Settings:
    """The settings with each column's name as the data spells it."""
    label, id = (name and find_column(frame, name) for name in (settings.label, settings.id))
    kinds: Mapping[str, str] = settings.columns
    found = {find_column(frame, name): kind for name, kind in kinds.items()}
    return replace(settings, label=label, id=id, columns=found).checked()


def found(path: Path, frame: pl.DataFrame, settings: Settings, who: str) -> None:
    if not len(frame) or not frame.width:
        raise AuctiveError(f"{settings.source or 'The table'} has no rows.")
    label = settings.label and find_column(frame, settings.label)
    labels, frame = carried_labels(frame, label), users_own(frame)
    settings = replace(settings, label=label if label in frame.columns else None)
    given = labels.is_not_null().arg_true().to_list()
    if not settings.classes and not settings.positive:
        settings = replace(settings, classes=classes_among(labels.drop_nulls().unique().sort()))
        if len(settings.classes) > max(MOST_LONE_CLASSES, len(frame) / 2):
            raise AuctiveError(
                f"The column {label or LABEL!r} has {len(settings.classes):,} different values in "
                f"{len(frame):,} rows, so it does not hold classes. Name the column of labels."
            )
    settings = with_columns_found(settings, frame)
    left_out = dict.fromkeys(like_labels(frame, settings) + papers.off_topic(frame), "ignored")
    settings = replace(settings, columns=left_out | settings.columns)
    table = columns.read(frame, settings)
    if suffix_of(path) in WRITTEN:
        raise AuctiveError(f"A project is not a table. Give {path.name} the suffix .auctive.")
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    if not path.parent.is_dir():
        raise AuctiveError(f"There is no folder {path.parent} to put the project in.")
    draft.touch(exist_ok=False)
    store = Store(draft, shown_as=path)
    try:
        store.lay_out()
        with store.writing() as db:
            db.execute("INSERT INTO settings (json) VALUES (?)", (settings.to_json(),))
            rows.append(db, 0, rows.packed(frame))
            with Ledger(store).current() as ledger:
                answers = recording.understood(ledger, given, labels.drop_nulls().to_list())
                source = settings.source or None
                recording.record(ledger, db, answers, who, source=source, key=recording.FOUNDING)
            known = {answer.row: answer.label for answer in answers if answer.label is not None}
            if late := filled_in_late(table, known, settings):
                settings = replace(settings, columns=settings.columns | late)
                db.execute("INSERT INTO settings (json) VALUES (?)", (settings.to_json(),))
                table = columns.read(frame, settings)
        if settings.embeddings:
            from auctive.project import vectors

            vectors.check(table)
            vectors.embedder(store, table)
        store.close()
        _publish(draft, path)
    finally:
        store.close()
        for leftover in (draft, Path(f"{draft}-journal")):
            leftover.unlink(missing_ok=True)


def filled_in_late(table: "Table", labels: Mapping[int, str], settings: Settings) -> dict[str, str]:
    """The kinds that leave out columns filled in with the label, unless none would be left."""
    late = [name for name in afterthoughts(table, labels) if name not in settings.columns]
    if len(late) in (0, len(table.schema.attributes + table.schema.texts)):
        return {}
    remark(
        f"Left out as filled in only once the label is known: {listed(late)}. "
        "To use such a column all the same, give its kind."
    )
    return dict.fromkeys(late, "ignored")


def change(ledger: Ledger, frame: pl.DataFrame, changes: Mapping[str, Any]) -> None:
    """Store new settings, if the data and the labels so far fit them."""
    with ledger.current():
        settings = ledger.settings
    settings = with_columns_found(replace(settings, **changes), frame)
    if "columns" in changes:
        columns.read(frame, settings)
    with ledger.writing() as db:
        used = sorted({e.label for said in ledger.standing.values() for e in said if e.label})
        try:
            kept = set(used) <= set(settings.named_classes().encode(used)[0].names)
        except AuctiveError:
            kept = False
        if not kept:
            raise AuctiveError(f"The classes must include those in use: {', '.join(used)}.")
        db.execute("INSERT INTO settings (json) VALUES (?)", (settings.to_json(),))


def refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise AuctiveError(
            f"{path} exists already, and was left as it is. Choose another name, or use "
            "`auctive add` to put more rows in a project."
        )


def _publish(draft: Path, path: Path) -> None:
    """Give the finished file its name. Unlike a rename, a link never replaces another file."""
    try:
        os.link(draft, path)
    except OSError:
        # Memory sticks and some shared drives have no links.
        refuse_to_overwrite(path)
        draft.rename(path)
