"""`auctive compare` and `auctive reproduce`: experiments for researchers."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from auctive.cli.simulate import import_from_here
from auctive.cli.terminal import console, progress, remark
from auctive.errors import AuctiveError

Names = Annotated[list[str] | None, Parameter(consume_multiple=True, negative=())]
Repeated = Annotated[list[str] | None, Parameter(negative=())]
Folder = Annotated[Path, Parameter(alias="-o")]


def compare(
    *data: Path,
    output: Folder,
    models: Names = None,
    strategies: Names = None,
    peers: Names = None,
    protocol: Literal["yardstick", "auc-study", "few-labels"] = "yardstick",
    label: Repeated = None,
    positive: Repeated = None,
    ignore: Repeated = None,
    repeats: int = 10,
    budget: int | None = None,
    batch: int | None = None,
    start: int | None = None,
    folds: int | None = None,
    seed: int = 0,
    jobs: int = -1,
    scheduler: str | None = None,
) -> None:
    """Compare models and strategies on labelled files, and write a report with statistics.

    Parameters
    ----------
    data
        Labelled files.
    output
        The folder for the report. Finished runs are kept there, so the same command resumes.
    models
        Names, or module:Name for your own, with any settings as in "svm(C=10)". By default, auto.
    strategies
        Likewise. Each model is also run with random labels, as its baseline.
    peers
        Methods from scikit-learn alone: forest-margin, forest-random, extra-trees-margin,
        logistic-margin, rbf-svm-margin, or all.
    protocol
        How the rows are split, and how many labels are asked for at a time.
    label
        The column of labels. Give it once for all the files, or once for each.
    positive
        The class to rank first, unless it is 1, true or yes. Once for all, or once for each.
    ignore
        A column to keep from the models. Repeat it for more.
    repeats
        Runs of each method on each file; under auc-study, on each fold.
    budget
        The most labels to use: 200, 165 or half the rows, by protocol.
    batch
        Rows asked for at a time, in place of the protocol's own batches.
    start
        Under auc-study, the random labels to start from, in place of 15.
    folds
        Under auc-study, the folds, in place of 10.
    seed
        Sets the splits, the starts and the methods' own random choices.
    jobs
        Processes to use; -1 is one for each core.
    scheduler
        The address of a Dask scheduler, to run on its cluster.
    """
    from rich.table import Table

    from auctive.experiments import comparing
    from auctive.experiments.report.tables import overview

    import_from_here()
    with _resumable(), progress("Runs") as advance, warnings.catch_warnings():
        warnings.simplefilter("ignore", comparing.FailedRunsWarning)
        comparison = comparing.compare(
            data,
            models or "auto",
            strategies,
            peers=peers or (),
            protocol=protocol,
            label=label,
            positive=positive,
            ignore=ignore or (),
            output=output,
            jobs=jobs,
            scheduler=scheduler,
            progress=advance,
            repeats=repeats,
            budget=budget,
            batch=batch,
            start=start,
            folds=folds,
            seed=seed,
        )
    if comparison.datasets:
        grid = overview(comparison)
        table = Table(*grid.header, box=None)
        table.columns[0].no_wrap = True
        for row in grid.rows:
            table.add_row(*row)
        console().print(table)
    remark(f"The report is {output / 'report.html'}")
    _report_failures(comparison.results.failure_summary(), output)


def reproduce(
    study: Literal["auc-study", "few-labels"],
    /,
    *,
    output: Folder,
    data: Path | None = None,
    quick: Annotated[bool, Parameter(negative=())] = False,
    parts: Names = None,
    datasets: Names = None,
    repeats: int | None = None,
    side_repeats: int | None = None,
    folds: int | None = None,
    queries: int | None = None,
    minutes: float | None = None,
    jobs: int = -1,
    scheduler: str | None = None,
) -> None:
    """Run one of the two studies again, and set its results beside the published ones.

    Parameters
    ----------
    study
        The study to run.
    output
        The folder for the summary and reports. Finished runs are kept there, so it resumes.
    data
        A folder with thesis/, challenge/ and tables/. Without it, the data come from OpenML.
    quick
        A few short runs of every part, to see that it works. Its figures mean little.
    parts
        Only these. auc-study: svm, naive-bayes, auto, each of those with -100, other-candidates,
        candidate-counts, true-probabilities, repairs, bounds, exponents. few-labels: challenge,
        tables.
    datasets
        Only these data sets.
    repeats
        In place of 10.
    side_repeats
        For the AUC study's side experiments, in place of 2.
    folds
        Only this many of the folds.
    queries
        End each run after this many labels have been asked for.
    minutes
        Start no run after this long, and sum up those that are done.
    jobs
        Processes to use; -1 is one for each core.
    scheduler
        The address of a Dask scheduler, to run on its cluster.
    """
    from auctive.experiments.runner import Runner
    from auctive.experiments.studies import reproduction

    with _resumable(), progress("Runs") as advance:
        done = reproduction.reproduce(
            study,
            data,
            Runner(output / "runs", jobs, scheduler, advance, minutes),
            quick=quick,
            parts=parts or (),
            datasets=datasets,
            repeats=repeats,
            side_repeats=side_repeats,
            folds=folds,
            queries=queries,
        )
    print(done.summary, end="", flush=True)
    done.save(output)
    remark(f"Wrote {output / 'summary.md'}, and beside it a folder with a report for each part.")
    for name, part in done.parts.items():
        _report_failures(part.results.failure_summary(), output / name)


@contextmanager
def _resumable() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        remark("Stopped. The finished runs are kept: give the same command to go on.")
        raise


def _report_failures(summary: str, folder: Path) -> None:
    """Everything is written by now; this only keeps a script from taking it for a success."""
    if summary:
        raise AuctiveError(f"{summary} All are listed in {folder / 'failures.csv'}.")


COMMANDS: list[Callable[..., None]] = [compare, reproduce]
