"""Finished runs, as a tidy frame and as paired arrays for the statistics."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from auctive.arrays import Floats, Ints
from auctive.errors import AuctiveError
from auctive.experiments.runner import Failure, Outcomes, Run, Trial

RUN_COLUMNS = {"dataset": str, "method": str, "fold": int, "repeat": int, "seed": int}


@dataclass(frozen=True, eq=False)
class Curves:
    """One data set's learning curves, over the trials that every method finished."""

    dataset: str
    methods: tuple[str, ...]
    sizes: tuple[int, ...]
    folds: Ints
    """The fold of each trial."""
    auc: Floats
    """By method, trial and size."""

    @cached_property
    def by_fold(self) -> Floats:
        """By method, fold and size."""
        means = [self.auc[:, self.folds == fold].mean(axis=1) for fold in np.unique(self.folds)]
        return np.stack(means, axis=1)

    @cached_property
    def means(self) -> Floats:
        """By method and size."""
        return self.by_fold.mean(axis=1)

    def __getitem__(self, method: str) -> Floats:
        return self.means[self.methods.index(method)]

    def only(self, methods: list[str]) -> "Curves":
        places = [self.methods.index(method) for method in methods]
        return replace(self, methods=tuple(methods), auc=self.auc[places])


@dataclass(frozen=True, eq=False)
class Results:
    outcomes: Outcomes
    planned: Sequence[Run] = ()
    """Every run that was wanted, where some may not have been started."""

    @cached_property
    def finished(self) -> dict[Run, Floats]:
        return {run: it for run, it in self.outcomes.items() if not isinstance(it, Failure)}

    @cached_property
    def curves(self) -> pl.DataFrame:
        """A row for each run and label count."""
        runs = pl.DataFrame(list(map(_named, self.finished)), RUN_COLUMNS, orient="row")
        sizes = [run.trial.split.sizes for run in self.finished]
        return runs[np.repeat(np.arange(len(sizes)), list(map(len, sizes)))].with_columns(
            labels=np.concatenate([np.empty(0, dtype=np.int64), *sizes]),
            auc=np.concatenate([np.empty(0), *self.finished.values()]),
        )

    @cached_property
    def failures(self) -> pl.DataFrame:
        """A row for each run that raised an error."""
        rows = [
            (*_named(run), it.message, it.traceback)
            for run, it in self.outcomes.items()
            if isinstance(it, Failure)
        ]
        return pl.DataFrame(rows, RUN_COLUMNS | {"error": str, "traceback": str}, orient="row")

    @cached_property
    def paired(self) -> list[Curves]:
        """Each data set's curves.

        A method that never finished is left out. So is a trial that any other method did not
        finish, for all of them, since an easy trial would otherwise flatter those that did.
        """
        ran = {run.method.name for run in self.finished}
        methods = tuple(dict.fromkeys(r.method.name for r in self.outcomes if r.method.name in ran))
        by_trial: dict[Trial, dict[str, Floats]] = defaultdict(dict)
        for run, curve in self.finished.items():
            by_trial[run.trial][run.method.name] = curve
        by_dataset: dict[str, list[Trial]] = defaultdict(list)
        for trial, curves in by_trial.items():
            if len(curves) == len(methods):
                by_dataset[trial.dataset.name].append(trial)
        return [
            Curves(
                name,
                methods,
                trials[0].split.sizes,
                np.array([trial.fold for trial in trials]),
                np.array([[by_trial[trial][method] for trial in trials] for method in methods]),
            )
            for name, trials in by_dataset.items()
        ]

    @property
    def has_every_method(self) -> bool:
        wanted = {run.method.name for run in (*self.planned, *self.outcomes)}
        return bool(self.paired) and set(self.paired[0].methods) == wanted

    def failure_summary(self) -> str:
        """Empty if no run failed."""
        if self.failures.is_empty():
            return ""
        first = self.failures.row(0, named=True)
        return (
            f"{len(self.failures)} of {len(self.outcomes)} runs failed. The first was "
            f"{first['method']} on {first['dataset']}: {first['error'].rstrip('.')}."
        )

    def raise_failure(self) -> None:
        """For callers that cannot go on without every run."""
        for run in self.failures.iter_rows(named=True):
            error = AuctiveError(f"{run['method']} failed on {run['dataset']}: {run['error']}")
            error.add_note(run["traceback"])
            raise error


def _named(run: Run) -> tuple[str, str, int, int, int]:
    trial = run.trial
    return trial.dataset.name, run.method.name, trial.fold, trial.repeat, trial.split.seed
