"""How a data set becomes trials: the yardstick, and each study's own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from sklearn.model_selection import StratifiedKFold

from auctive.arrays import Floats
from auctive.errors import AuctiveError, unknown
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import Split
from auctive.experiments.runner import Trial
from auctive.experiments.statistics import alc
from auctive.experiments.yardstick import SIZES, mean_auc, yardstick_split
from auctive.models.options import whole, within

LEAST = {"repeats": 1, "seed": 0, "budget": 2, "start": 1, "folds": 2, "batch": 1}


@dataclass(frozen=True)
class Yardstick:
    """A new pool and test set each repeat, ten labels to start, and batches that grow."""

    name: ClassVar[str] = "yardstick"
    repeats: int = 10
    seed: int = 0
    budget: int = SIZES[-1]
    batch: int | None = None
    """Rows asked for at a time, in place of the yardstick's own batches."""
    flipped: float = 0
    """The share of the pool whose labels are told wrongly."""
    from_nothing: bool = False

    def trials(self, dataset: Dataset) -> Iterator[Trial]:
        for repeat in range(self.repeats):
            split = yardstick_split(dataset, self.seed + repeat, self.budget)
            yield Trial(dataset, self._varied(split, dataset), repeat, repeat)

    def _varied(self, split: Split, dataset: Dataset) -> Split:
        if self.flipped:
            rng, n_classes = np.random.default_rng([split.seed, 1]), len(dataset.classes)
            # The start keeps its one true row of each class.
            others = np.delete(np.arange(len(split.pool)), split.start[:n_classes])
            wrong = rng.choice(others, round(self.flipped * len(others)), replace=False)
            answers = dataset.labels[split.pool]
            answers[wrong] = (answers[wrong] + rng.integers(1, n_classes, len(wrong))) % n_classes
            split = replace(split, answers=answers)
        if self.from_nothing:
            split = replace(split, start=split.start[:0])
        if self.batch == 1:
            return replace(split, singly=True)
        if self.batch:
            first, last = split.sizes[0], split.sizes[-1]
            return replace(split, sizes=(*range(first, last, self.batch), last))
        return split

    def __str__(self) -> str:
        start = "no labels" if self.from_nothing else f"{SIZES[0]} labels"
        batches = f"batches of {self.batch}" if self.batch else "growing batches"
        wrong = f", with {self.flipped:.0%} of the labels wrong" if self.flipped else ""
        return (
            f"The yardstick: a stratified pool and test set, drawn {_times(self.repeats)}; from "
            f"{start} to {self.budget} in {batches}{wrong}."
        )


@dataclass(frozen=True)
class CrossValidation:
    """Culver's: in each fold, random starts and then one query at a time."""

    name: ClassVar[str] = "auc-study"
    repeats: int = 10
    seed: int = 0
    budget: int = 165
    start: int = 15
    folds: int = 10
    batch: int = 1

    def trials(self, dataset: Dataset) -> Iterator[Trial]:
        dataset.require_each_class(self.folds, f"{self.folds}-fold cross-validation")
        cutter = StratifiedKFold(self.folds, shuffle=True, random_state=self.seed)
        folds = list(cutter.split(dataset.labels, dataset.labels))
        last = min(self.budget, *(len(pool) for pool, _ in folds))
        sizes = (*range(self.start, last, self.batch), last)
        for repeat in range(self.repeats):
            for fold, (pool, test) in enumerate(folds):
                rng = np.random.default_rng([self.seed, fold, repeat])
                # Shuffled, since ties go to the earlier row and many files are sorted by class.
                start, seed = np.arange(self.start), int(rng.integers(2**31))
                split = Split(rng.permutation(pool), test, start, sizes, seed)
                yield Trial(dataset, split, fold, repeat)

    def __str__(self) -> str:
        return (
            f"The AUC study's protocol: {self.folds}-fold cross-validation, each fold run "
            f"{_times(self.repeats)}; from {self.start} random labels to {self.budget}, "
            f"{self.batch} at a time."
        )


@dataclass(frozen=True)
class Doubling:
    """Salperwyck and Lemaire's: from one positive row, double the labels up to half the data."""

    name: ClassVar[str] = "few-labels"
    repeats: int = 10
    seed: int = 0
    budget: int | None = None

    def trials(self, dataset: Dataset) -> Iterator[Trial]:
        dataset.require_each_class(2, "A simulation")
        labels = dataset.labels
        for repeat in range(self.repeats):
            rng = np.random.default_rng(self.seed + repeat)
            classes = [rng.permutation(np.flatnonzero(labels == c)) for c in np.unique(labels)]
            pool = rng.permutation(np.concatenate([rows[::2] for rows in classes]))
            test = np.concatenate([rows[1::2] for rows in classes])
            last = min(len(pool), self.budget or len(pool))
            sizes = (*(2**power for power in range((last - 1).bit_length())), last)
            # Not the first in the pool's order, which would leave the next rows short of positives.
            start = rng.choice(np.flatnonzero(labels[pool] == 1), 1)
            yield Trial(
                dataset, Split(pool, test, start, sizes, self.seed + repeat), repeat, repeat
            )

    def __str__(self) -> str:
        end = self.budget or "the whole training half"
        return (
            f"The few-labels study's protocol: each data set is halved {_times(self.repeats)}; "
            f"from one positive row, the labels double up to {end}."
        )


Protocol = Yardstick | CrossValidation | Doubling
PROTOCOLS: dict[str, type[Protocol]] = {
    kind.name: kind for kind in (Yardstick, CrossValidation, Doubling)
}


def make_protocol(name: str, **settings: Any) -> Protocol:
    """The protocol of that name. A setting of None keeps the protocol's own."""
    if name not in PROTOCOLS:
        raise unknown("protocol", name, PROTOCOLS)
    given = {key: value for key, value in settings.items() if value is not None}
    for key, value in given.items():
        if key not in PROTOCOLS[name].__match_args__:
            raise AuctiveError(f"The {name} protocol has no setting {key!r}. Leave it out.")
        if key in LEAST:
            whole(key, value, LEAST[key])
    within("flipped", given.get("flipped", 0), 0, 1)
    return PROTOCOLS[name](**given)


def trials_of(protocol: Protocol, datasets: Sequence[Dataset]) -> list[Trial]:
    """Repeat by repeat and fold by fold, so that work cut short still covers every data set."""
    trials = [trial for dataset in datasets for trial in protocol.trials(dataset)]
    for trial in trials:
        if len(trial.split.sizes) < 2:
            raise AuctiveError(
                f"{trial.dataset.name} leaves nothing to ask for: a run starts with "
                f"{len(trial.split.start)} labels, the budget is {protocol.budget} and the pool "
                f"has {len(trial.split.pool)} rows. Give a larger budget, or more labelled rows."
            )
    return sorted(trials, key=lambda trial: (trial.repeat, trial.fold))


def score_name(protocol: Protocol) -> str:
    return "ALC" if isinstance(protocol, Doubling) else "Mean AUC"


def score(protocol: Protocol, sizes: Sequence[int], curves: Floats) -> Floats:
    """The one number by which the protocol judges a curve (the last axis)."""
    return alc(sizes, curves) if isinstance(protocol, Doubling) else mean_auc(sizes, curves)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")
