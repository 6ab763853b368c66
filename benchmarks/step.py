"""The time of one `tell` and `ask`, beside scikit-activeml's margin sampling on a forest."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from benchmarks import machine, print_header, print_row

CASES = {
    "small": (3_000, 36, 100, 30),
    "narrow": (3_000, 4, 100, 30),
    "wide": (3_000, 2_000, 100, 8),
    "large": (100_000, 36, 100, 20),
    "million": (1_000_000, 36, 100, 20),
    "labels-500": (3_000, 36, 500, 20),
    "labels-1000": (10_000, 36, 1_000, 30),
    "labels-5000": (20_000, 36, 5_000, 52),
}
"""Rows, features, labels at the start, and steps to time."""
PEER_STEPS = 4


def table(rows: int, features: int, share: float = 0.2, seed: int = 0):
    """Correlated columns, and labels that depend on a few of them, not only linearly."""
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((rows, features))
    for j in range(1, features, 3):
        X[:, j] += X[:, j - 1]
    signal = X[:, 0] + X[:, 1] * X[:, 2] / 2 + np.abs(X[:, 3]) + rng.standard_normal(rows) / 2
    return X, (signal > np.quantile(signal, 1 - share)).astype(int)


def ours(X, y, start):
    from auctive import ActiveLearner

    learner = ActiveLearner(X, random_state=0)
    learner.tell(start, y[start])
    while True:
        rows = learner.ask(1)
        yield rows
        learner.tell(rows, y[rows])


def peer(X, y, start):
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import UncertaintySampling
    from sklearn.ensemble import RandomForestClassifier

    forest = SklearnClassifier(RandomForestClassifier(100, random_state=0), classes=[0, 1])
    strategy = UncertaintySampling(method="margin_sampling", random_state=0)
    known = np.full(len(y), np.nan)
    known[start] = y[start]
    while True:
        rows = strategy.query(X, known, forest)
        yield rows
        known[rows] = y[rows]


def measure(side, rows: int, features: int, labels: int, steps: int):
    """Seconds for the set-up and first pick, mean seconds a step after it, and peak megabytes."""
    X, y = table(rows, features)
    # Imports and compiled code are loaded before the clock starts.
    next(side(X[:300, :4], y[:300], np.arange(100)))
    loop, began = side(X, y, np.arange(labels)), time.perf_counter()
    next(loop)
    ready = time.perf_counter()
    # The peer's steps are all alike, but ours now and then refresh more, so ours are all timed.
    if side is peer and (labels >= 1000 or rows > 100_000):
        steps = PEER_STEPS
    for _ in range(steps):
        next(loop)
    step = (time.perf_counter() - ready) / steps
    return ready - began, step, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main(*cases: str) -> None:
    """Time the named cases, or all. Each side runs in a fresh process, with all the cores."""
    print(f"{machine()}\n")
    figures = "Step, ms", "Peer's", "Ratio", "First pick, s", "Peer's", "Peak MB", "Peer's"
    print_header("Rows", "Features", "Labels", *figures, text_columns=0)
    for case in cases or CASES:
        results = []
        for side in (ours, peer):
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                results.append(process.submit(measure, side, *CASES[case]).result())
        (first, step, peak), (their_first, their_step, their_peak) = results
        print_row(
            *(f"{size:,}" for size in CASES[case][:3]),
            *(f"{step * 1e3:.0f}", f"{their_step * 1e3:.0f}", f"{step / their_step:.2f}"),
            *(f"{first:.2f}", f"{their_first:.2f}", f"{peak:.0f}", f"{their_peak:.0f}"),
        )
