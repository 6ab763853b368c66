"""`compare`: from the user's data, models and strategies to a finished comparison."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from auctive.errors import AuctiveError
from auctive.experiments.comparison import Comparison
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import Method
from auctive.experiments.methods import Active, Passive, model_from, name_of, strategy_from
from auctive.experiments.peers import FOREST_MARGIN, FOREST_RANDOM, peers_named
from auctive.experiments.protocols import Doubling, Protocol, make_protocol, trials_of
from auctive.experiments.results import Results
from auctive.experiments.runner import Progress, Run, Runner
from auctive.strategies.simple import Random


def compare(
    data: Any,
    models: Any = "auto",
    strategies: Any = None,
    *,
    peers: str | Sequence[str] = (),
    protocol: str = "yardstick",
    label: str | Sequence[str] | None = None,
    positive: Any = None,
    ignore: str | Sequence[str] = (),
    output: str | Path | None = None,
    jobs: int = -1,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Comparison:
    """Run every model with every strategy on labelled data, from the same starts and splits.

    Parameters
    ----------
    data
        A file, an `(X, y)` pair or a `Dataset`; or a list of them; or a dict of them by name.
    models, strategies
        A name or an object; or a list of them; or a dict of them by name. Random labelling is
        always run, as the baseline. The default strategy is "auto", or none under "few-labels".
    peers
        Methods that use nothing of ours, such as "forest-margin", or "all".
    protocol
        "yardstick", "auc-study" or "few-labels".
    label, positive
        The files' column of labels, and the class to rank first: one for all, or a list.
    ignore
        Columns of the files to keep from the models.
    output
        A folder for the report. Finished runs are kept there too, so a second call resumes.
    jobs, scheduler
        The processes to use, with -1 for every core; or the address of a Dask scheduler.
    progress
        Called with the runs done and the runs to do.
    settings
        For the protocol: `repeats`, `seed` and `budget`; `batch`, `flipped` and `from_nothing`
        under "yardstick"; `batch`, `start` and `folds` under "auc-study".
    """
    plan = make_protocol(protocol, **settings)
    if strategies is None:
        strategies = "random" if isinstance(plan, Doubling) else "auto"
    ours, baselines = crossed(
        {name: model_from(given) for name, given in _named(models, "model").items()},
        {name: strategy_from(given) for name, given in _named(strategies, "strategy").items()},
        plan,
    )
    rivals = peers_named(_listed(peers))
    methods: list[Method] = [*ours, *rivals]
    if len({method.name for method in methods}) < len(methods):
        raise AuctiveError("Two methods would have the same name. Rename a model or a strategy.")
    if rivals:
        forests = (FOREST_MARGIN.name, FOREST_RANDOM.name)
        baselines = dict.fromkeys(forests, FOREST_RANDOM.name) | baselines
    trials = trials_of(plan, _datasets(data, label, positive, _listed(ignore)))
    runner = Runner(None if output is None else Path(output) / "runs", jobs, scheduler, progress)
    results = Results(runner([Run(trial, method) for trial in trials for method in methods]))
    if not results.finished:
        results.raise_failure()
    comparison = Comparison(results, plan, baselines)
    if output is not None:
        comparison.save(output)
    if failed := results.failure_summary():
        warnings.warn(f"{failed} See the comparison's failures.", FailedRunsWarning, stacklevel=2)
    return comparison


class FailedRunsWarning(UserWarning):
    """Some runs of a comparison raised an error, and the others went on."""


def crossed(
    models: Mapping[str, Any], strategies: Mapping[str, Any], protocol: Protocol
) -> tuple[list[Active], dict[str, str]]:
    """Each model with each strategy and with random labels, and the baseline of each."""
    random = next((name for name, each in strategies.items() if each == Random()), None)
    if random is None:
        random = "random (baseline)" if "random" in strategies else "random"
        strategies = {**strategies, random: Random()}
    passive = isinstance(protocol, Doubling)
    if passive and len(strategies) == 1:
        return [Passive(name, model, Random()) for name, model in models.items()], {}
    methods, baselines = [], {}
    for model_name, model in models.items():
        for name, strategy in strategies.items():
            kind = Passive if passive and name == random else Active
            methods.append(kind(f"{model_name}, {name}", model, strategy))
            baselines[methods[-1].name] = f"{model_name}, {random}"
    return methods, baselines


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _named(given: Any, what: str) -> dict[str, Any]:
    if isinstance(given, Mapping):
        named = {str(name): each for name, each in given.items()}
    else:
        things = _listed(given)
        named = dict(zip(_distinct(list(map(name_of, things))), things, strict=True))
    if not named:
        raise AuctiveError(f"Give at least one {what} to compare.")
    return named


def _distinct(names: list[str]) -> list[str]:
    """The names, with any that repeat numbered."""
    counts = Counter(names)
    return [
        f"{name} ({names[: place + 1].count(name)})" if counts[name] > 1 else name
        for place, name in enumerate(names)
    ]


def _datasets(data: Any, label: Any, positive: Any, ignore: list[str]) -> list[Dataset]:
    if isinstance(data, Mapping):
        sources = list(data.values())
    else:
        sources = [data] if _is_pair(data) else _listed(data)
    if not sources:
        raise AuctiveError("Give at least one data set to compare on.")
    labels = _one_each(label, "label", len(sources))
    positives = _one_each(positive, "positive", len(sources))
    datasets = [_dataset(*each, ignore) for each in zip(sources, labels, positives, strict=True)]
    names = list(map(str, data)) if isinstance(data, Mapping) else [d.name for d in datasets]
    return [replace(d, name=name) for d, name in zip(datasets, _distinct(names), strict=True)]


def _is_pair(data: Any) -> bool:
    sources = (str, PathLike, Dataset, tuple)
    return isinstance(data, tuple) and len(data) == 2 and not isinstance(data[0], sources)


def _dataset(source: Any, label: str | None, positive: Any, ignore: list[str]) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if isinstance(source, str | PathLike):
        return Dataset.read(Path(source), label, positive, ignore)
    if _is_pair(source):
        return Dataset.of("data", source[0], source[1], positive)
    raise AuctiveError(
        f"A data set is a file's path or an (X, y) pair, not {type(source).__name__}."
    )


def _one_each(given: Any, what: str, count: int) -> list[Any]:
    values = _listed(given)
    if len(values) not in (1, count):
        raise AuctiveError(
            f"There are {count} data sets but {len(values)} values of {what}. "
            "Give one for all of them, or one for each in order."
        )
    return values * (count // len(values))
