"""The outputs of the real Weka and Khiops, and the rows that they were given."""

import json
from functools import cache

import arff
import numpy as np
import polars as pl

from auctive.data.reading import as_table
from benchmarks import SHARED

DATASETS = ("diabetes", "credit-g", "colic", "vote")
SIZES = (4, 16, 64, 256)
CASES = [(dataset, size) for dataset in DATASETS for size in SIZES]


@cache
def stored(name):
    return json.loads((SHARED / "reference" / f"{name}.json").read_text(encoding="utf-8"))


@cache
def whole(dataset):
    """Every row as a table with the declared levels, and the class codes."""
    read = arff.loads((SHARED / "data" / "thesis" / f"{dataset}.arff").read_text(encoding="utf-8"))
    schema = {
        name: pl.Enum(kind) if isinstance(kind, list) else pl.Float64
        for name, kind in read["attributes"]
    }
    frame = pl.DataFrame(read["data"], schema=schema, orient="row")
    labels = frame.drop_in_place(stored("splits")[dataset]["class_attribute"])
    return as_table(frame, prune=False), labels.to_physical().to_numpy().astype(np.int64)


def part(dataset, size):
    """The table and labels of the training rows at a size, or of "test" or "all"."""
    table, labels = whole(dataset)
    split = stored("splits")[dataset]
    rows = np.array((split["train"] | split | {"all": range(len(table))})[str(size)])
    return table.take(rows), labels[rows]


@cache
def _predictions():
    return pl.read_csv(SHARED / "reference" / "predictions.csv.gz")


def theirs(learner, dataset, size):
    found = _predictions().filter(learner=learner, dataset=dataset, size=size)
    by_row = dict(found.select("row", "p_positive").iter_rows())
    return np.array([by_row[row] for row in stored("splits")[dataset]["test"]])


def ours(model, dataset, size):
    return model.fit(*part(dataset, size)).predict_proba(part(dataset, "test")[0])[:, 1]


def mixed(seed, n_rows=120, n_classes=2, blanks=0.0):
    """Values, arity and labels: three numbers, two of them with ties, and three categories."""
    rng = np.random.default_rng(seed)
    labels, arity = rng.integers(n_classes, size=n_rows), np.array([0, 2, 0, 5, 0, 3])
    values = rng.normal(size=(n_rows, 6)) + labels[:, None] * rng.uniform(0.2, 1.2, 6)
    values[:, 2], values[:, 4] = values[:, 2].round(1), values[:, 4].round()
    values[:, arity > 0] = np.floor(values[:, arity > 0]) % arity[arity > 0]
    values[rng.random(values.shape) < blanks] = np.nan
    return values, arity, labels
