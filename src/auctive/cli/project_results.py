"""The commands that give a project's results."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from auctive.cli.project_labels import Flag, Output, working
from auctive.cli.terminal import console, progress, remark
from auctive.errors import AuctiveError
from auctive.phrases import counted

if TYPE_CHECKING:
    import polars as pl

Only = Annotated[
    str | None,
    Parameter(help="Keep only the labelled, unlabelled or skipped rows, or those of one class."),
]


def status(
    project: Path, /, *, json: Flag = False, level: float = 0.9, recall: float = 0.95
) -> None:
    """Say how far the labelling has come, how good the ranking is, and whether to go on.

    Parameters
    ----------
    project
        The project file.
    json
        Give the figures as JSON.
    level
        The level of the estimate's intervals.
    recall
        With the goal find-all, the share of the positives to find.
    """
    from json import dumps

    from auctive.project import Project

    with Project(project) as opened, working("Judging the ranking"):
        found = opened.status(level=level, recall=recall)
    paragraphs = ["\n".join(sentences) for sentences in found["sentences"].values() if sentences]
    if json:
        print(dumps(found, indent=2))
    else:
        screen = console()
        screen.print("\n\n".join(paragraphs), soft_wrap=not screen.is_terminal)


def rank(
    project: Path,
    /,
    *,
    output: Output = None,
    data: Path | None = None,
    only: Only = None,
    by: str | None = None,
    top: int | None = None,
    explain: Flag = False,
    sheet: str | None = None,
    scheduler: str | None = None,
) -> None:
    """Write every row, best first, with its auctive_score and any auctive_label.

    Parameters
    ----------
    project
        The project file.
    data
        Rank this file's rows in place of the project's. Parquet may be larger than memory.
    by
        The class to put first.
    top
        Keep only this many rows.
    explain
        Add auctive_why: the few columns that drove each score.
    sheet
        The sheet of a workbook given as --data.
    scheduler
        The address of a Dask scheduler, whose workers then score a Parquet file.
    """
    from auctive.project import Project
    from auctive.project.ranking import check_options

    streamed = data is not None and data.suffix.lower() in (".parquet", ".pq")
    check_options(top, only, new=data is not None)
    if scheduler and not streamed:
        raise AuctiveError("--scheduler shares out a Parquet file. Name one with --data.")
    # A bar would cut into rows that stream to the same screen.
    bar = (streamed or explain) and output and console(stderr=True).is_terminal
    with Project(project) as opened:
        opened.check_output(output, data)
        if data and streamed:
            with progress("Ranking") if bar else nullcontext() as report:
                n_rows = opened.rank_parquet(
                    data,
                    output,
                    by=by,
                    top=top,
                    explain=explain,
                    scheduler=scheduler,
                    report=report,
                )
            _wrote(n_rows, output)
            return
        with progress("Explaining") if bar else working("Ranking") as report:
            ranked = opened.rank(
                data, only=only, by=by, top=top, explain=explain, sheet=sheet, report=report
            )
    _write(ranked, output)


def export(
    project: Path, /, *, output: Output = None, only: Only = None, history: Flag = False
) -> None:
    """Write the rows as they came, in their own order, with auctive_label.

    Parameters
    ----------
    project
        The project file.
    history
        Write the log instead: every label, skip and undo, with who and when.
    """
    from auctive.project import Project

    with Project(project) as opened:
        opened.check_output(output)
        _write(opened.export(only=only, history=history), output)


def _write(frame: "pl.DataFrame", output: Path | None) -> None:
    from auctive.data.files import write_table

    with working(f"Writing {output}") if output else nullcontext():
        write_table(frame, output)
    _wrote(len(frame), output)


def _wrote(n_rows: int, output: Path | None) -> None:

    if output:
        remark(f"Wrote {counted(n_rows, 'row')} to {output}.")
