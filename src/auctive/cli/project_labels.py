"""The commands that hand rows out and take labels back."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from auctive.cli.terminal import console, remark
from auctive.errors import AuctiveError
from auctive.phrases import counted

if TYPE_CHECKING:
    from auctive.project import Project, Told

Flag = Annotated[bool, Parameter(negative=(), show_default=False)]
Name = Annotated[
    str | None,
    Parameter(env_var="AUCTIVE_NAME", help="Your name, for the log. By default, your login."),
]
Output = Annotated[
    Path | None,
    Parameter(alias="-o", help="The file to write. By default, CSV on standard output."),
]


def command(*words: object) -> str:
    """A line to suggest, which is safe to paste whatever the names in it."""
    from auctive.project.words import printable

    return printable(shlex.join(["auctive", *map(str, words)]))


@contextmanager
def working(description: str) -> Iterator[None]:
    """A spinner on a terminal, for work whose length is not known."""
    from rich.text import Text

    with console(stderr=True).status(Text(description)):
        yield


def ask(
    project: Path,
    /,
    *,
    number: Annotated[int, Parameter(alias="-n")] = 20,
    output: Output = None,
    skipped: Flag = False,
    reserved: Flag = False,
    hours: float = 72,
    name: Name = None,
) -> None:
    """Write a to-do file of the rows most worth a label. Fill in its auctive_label column.

    Parameters
    ----------
    project
        The project file.
    number
        How many rows.
    skipped
        Revisit the rows that were skipped, in place of new ones.
    reserved
        Write again all the rows that you were given and have not labelled.
    hours
        How long the rows are kept from other people.
    """
    from auctive.data.files import write_todo
    from auctive.project import Project
    from auctive.project.words import LABEL, listed

    if number < 1:
        raise AuctiveError(f"Ask for 1 or more rows, not {number}.")
    with Project(project) as opened:
        opened.check_output(output)
        if skipped or reserved:
            rows = opened.skipped if skipped else opened.reserved(name)
            rows = opened.reserve(rows, who=name, hours=hours, most=number if skipped else None)
        else:
            with working("Choosing rows"):
                rows = opened.ask(number, who=name, hours=hours)
        choices = list(dict.fromkeys([*opened.classes, "skip"]))
        try:
            write_todo(opened.todo(rows), output, LABEL, choices)
        except BaseException:
            opened.release([] if reserved else rows, who=name)
            raise
        if rows and output:
            remark(
                f"Wrote {counted(len(rows), 'row')} to {output}. Fill in {LABEL} with "
                f"{listed(choices, 30, 'or')}. Then: {command('tell', project, output)}"
            )
        if not rows and (skipped or reserved):
            remark(f"There are no {'skipped' if skipped else 'reserved'} rows for you.")
        elif len(rows) < number and not (skipped or reserved):
            counts = opened.progress()
            said = ["No other rows are free." if rows else "No rows are free."]
            if out := counts["reserved"] - len(rows):
                said.append(f"Handed out earlier: {out:,} (--reserved writes yours again).")
            if counts["skipped"]:
                said.append(f"Skipped: {counts['skipped']:,} (--skipped revisits them).")
            remark(" ".join(said))


def tell(
    project: Path,
    file: Path,
    /,
    *,
    sheet: str | None = None,
    again: Flag = False,
    name: Name = None,
) -> None:
    """Record the labels in a filled-in to-do file: all of them, or none if one is refused.

    Parameters
    ----------
    project
        The project file.
    file
        A file from ask, rank or export. Rows left blank can be told later.
    sheet
        The sheet of a workbook.
    again
        Record even the labels that were told before, so that they count as the latest.
    """
    from auctive.project import Project

    with Project(project) as opened:
        report_told(opened.tell(file, who=name, sheet=sheet, again=again), opened)


def undo(project: Path, /, *, row: int | None = None, name: Name = None) -> None:
    """Take back the labels and skips that you told last. They stay in the history.

    Parameters
    ----------
    project
        The project file.
    row
        Take back only your last word on this auctive_row.
    """
    from auctive.project import Project
    from auctive.project.recording import person
    from auctive.project.status import progress_sentences
    from auctive.project.words import listed

    with Project(project) as opened:
        undone, counts = opened.undo(who=name, row=row), opened.progress()
    if not undone:
        others = [who for who in counts["people"] if who != person(name)]
        hint = f" For {listed(others)}, give --name." if others else ""
        raise AuctiveError(f"There is nothing of {person(name)}'s to undo.{hint}")
    source = f" from {undone[0].source}" if undone[0].source else ""
    remark(f"Took back {counted(len(undone), 'answer')}{source}, told at {undone[0].at}.")
    remark(progress_sentences(counts)[0])


def report_told(told: "Told", project: "Project") -> None:
    from auctive.project.status import progress_sentences

    skips = f" and {counted(told.skipped, 'skip')}" if told.skipped else ""
    said = [f"Recorded {counted(told.labelled, 'label')}{skips}."]
    if told.changed:
        said.append(f"That changes {counted(told.changed, 'earlier label')}.")
    if told.repeated:
        said.append(f"Told before: {told.repeated:,}.")
    if told.overruled:
        said.append(
            f"Of those, {told.overruled:,} got another label since, which still counts. "
            "To make this file's count, tell it with --again."
        )
    if told.blank:
        said.append(f"Still blank: {counted(told.blank, 'row')}.")
    remark(" ".join(said))
    remark(progress_sentences(project.progress())[0])
