"""Rows as a person who labels them sees them: never with a score, or a sign of the audit."""

from collections.abc import Sequence
from typing import Any, Literal

from auctive.data.labels import label_key
from auctive.project.ledger import Entry
from auctive.project.papers import ABSTRACTS, TITLES
from auctive.project.project import Project
from auctive.project.rows import as_text

Role = Literal["title", "prose", "field", "aside"]
BYLINE = (
    "authors",
    "first_authors",
    "author",
    "year",
    "publication_year",
    "journal",
    "secondary_title",
    "journal_name",
    "source title",
    "doi",
)
DIGITS = "1234567890"


def roles(project: Project) -> dict[str, Role]:
    """Where each column is shown. The one that the labels came from is not shown at all."""
    kinds = {name: kind for name, kind in project.columns.items() if kind != "label"}
    title = next((name for name in kinds if name.casefold() in TITLES), None)
    abstracts = [name for name in kinds if name.casefold() in ABSTRACTS]
    prose = abstracts or [name for name, kind in kinds.items() if kind == "text"]
    # Under the name "title", a table of people may hold only Dr and Ms.
    if title and not abstracts and kinds[title] not in ("text", "id"):
        title = None

    def role(name: str) -> Role:
        if abstracts and name.casefold() in BYLINE:
            return "field"
        if kinds[name] in ("ignored", "constant"):
            return "aside"
        return "title" if name == title else "prose" if name in prose else "field"

    return {name: role(name) for name in kinds}


def keys(classes: Sequence[str]) -> dict[str, str]:
    """The key for each class that has one. No key is the name of another class."""
    if len(classes) == 2 and label_key(classes[1]) != "1":
        return dict(zip(classes, "yn", strict=True))
    own = {name: name for name in classes if name in set(DIGITS)}
    others = [name for name in classes if name not in own]
    return own | dict(zip(others, (key for key in DIGITS if key not in own), strict=False))


def cards(project: Project, rows: Sequence[int]) -> list[dict[str, Any]]:
    """Each row's cells as text, or None where blank."""
    frame = project.rows(rows).drop(project.settings.label or [])
    columns = {column.name: as_text(column).to_list() for column in frame}
    return [
        {"row": row, "cells": {name: cells[i] or None for name, cells in columns.items()}}
        for i, row in enumerate(rows)
    ]


def found(project: Project, text: str, limit: int) -> list[dict[str, Any]]:
    """The rows that hold every word of `text`, with any answer that they have."""
    return _answered(project, project.search(text, limit), _standing(project))


def history(
    project: Project, who: str | None, label: str | None, skipped: bool, start: int, limit: int
) -> dict[str, Any]:
    """The rows that a person or anybody has answered, latest first, and how many there are."""
    standing = _standing(project)
    said = project.history(who=who, standing=True)
    rows = list(dict.fromkeys(entry.row for entry in reversed(said) if entry.row in standing))
    if skipped or label is not None:
        rows = [row for row in rows if _counting(standing[row]).label == label]
    return {"total": len(rows), "rows": _answered(project, rows[start : start + limit], standing)}


def _standing(project: Project) -> dict[int, list[Entry]]:
    standing: dict[int, list[Entry]] = {}
    for entry in project.history(standing=True):
        standing.setdefault(entry.row, []).append(entry)
    return standing


def _counting(said: list[Entry]) -> Entry:
    return next((entry for entry in reversed(said) if entry.label is not None), said[-1])


def _answered(
    project: Project, rows: list[int], standing: dict[int, list[Entry]]
) -> list[dict[str, Any]]:
    shown = ("id", "label", "note", "who", "at", "source")
    return [
        card
        | {"answers": [{k: getattr(e, k) for k in shown} for e in standing.get(card["row"], [])]}
        for card in cards(project, rows)
    ]
