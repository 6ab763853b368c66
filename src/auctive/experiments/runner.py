"""Many runs: here, over the cores or on a Dask cluster, with the same results."""

import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from numbers import Integral
from pathlib import Path

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from threadpoolctl import threadpool_limits

from auctive.arrays import Floats
from auctive.errors import AuctiveError
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import Method, Split, learning_curve
from auctive.experiments.store import Store, run_key
from auctive.phrases import needs_extra

Progress = Callable[[int, int], None]
"""Called with the runs done and the runs to do. Those found in the store are in neither."""


@dataclass(frozen=True, eq=False)
class Trial:
    """What every method faces alike."""

    dataset: Dataset
    split: Split
    fold: int
    """Trials of one fold share a test set. Folds are the items of every paired test."""
    repeat: int


@dataclass(frozen=True, eq=False)
class Run:
    trial: Trial
    method: Method


@dataclass(frozen=True)
class Failure:
    message: str
    traceback: str


Outcomes = dict[Run, Floats | Failure]


@dataclass(frozen=True)
class Runner:
    store: Path | None = None
    """A folder that keeps each finished run, so that it is never run again."""
    jobs: int = -1
    scheduler: str | None = None
    progress: Progress | None = None
    minutes: float | None = None
    """After this long no more runs are started."""

    def __post_init__(self) -> None:
        if not isinstance(self.jobs, Integral) or self.jobs == 0:
            raise AuctiveError("The number of jobs is 1 or more, or -1 for every core.")

    def __call__(self, runs: Sequence[Run]) -> Outcomes:
        """Each run's curve or failure, in the order given, which is also the order of work."""
        store = Store(self.store) if self.store else None
        keys = [
            run_key(run.trial.dataset, run.trial.split, run.method) if store else str(place)
            for place, run in enumerate(runs)
        ]
        found: dict[str, Floats | Failure] = {}
        if store:
            found = {key: curve for key in set(keys) if (curve := store.get(key)) is not None}
        waiting = {key: run for key, run in zip(keys, runs, strict=True) if key not in found}
        report = self.progress or (lambda done, total: None)
        report(0, len(waiting))
        for done, (key, outcome) in enumerate(self._finished(waiting), start=1):
            found[key] = outcome
            if store and not isinstance(outcome, Failure):
                store.put(key, outcome)
            report(done, len(waiting))
        return {run: found[key] for key, run in zip(keys, runs, strict=True) if key in found}

    def _finished(self, waiting: dict[str, Run]) -> Iterator[tuple[str, Floats | Failure]]:
        if not waiting:
            return
        end = time.monotonic() + (np.inf if self.minutes is None else 60 * self.minutes)
        in_time = takewhile(lambda _: time.monotonic() < end, waiting.items())
        tasks = (delayed(_attempt)(key, *_needed(run.trial), run.method) for key, run in in_time)
        with self._workers(len(waiting)):
            # One at a time, so that each is stored the moment that it ends.
            parallel = Parallel(return_as="generator_unordered", batch_size=1, max_nbytes=None)
            try:
                yield from parallel(tasks)
            except BrokenProcessPool as error:
                raise AuctiveError(
                    "A worker process died, perhaps for want of memory. Stored runs are kept: "
                    f"run it again with fewer jobs, or with one to see the cause. ({error})"
                ) from error

    @contextmanager
    def _workers(self, n_runs: int) -> Iterator[None]:
        if self.scheduler is None:
            with parallel_config("loky", n_jobs=min(effective_n_jobs(self.jobs), n_runs)):
                yield
            return
        try:
            from distributed import Client
        except ImportError:
            raise AuctiveError(needs_extra("A scheduler", "dask")) from None
        try:
            client = Client(self.scheduler)
        except (OSError, ValueError) as error:
            raise AuctiveError(
                f"No Dask scheduler answers at {self.scheduler}: {error}. Check the address."
            ) from error
        with client, parallel_config("dask", n_jobs=-1):
            yield


def _needed(trial: Trial) -> tuple[Dataset, Split]:
    """Only the rows that a trial uses, since they may have to travel to a worker."""
    pool, test = trial.split.pool, trial.split.test
    rows = np.append(pool, test)
    places = np.arange(len(rows))
    split = replace(trial.split, pool=places[: len(pool)], test=places[len(pool) :])
    return trial.dataset.take(rows), split


def _attempt(
    key: str, dataset: Dataset, split: Split, method: Method
) -> tuple[str, Floats | Failure]:
    try:
        # The order of a threaded sum changes its last digits, and so in the end the picks.
        with threadpool_limits(1), parallel_config("sequential"):
            return key, learning_curve(dataset, split, method)
    except Exception as error:
        kind = "" if isinstance(error, AuctiveError) else f"{type(error).__name__}: "
        return key, Failure(f"{kind}{error}", traceback.format_exc())
