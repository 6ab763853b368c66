"""The default method's quality at the extremes: no labels, a million rows, thousands of labels.

These measure no time; `step` does.
"""

from typing import Literal

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier

from auctive import ActiveLearner
from auctive.data.reading import as_table
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import Split, auc, learning_curve
from auctive.experiments.methods import Active
from auctive.experiments.peers import FOREST_MARGIN, PlainFeatures
from auctive.experiments.yardstick import SIZES, mean_auc, yardstick_split
from benchmarks import SHARED, print_header, print_row
from benchmarks.step import table

Part = Literal["start", "million", "rare", "labels"]
TABLES = SHARED / "data" / "tables"
MILLION, TEST = 1_000_000, 5_000


def main(*parts: Part) -> None:
    """Run the named parts, or all of them."""
    runs = {"start": start, "million": million, "rare": rare, "labels": labels}
    for part in parts or runs:
        print(f"{runs[part].__doc__}\n")
        header, *rows = runs[part]()
        print_header(*header)
        for cells in rows:
            print_row(*cells)
        print(flush=True)


def start(seeds: int = 20):
    """Labels until the first positive, from none, on the tables with under 5% positives."""
    yield "Table", "Positives", "Ours", "At random"
    for path in sorted(TABLES.glob("*.csv.gz")):
        dataset = Dataset.read(path, "label")
        if dataset.labels.mean() >= 0.05:
            continue
        counts = []
        for seed in range(seeds):
            pool = yardstick_split(dataset, seed).pool
            y = dataset.labels[pool]
            learner = ActiveLearner(dataset.table.take(pool), random_state=seed)
            while not y[rows := learner.ask(1)].any():
                learner.tell(rows, y[rows])
            counts.append(len(learner.labels) + 1)
        by_chance = (len(y) + 1) / (y.sum() + 1)
        yield dataset.name, f"{y.mean():.1%}", f"{np.mean(counts):.1f}", f"{by_chance:.1f}"


def million(seeds: int = 8):
    """Mean AUC from 10 to 200 labels, in a pool of a million rows and in a sample of it."""
    X, y = table(MILLION + TEST, 36)
    dataset, method = Dataset("invented", as_table(X), y, (0, 1)), Active.of("auto", "auto")
    yield "Pool", "Mean AUC", "Standard error"
    for size in (MILLION, 1_500):
        means = []
        for seed in range(seeds):
            pool = np.random.default_rng(seed).permutation(MILLION)[:size]
            split = Split(pool, MILLION + np.arange(TEST), _ten(y[pool]), SIZES, seed)
            means.append(mean_auc(SIZES, learning_curve(dataset, split, method)))
        yield f"{size:,}", f"{np.mean(means):.4f}", f"{np.std(means, ddof=1) / seeds**0.5:.4f}"


def rare(seeds: int = 8):
    """Positives among the first 200 labels, in batches of 10, with 0.1% positives in a million."""
    yield "Seed", "Ours", "Forest margin"
    for seed in range(seeds):
        X, y = table(MILLION, 36, share=0.001, seed=seed)
        pool, found = as_table(X), []
        for method in (Active.of("auto", "auto"), FOREST_MARGIN):
            learner, rows = method.start(pool, 2, seed), _ten(y)
            found.append(y[rows].sum())
            for _ in range(19):
                learner.tell(rows, y[rows])
                rows = learner.ask(10)
                found[-1] += y[rows].sum()
        yield str(seed), *map(str, found)


def labels(seeds: int = 3):
    """Test AUC on the same random labels."""
    yield "Table", "Labels", "Ours", "Random forest", "Histogram boosting"
    for name in ("adult", "magic", "electricity"):
        dataset = Dataset.read(TABLES / f"{name}.csv.gz", "label")
        for count in (640, 641, 5_000):
            aucs = np.mean([_aucs(dataset, count, seed) for seed in range(seeds)], axis=0)
            yield name, f"{count:,}", *(f"{value:.4f}" for value in aucs)


def _aucs(dataset: Dataset, count: int, seed: int) -> list[float]:
    order = np.random.default_rng(seed).permutation(len(dataset.labels))
    test, pool = dataset.table.take(order[:TEST]), dataset.table.take(order[TEST : TEST + 10_000])
    known, y = np.arange(count), dataset.labels[order[TEST : TEST + count]]
    learner = ActiveLearner(pool, random_state=seed)
    learner.tell(known, y)
    features, scores = PlainFeatures(pool), [learner.scores(test)]
    for peer in (RandomForestClassifier, HistGradientBoostingClassifier):
        model = peer(random_state=seed).fit(features(pool.take(known)), y)
        scores.append(model.predict_proba(features(test))[:, 1])
    return [auc(dataset.labels[order[:TEST]], each) for each in scores]


def _ten(y):
    """The first row of each class, made up to ten."""
    firsts = [y.argmax(), y.argmin()]
    return np.append(firsts, np.setdiff1d(np.arange(10), firsts)[:8])
