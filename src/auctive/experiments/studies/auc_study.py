"""The experiments of the AUC study (Culver, Kun and Scott, 2006)."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from auctive.data.synthetic import GAUSSIANS
from auctive.experiments.datasets import Dataset
from auctive.experiments.protocols import CrossValidation
from auctive.experiments.studies import published, sources
from auctive.experiments.studies.parts import Cross, Part, Size
from auctive.models.names import make_model
from auctive.models.repairs import Bagged, Binned
from auctive.strategies.names import make_strategy

QUICK = Size(repeats=1, folds=2, queries=20, datasets=("colic", "diabetes", "gaussian-0-5"))
ENDS = {15: 165, 100: 200}
"""The labels at the end of a run, by those at its start."""
FOLDS = {"breast-cancer": 7}
GAUSSIAN_ROWS = 1000
AHEAD = ("estauc", "ers", "rar")
MAIN = {
    "svm": ("closest", "estauc-cs", "ers-cs", "rar-cs", "random-cs", "rasp", "ranc"),
    "naive-bayes": ("closest", *AHEAD, "rasp", "ranc"),
    "auto": ("auto",),
}
OTHER_CANDIDATES = {
    "svm": AHEAD,
    "naive-bayes": ("estauc-cs", "ers-cs", "rar-cs", "random-cs"),
}
COUNTS = (50, 100, 150, 200)
EXPONENTS = range(-10, 0)
BOUNDS = {"C": True, "C/m": False}
"""The two readings of the dual's bound, each with whether it grows with the labels."""
BOUND = "C"
"""The reading that comes nearer to Random's published AUCs; the part "bounds" shows both."""


def parts(folder: Path | None, size: Size) -> dict[str, Part]:
    real = {name: partial(s.load, name, folder) for name, s in sources.AUC_STUDY.items()}
    synthetic = {name: partial(_gaussians, name) for name in GAUSSIANS}
    doubtful = {name: real[name] for name in published.DOUBTFUL_GAMMAS}

    def part(
        methods: Callable[[str], Sequence[Cross]],
        datasets: Mapping[str, Callable[[], Dataset]] = real,
        repeats: int = min(size.repeats, size.side_repeats),
        start: int = 15,
        batch: int = 1,
    ) -> Part:
        end = min(ENDS[start], start + (size.queries or ENDS[start]))
        protocol = partial(CrossValidation, size.repeats, budget=end, start=start, batch=batch)
        return Part(datasets, lambda name: protocol(folds=FOLDS.get(name, 10)), methods, repeats)

    main = {model: partial(_named, {model: strategies}) for model, strategies in MAIN.items()}
    return {
        **{model: part(methods, repeats=size.repeats) for model, methods in main.items()},
        **{f"{model}-100": part(methods, start=100) for model, methods in main.items()},
        "other-candidates": part(partial(_named, OTHER_CANDIDATES)),
        "candidate-counts": part(_candidate_counts),
        "true-probabilities": part(_true_probabilities, synthetic),
        "repairs": part(_repairs),
        # These need only the end of each run.
        "bounds": part(_bounds, repeats=size.repeats, batch=150),
        "exponents": part(_exponents, doubtful, repeats=size.repeats, batch=150),
    }


def _gaussians(name: str) -> Dataset:
    return Dataset.of(name, *GAUSSIANS[name].sample(GAUSSIAN_ROWS))


def _svm(dataset: str, bound: str = BOUND, gamma: float | None = None) -> Any:
    """With the study's settings. It gives none for the synthetic sets, which get the defaults."""
    if dataset not in published.SETTINGS:
        return make_model("svm")
    setting = published.SETTINGS[dataset]
    options = {"C": setting.c_per_label, "per_label": BOUNDS[bound], "scaling": "minmax"}
    return make_model("svm", gamma=gamma or setting.gamma, **options)


def _model(name: str, dataset: str) -> dict[str, Any]:
    return {name: _svm(dataset) if name == "svm" else make_model(name)}


def _strategies(*names: str) -> dict[str, Any]:
    return {name: make_strategy(name) for name in names}


def _named(strategies: Mapping[str, Sequence[str]], dataset: str) -> list[Cross]:
    return [(_model(model, dataset), _strategies(*names)) for model, names in strategies.items()]


def _candidate_counts(dataset: str) -> list[Cross]:
    counted = {f"estauc-cs of {n}": make_strategy("estauc-cs", candidates=n) for n in COUNTS}
    return [(_model("svm", dataset), counted)]


def _true_probabilities(dataset: str) -> list[Cross]:
    true = {f"true {name}": make_strategy(name, oracle=GAUSSIANS[dataset]) for name in AHEAD}
    models = _model("svm", dataset) | _model("naive-bayes", dataset)
    return [(models, _strategies("closest", *AHEAD) | true)]


def _repairs(dataset: str) -> list[Cross]:
    models = {"bagged": Bagged("naive-bayes"), "binned": Binned("naive-bayes")}
    return [(_model("naive-bayes", dataset) | models, _strategies("estauc"))]


def _bounds(dataset: str) -> list[Cross]:
    readings = {f"svm with bound {bound}": _svm(dataset, bound) for bound in BOUNDS}
    return [(readings | _model("naive-bayes", dataset), {})]


def _exponents(dataset: str) -> list[Cross]:
    digit = published.DOUBTFUL_GAMMAS[dataset]
    readings = {
        f"bound {bound}, exponent {exponent}": _svm(dataset, bound, float(f"{digit}e{exponent}"))
        for bound in BOUNDS
        for exponent in EXPONENTS
    }
    return [(readings, {})]
