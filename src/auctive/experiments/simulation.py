"""One method on one data set, beside random labelling and beside forest margin sampling."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_digits

from auctive.data.files import write_table
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import Method
from auctive.experiments.methods import Active
from auctive.experiments.peers import FOREST_MARGIN
from auctive.experiments.protocols import Protocol, trials_of
from auctive.experiments.results import Curves, Results
from auctive.experiments.runner import Run, Runner
from auctive.experiments.yardstick import labels_to_reach, mean_auc, peer_target
from auctive.phrases import counted

LEAST_TO_COUNT = 0.05
"""A smaller difference in labels than this share is called none."""


def example() -> Dataset:
    """The handwritten digits that scikit-learn ships, with the eights to rank first."""
    digits = load_digits()
    return Dataset.of("digits", digits.data, digits.target, positive=8)


@dataclass(frozen=True, eq=False)
class Simulation:
    results: Results
    rivals: dict[str, str]
    """The other methods' names, each with its description."""

    @property
    def curves(self) -> Curves:
        """The method under test comes first."""
        return self.results.paired[0]

    def verdicts(self) -> list[str]:
        return [verdict(self.curves, name, words) for name, words in self.rivals.items()]

    def save(self, folder: Path) -> None:
        from auctive.experiments.report import figures

        write_table(self.results.curves, folder / "curves.csv")
        figure = figures.learning_curves(self.curves)
        for name in ("curves.png", "curves.svg"):
            figures.save(figure, folder / name)


def simulate(
    dataset: Dataset, model: Any, strategy: Any, protocol: Protocol, runner: Runner
) -> Simulation:
    ours = Active.of(model, strategy)
    rivals: dict[str, Method] = {"margin sampling on a random forest": FOREST_MARGIN}
    if strategy != "random":
        rivals = {"random labelling with the same model": Active.of(model, "random"), **rivals}
    methods = [ours, *rivals.values()]
    runs = [Run(trial, method) for trial in trials_of(protocol, [dataset]) for method in methods]
    results = Results(runner(runs))
    results.raise_failure()
    return Simulation(results, {method.name: words for words, method in rivals.items()})


def verdict(curves: Curves, rival: str, description: str) -> str:
    """The labels that the first method saves in reaching the rival's final AUC, if any."""
    sizes, ours, theirs = curves.sizes, curves.means[0], curves[rival]
    target = peer_target(theirs)
    needed, by_rival = (np.round(labels_to_reach(sizes, c, target)) for c in (ours, theirs))
    counts = f"it reaches AUC {target:.3f} with {needed:.0f} labels, against {by_rival:.0f}"
    if np.isinf(needed):
        outcome = (
            f"no saving. It does not reach AUC {target:.3f} within {sizes[-1]} labels, and the "
            f"other does with {by_rival:.0f}"
        )
    elif needed > (1 - LEAST_TO_COUNT) * by_rival:
        outcome = f"no saving{' to speak of' if needed < by_rival else ''}; {counts}"
    else:
        fewer = counted(round(by_rival - needed), "label")
        saved = f"{fewer} saved ({by_rival / needed:.1f} times fewer)"
        outcome = f"{saved}; {counts}"
    by_run = mean_auc(sizes, curves.auc)
    gains = by_run[0] - by_run[curves.methods.index(rival)]
    # Curves cross, so a saving at the end can hide a loss on the way there.
    side, runs = ("ahead", gains > 0) if gains.mean() > 0 else ("behind", gains < 0)
    tally = f"Over the whole curve it is {side}, in {runs.sum()} of {counted(len(runs), 'run')}"
    return f"Against {description}: {outcome}. {tally}."
