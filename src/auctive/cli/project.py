"""The commands that set a project up, and the list of all that work on one."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter

from auctive.cli.project_labels import Flag, Name, ask, command, report_told, tell, undo, working
from auctive.cli.project_results import export, rank, status
from auctive.cli.terminal import remark
from auctive.errors import AuctiveError
from auctive.phrases import counted

if TYPE_CHECKING:
    from auctive.project import Project

Several = Annotated[list[str] | None, Parameter(negative=())]
Classes = Annotated[list[str] | None, Parameter(negative=(), consume_multiple=True)]

KINDS_SAID = {
    "number": "Read as numbers",
    "date": "Read as dates",
    "category": "Read as categories",
    "boolean": "Read as yes or no",
    "text": "Read as free text",
    "label": "Labels come from",
    "id": "Left out as ids",
    "constant": "Left out as constant or empty",
    "ignored": "Left out",
}


def init(
    data: Path,
    /,
    *,
    output: Annotated[Path | None, Parameter(alias="-o")] = None,
    label: str | None = None,
    positive: str | None = None,
    classes: Classes = None,
    id: str | None = None,
    ignore: Several = None,
    column: Several = None,
    goal: Literal["rank", "find-all"] = "rank",
    embeddings: Annotated[bool, Parameter(negative="")] = False,
    sheet: str | None = None,
    model: str = "auto",
    strategy: str = "auto",
    audit_share: float = 0.2,
    seed: int = 0,
    name: Name = None,
) -> None:
    """Make a labelling project: one file with a copy of the data and every label.

    Parameters
    ----------
    data
        A table or a literature export: CSV, Excel, Parquet, JSON Lines, RIS and others.
    output
        The project to make. By default, the data's name with .auctive.
    label
        A column with the labels known so far. Its blanks are the rows still to do.
    positive
        The class to rank first, unless it is 1, true or yes.
    classes
        Every class, with spaces or commas between them.
    id
        The column that names each row.
    ignore
        A column to keep from the model. Repeat it for more.
    column
        How to read a column, as NAME=KIND: number, date, category, boolean or text. Where
        it is unclear, date:dmy, date:mdy, number:point or number:comma.
    goal
        rank makes the best ranking for the labels spent; find-all finds every positive soonest.
    embeddings
        Also read the text with a sentence model. It needs the embeddings extra, and takes a while.
    sheet
        The sheet of a workbook.
    model
        A model's name.
    strategy
        A strategy's name.
    audit_share
        The share of rows to draw at random, so that the ranking's quality can be estimated.
    seed
        With the same seed, the same commands give the same rows.
    """
    from auctive.project import Project
    from auctive.project.founding import like_labels

    with working(f"Reading {'and embedding ' * embeddings}{data}"):
        project = Project.create(
            output or data.parent / f"{data.stem}.auctive",
            data,
            label=label,
            positive=positive,
            classes=_classes(classes),
            id=id,
            columns=_kinds(column, ignore),
            goal=goal,
            model=model,
            strategy=strategy,
            audit_share=audit_share,
            seed=seed,
            embeddings=embeddings,
            sheet=sheet,
            who=name,
        )
    with project:
        remark(f"Made {project.path}.")
        _describe(project)
        for found in like_labels(project.rows(), project.settings)[:1]:
            if found not in (ignore or []) and project.columns[found] == "ignored":
                remark(f"The column {found} seems to hold labels. {_to_use(project, data, found)}")
        remark(
            f"To correct a column: {command('configure', project.path, '--column', 'NAME=KIND')}"
        )
        remark(f"To get rows to label: {command('ask', project.path, '-o', 'todo.xlsx')}")


def configure(
    project: Path,
    /,
    *,
    positive: str | None = None,
    classes: Classes = None,
    ignore: Several = None,
    column: Several = None,
    goal: Literal["rank", "find-all"] | None = None,
) -> None:
    """Show or correct a project's classes and how it reads its columns. Labels are kept.

    Parameters
    ----------
    project
        The project file.
    positive
        The class to rank first.
    classes
        Every class, including those already in use.
    ignore
        A column to keep from the model. Repeat it for more.
    column
        How to read a column, as NAME=KIND: number, date, category, boolean or text. Where
        it is unclear, date:dmy, date:mdy, number:point or number:comma.
    goal
        rank makes the best ranking for the labels spent; find-all finds every positive soonest.
    """
    from auctive.project import Project

    with Project(project) as opened:
        kinds = _kinds(column, ignore)
        if positive or classes or kinds or goal:
            opened.configure(
                positive=positive,
                classes=_classes(classes),
                columns=opened.settings.columns | kinds if kinds else None,
                goal=goal,
            )
        _describe(opened)


def add(
    project: Path,
    file: Path,
    /,
    *,
    label: str | None = None,
    sheet: str | None = None,
    all: Flag = False,
    name: Name = None,
) -> None:
    """Append the rows that a project does not have yet, with any labels that the file carries.

    Parameters
    ----------
    project
        The project file.
    file
        More rows, with the same columns.
    label
        The column of labels, if it is not the one that the project was made with.
    sheet
        The sheet of a workbook.
    all
        Append every row, even those that look like rows that the project has.
    """
    from auctive.project import Project

    with Project(project) as opened:
        with working(f"Reading {file}"):
            added = opened.add(file, label=label, sheet=sheet, recognise=not all, who=name)
        known = f", and recognised {added.known:,} that the project had" if added.known else ""
        remark(f"Added {counted(len(added.rows), 'row')}{known}. It now has {len(opened):,}.")
        if added.edited:
            remark(
                f"{counted(added.edited, 'row')} with a known id came with other cells. "
                "The project keeps those that it had."
            )
        if added.told.labelled or added.told.skipped:
            report_told(added.told, opened)


def _to_use(project: "Project", data: Path, column: str) -> str:
    """How to bring in a column's labels: `add` takes only the project's own classes."""
    from auctive.data.labels import MISSING, SKIPS, label_key
    from auctive.project.rows import as_text

    keys = set(map(label_key, as_text(project.rows()[column]).unique()))
    if keys <= {None, *SKIPS, *MISSING, *map(label_key, project.classes)}:
        return f"To use them: {command('add', project.path, data, '--label', column)}"
    line = command("init", data, "--label", column, "-o", "OTHER.auctive")
    return f"To use them, start again: {line}"


def _classes(given: list[str] | None) -> list[str]:
    return given[0].split(",") if given and len(given) == 1 else given or []


def _kinds(columns: list[str] | None, ignore: list[str] | None) -> dict[str, str]:
    kinds = {}
    for given in columns or []:
        name, _, kind = given.rpartition("=")
        if not name:
            raise AuctiveError(f"--column takes NAME=KIND, such as zip=category, not {given!r}.")
        kinds[name] = kind.strip().lower()
    return kinds | dict.fromkeys(ignore or [], "ignored")


def _describe(project: "Project") -> None:
    from auctive.project.status import progress_sentences
    from auctive.project.words import listed

    columns, classes = project.columns, project.classes
    for kind, said in KINDS_SAID.items():
        if names := [name for name in columns if columns[name] == kind]:
            remark(f"{said}: {listed(names, most=30)}.")
    first = f" The ranking puts {listed(classes[:1])} first." if len(classes) == 2 else ""
    remark(f"The classes are {listed(classes, most=30)}.{first}")
    remark(progress_sentences(project.progress())[0])
    if suspects := project.giveaways():
        remark(
            f"Take care: the label can be told from {listed(suspects)} alone. A column that is "
            "only filled in once the label is known spoils the ranking. To leave it out: "
            f"{command('configure', project.path, '--ignore', suspects[0])}"
        )


COMMANDS: list[Callable[..., None]] = [init, ask, tell, status, rank, export, add, undo, configure]
