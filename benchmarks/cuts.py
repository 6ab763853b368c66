"""Whether the AUC study's naive Bayes had its numbers cut into intervals beforehand."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from auctive.data.reading import as_table
from auctive.experiments.comparison import Comparison
from auctive.experiments.datasets import Dataset
from auctive.experiments.runner import Runner
from auctive.experiments.studies import auc_study, published
from auctive.experiments.studies.parts import Size, run_parts
from auctive.models.names import make_model
from auctive.models.partitions import EqualFrequencyDiscretiser, MDLDiscretiser
from auctive.strategies.names import make_strategy
from benchmarks import SHARED, STORE, print_header, print_row

CUTTERS = {
    "As they are": None,
    "Ten parts of equal size": EqualFrequencyDiscretiser(),
    # This one sees the test labels, which is why it is no part of the reproduction.
    "MDL cuts on every label": MDLDiscretiser(),
}
SIMPLE = ("closest", "rasp")


def cut(load: Callable[[], Dataset], cutter) -> Dataset:
    """With each number replaced by the name of its interval, as found on all the rows."""
    dataset = load()
    columns = dataset.table.schema.attributes
    numbers = [j for j, column in enumerate(columns) if column.kind == "number"]
    if cutter is None or not numbers:
        return dataset
    parts = cutter.fit_transform(dataset.table, dataset.labels)
    codes = [pl.Series(columns[j].name, parts[:, j], nan_to_null=True) for j in numbers]
    frame = dataset.table.original().with_columns(each.cast(str) for each in codes)
    kinds = {each.name: "category" for each in codes}
    return replace(dataset, table=as_table(frame, columns=kinds))


def ends(part: Comparison, method: str):
    """Mean AUC at the first label count and the last, each by data set."""
    return np.array([curves[method][[0, -1]] for curves in part.results.paired]).T


def main(repeats: int = 2, jobs: int = -1) -> None:
    """Naive Bayes under the study's protocol, with three treatments of the numbers."""
    size, runner = Size(repeats), Runner(STORE / "cuts", jobs)
    planned = auc_study.parts(SHARED / "data", size)
    bounds = run_parts({"bounds": planned["bounds"]}, size, runner)["bounds"]
    svm, _ = ends(bounds, f"svm with bound {auc_study.BOUND}, random")
    theirs = np.array([published.SETTINGS[name].bayes_auc for name in bounds.datasets])
    methods = [({"naive-bayes": make_model("naive-bayes")}, {s: make_strategy(s) for s in SIMPLE})]
    titles = [f"Area of {name}" for name in SIMPLE]
    print_header("Numbers", "Mean gap", "Largest gap", "Starts ahead of the SVM", *titles)
    for name, cutter in CUTTERS.items():
        part = planned["naive-bayes"]
        datasets = {key: partial(cut, load, cutter) for key, load in part.datasets.items()}
        part = replace(part, datasets=datasets, methods=lambda _: methods)
        result = run_parts({name: part}, size, runner)[name]
        first, last = ends(result, "naive-bayes, random")
        gaps, ahead = np.abs(last - theirs), f"{np.sum(first > svm)} of {len(svm)}"
        areas = [f"{result.areas[f'naive-bayes, {s}'].mean():.2f}" for s in SIMPLE]
        print_row(name, f"{gaps.mean():.3f}", f"{gaps.max():.3f}", ahead, *areas)
