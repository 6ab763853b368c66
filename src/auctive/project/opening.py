"""From a file to a project that is ready to label, by way of a few questions."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from auctive.data.labels import MISSING, SKIPS, label_key
from auctive.data.names import find_column
from auctive.errors import AuctiveError
from auctive.project import cards
from auctive.project.papers import are_papers
from auctive.project.project import Project
from auctive.project.rows import as_text
from auctive.project.settings import Goal
from auctive.project.todo import SQLITE

LABEL_NAMES = ("label", "labels", "class", "target", "included", "label_included", "relevant")
MOST_CLASSES_OFFERED = 30


def open_or_make(path: Path, sheet: str | None, who: str | None) -> tuple[Project, bool]:
    """The project at `path`, or the one beside that data file, and whether it is new."""
    if path.suffix == ".auctive" or _is_database(path):
        return Project(path), False
    beside = path.parent / f"{path.stem}.auctive"
    if not beside.exists():
        return Project.create(beside, path, sheet=sheet, who=who), True
    project = Project(beside)
    if sheet or project.settings.source != path.name:
        source = project.settings.source or "other data"
        project.close()
        raise AuctiveError(
            f"{beside} exists already, made from {source}. To go on with it: auctive label "
            f"{beside}. To start another: auctive init {path} -o OTHER.auctive"
        )
    return project, False


def is_set_up(project: Project) -> bool:
    settings = project.settings
    return bool(settings.positive or settings.classes or project.labels)


def describe(project: Project) -> dict[str, Any]:
    """What a front needs to know before it shows a row."""
    settings, kinds, keys = project.settings, project.columns, cards.keys(project.classes)
    return {
        "name": project.path.name,
        "source": settings.source,
        "identity": settings.identity,
        "rows": len(project),
        "set_up": is_set_up(project),
        "goal": settings.goal,
        "classes": [{"name": name, "key": keys.get(name)} for name in project.classes],
        "columns": [
            {"name": name, "kind": kinds[name], "role": role}
            for name, role in cards.roles(project).items()
        ],
    }


def questions(project: Project) -> dict[str, Any]:
    """The answers to suggest, and the columns to choose from."""
    frame, fresh, columns = project.rows(), not is_set_up(project), []
    papers = fresh and are_papers(frame)
    suggested: dict[str, Any] = {"classes": project.classes, "ignore": [], "label": None}
    for name, kind in project.columns.items():
        if kind == "label":
            continue
        cells = as_text(frame[name].head(1000)).drop_nulls()
        examples = cells.str.slice(0, 80).unique(maintain_order=True).head(4).to_list()
        classes = _classes_in(project, name) if fresh and kind != "text" else []
        columns.append({"name": name, "kind": kind, "examples": examples, "classes": classes})
        # Left in, a column of labels would give the answer to both the person and the model.
        named = fresh and name.casefold() in LABEL_NAMES
        if kind == "ignored" or named:
            suggested["ignore"].append(name)
        if named and len(classes) > 1 and _partly_filled(frame[name]) and not suggested["label"]:
            suggested |= {"label": name, "classes": classes}
    goal = "find-all" if papers and len(suggested["classes"]) == 2 else None
    return suggested | {"goal": goal or project.settings.goal, "columns": columns}


def set_up(
    project: Project,
    classes: Sequence[str],
    ignore: Collection[str] | None = None,
    goal: Goal | None = None,
    label: str | None = None,
) -> None:
    """Store the answers. Of two `classes` the first is the positive; `label` holds known labels."""
    if len(classes) < 2:
        raise AuctiveError("Name at least two classes.")
    frame, settings = project.rows(), project.settings
    kinds = dict(settings.columns)
    if ignore is not None:
        kinds = {name: kind for name, kind in kinds.items() if kind != "ignored"}
        kinds |= {find_column(frame, name): "ignored" for name in ignore}
    if label is not None:
        label = find_column(frame, label)
        kinds[label] = "ignored"
    unused = {name for name, kind in kinds.items() if kind == "ignored"}
    if not set(frame.columns) - unused - {settings.label, settings.id}:
        raise AuctiveError("Keep at least one column for the model to learn from.")
    positive = classes[0] if len(classes) == 2 else None
    if label is not None:
        named = replace(settings, positive=positive, negative=None, classes=tuple(classes))
        known = replace(named, goal="rank").checked().named_classes()
        for name in as_text(frame[label]).unique(maintain_order=True):
            if label_key(name) not in (None, *SKIPS, *MISSING, *map(label_key, known.names)):
                raise AuctiveError(f"The column {label!r} holds {name!r}. Add it to the classes.")
    project.configure(positive=positive, classes=classes, columns=kinds, goal=goal)
    if label is not None:
        # Under the file's name, so that nobody's undo or history takes them for their own.
        project.tell(range(len(frame)), as_text(frame[label]), who=settings.source or label)
        project.leave_out_late_columns()


def _classes_in(project: Project, name: str) -> list[str]:
    """The classes that a column would give if it held labels, with any yes first."""
    column = project.rows()[name]
    for cells in (column.head(1000), column):
        if len(values := as_text(cells).drop_nulls().unique()) > 2 * MOST_CLASSES_OFFERED:
            return []
    spelt = {label_key(value): value.strip() for value in values.sort()}
    for nothing in (None, *SKIPS, *MISSING):
        spelt.pop(nothing, None)
    if len(spelt) == 1 and spelt.keys() <= {"0", "1"}:
        digits = next(iter(spelt.values()))[0].isdigit()
        spelt = ({"1": "1", "0": "0"} if digits else {"1": "yes", "0": "no"}) | spelt
    if len(spelt) == 2:
        return [spelt[key] for key in sorted(spelt, key=lambda key: key != "1")]
    return list(spelt.values()) if len(spelt) <= MOST_CLASSES_OFFERED else []


def _partly_filled(column: pl.Series) -> bool:
    return any(label_key(cell) in (None, *MISSING) for cell in as_text(column).unique())


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE)) == SQLITE
