"""What each guess of the default model earns: test AUC without it, on the same labels."""

import numpy as np
from joblib import Parallel, delayed
from scipy.special import ndtr

from auctive import ActiveLearner, AutoClassifier
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import auc
from auctive.experiments.yardstick import SIZES, yardstick_split
from auctive.models.fit import Labelled
from auctive.models.gp.priors import DENSE
from benchmarks import SHARED, print_header, print_row

COUNTS = (20, 54, 112)
WITHOUT = {
    "nothing": (),
    "the three on relevant columns": ("relevant",),
    "the two on whitened components": ("whitened",),
    "direction": ("direction",),
    "leading components": ("leading",),
    "independent components": ("independent",),
    "outliers": ("outliers",),
    "all but those on relevant columns": tuple(k.name for k in DENSE if "relevant" not in k.name),
}


def measure(path, seeds: int):
    """AUC by row of `WITHOUT`, and the whole model's calibration error, over seeds and counts."""
    dataset, aucs, errors = Dataset.read(path, "label"), [], []
    for seed in range(seeds):
        split = yardstick_split(dataset, seed)
        pool, y = dataset.table.take(split.pool), dataset.labels[split.pool]
        learner, order = ActiveLearner(pool, random_state=seed), split.start
        learner.tell(order, y[order])
        for size in SIZES[1 : SIZES.index(COUNTS[-1]) + 1]:
            order = np.append(order, learner.ask(size - len(order)))
            learner.tell(order, y[order])
        trainer, truth = AutoClassifier(seed).trainer(pool), dataset.labels[split.test]
        test = trainer.views(dataset.table.take(split.test))
        for count in COUNTS:
            labelled, probits = Labelled(order[:count], y[order[:count]], np.arange(2)), []
            for dropped in WITHOUT.values():
                trainer.kernels = [k for k in DENSE if not k.name.startswith(dropped)]
                trainer._panels.clear()  # Its warm starts are of other kernels.
                probits.append(trainer.fit(labelled).predictor.probits(test)[0])
            aucs.append([auc(truth, z) for z in probits])
            errors.append(calibration_error(truth, ndtr(probits[0])))
    return np.mean(aucs, axis=0), np.reshape(errors, (seeds, -1)).mean(axis=0)


def calibration_error(truth, scores) -> float:
    """The mean gap between score and share of positives, over fifths of the ranking."""
    fifths = np.array_split(np.argsort(scores), 5)
    return float(np.mean([abs(scores[rows].mean() - truth[rows].mean()) for rows in fifths]))


def main(seeds: int = 4, jobs: int = -1) -> None:
    """On the yardstick's splits, with the default strategy's first 20, 54 and 112 labels."""
    paths = sorted((SHARED / "data" / "tables").glob("*.csv.gz"))
    aucs, errors = zip(*Parallel(jobs)(delayed(measure)(p, seeds) for p in paths), strict=True)
    changes = np.array(aucs) - np.array(aucs)[:, :1]
    print_header("Without", "Tuning half", "Confirmation half", "Worst table")
    for name, change in list(zip(WITHOUT, changes.T, strict=True))[1:]:
        halves = (change[0::2], change[1::2])
        cells = [f"{h.mean():+.4f} ± {h.std(ddof=1) / len(h) ** 0.5:.4f}" for h in halves]
        print_row(name, *cells, f"{change.min():+.3f}")
    for count, error in zip(COUNTS, np.mean(errors, axis=0), strict=True):
        print(f"\nCalibration error at {count} labels: {error:.3f}", end="")
    print()
