"""What a study is made of, and how its parts are run together."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from auctive.errors import AuctiveError
from auctive.experiments.comparing import crossed
from auctive.experiments.comparison import Comparison
from auctive.experiments.datasets import Dataset
from auctive.experiments.protocols import Protocol, trials_of
from auctive.experiments.results import Results
from auctive.experiments.runner import Run, Runner, Trial
from auctive.models.options import whole


@dataclass(frozen=True)
class Size:
    """How much of a study to run. A smaller size's runs are among those of a larger one."""

    repeats: int = 10
    side_repeats: int = 2
    """For the AUC study's side experiments; never more than `repeats`."""
    folds: int | None = None
    """Only this many of the cross-validation's folds."""
    queries: int | None = None
    """End each run early, after this many labels. Such runs serve no other size."""
    datasets: Sequence[str] = ()
    """Only these."""

    def __post_init__(self) -> None:
        for name in ("repeats", "side_repeats", "folds", "queries"):
            if (count := getattr(self, name)) is not None:
                whole(name, count)

    @property
    def is_reduced(self) -> bool:
        fewer = self.repeats < Size.repeats or self.side_repeats < Size.side_repeats
        return fewer or any((self.folds, self.queries, self.datasets))


Cross = tuple[Mapping[str, object], Mapping[str, object]]
"""Models and strategies by name, each of the first to be run with each of the second."""


@dataclass(frozen=True)
class Part:
    """One comparison within a study. Its protocol and methods may depend on the data set."""

    datasets: Mapping[str, Callable[[], Dataset]]
    protocol: Callable[[str], Protocol]
    methods: Callable[[str], Sequence[Cross]]
    repeats: int


def run_parts(parts: Mapping[str, Part], size: Size, runner: Runner) -> dict[str, Comparison]:
    """All the parts in one queue, repeat by repeat, so that work cut short covers them evenly."""
    loaders = {name: load for part in parts.values() for name, load in part.datasets.items()}
    datasets = {
        name: load() for name, load in loaders.items() if name in (size.datasets or loaders)
    }
    if not datasets:
        raise AuctiveError(f"These parts use other data sets: {', '.join(loaders) or 'none'}.")

    @cache  # Parts share their trials, so that their runs can be paired afterwards.
    def trials(name: str, protocol: Protocol) -> list[Trial]:
        return trials_of(protocol, [datasets[name]])

    runs: dict[str, list[Run]] = {}
    baselines: dict[str, str] = {}
    for title, part in parts.items():
        for name in (name for name in part.datasets if name in datasets):
            protocol, methods = part.protocol(name), []
            for models, strategies in part.methods(name):
                more, their_baselines = crossed(models, strategies, protocol)
                methods += more
                baselines |= their_baselines
            runs.setdefault(title, []).extend(
                Run(trial, method)
                for trial in trials(name, protocol)
                if trial.repeat < part.repeats and (size.folds is None or trial.fold < size.folds)
                for method in methods
            )
    queue = [run for each in runs.values() for run in each]
    outcomes = runner(sorted(queue, key=lambda run: (run.trial.repeat, run.trial.fold)))
    return {
        title: Comparison(
            Results({run: outcomes[run] for run in planned if run in outcomes}, planned),
            replace(parts[title].protocol(""), repeats=parts[title].repeats),
            baselines,
        )
        for title, planned in runs.items()
    }


def merged(comparisons: Sequence[Comparison]) -> Comparison:
    """Several parts as one, over the trials that they share or the data sets that they add."""
    outcomes = {run: it for each in comparisons for run, it in each.results.outcomes.items()}
    return Comparison(Results(outcomes), comparisons[0].protocol, comparisons[0].baselines)
