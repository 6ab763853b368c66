"""The time of a look-ahead query beside scikit-activeml's, and how it grows with the pool."""

import resource
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import mean, median

import numpy as np
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from auctive import ActiveLearner
from auctive.data.synthetic import Gaussians
from auctive.experiments.datasets import Dataset
from auctive.models.fit import Labelled
from auctive.models.names import make_model
from auctive.strategies.simple import closest
from benchmarks import SHARED, machine, print_header, print_row

MODELS = ("naive-bayes", "svm")
STRATEGIES = ("ers-cs", "estauc-cs")
LABELS = CANDIDATES = 100


def main(
    tables: tuple[str, ...] = ("kr-vs-kp", "spambase", "phoneme"),
    sizes: tuple[int, int] = (10_000, 100_000),
    steps: int = 20,
    peer_repeats: int = 3,
    cpu: bool = False,
) -> None:
    """Time one fit and one pick, with 100 labels and 100 candidates, on one thread.

    Parameters
    ----------
    sizes
        The pools, of 36 Gaussian features, whose times are compared.
    steps
        Ours is the mean over this many steps of the loop, centred on 100 labels.
    peer_repeats
        The peer's is the median of this many queries, in its faster mode where it has two.
    cpu
        Count processor time, for a busy machine, rather than wall time.
    """
    print(f"{machine()}, one thread, {'CPU' if cpu else 'wall'} time\n")
    header = "MonteCarloEER, ms", "Ours, ms", "Times faster", "First, ms"
    print_header("Table", "Model", "Strategy", *header, text_columns=3)
    for name in tables:
        data = Dataset.read(SHARED / "data" / "tables" / f"{name}.csv.gz")
        for model in MODELS:
            peer = _peer(data, model, peer_repeats, cpu)
            for strategy in STRATEGIES:
                first, ours = _ours(data.table, data.labels, model, strategy, steps, cpu)
                figures = f"{peer:,.0f}", f"{ours:.1f}", f"{peer / ours:.0f}", f"{first:.1f}"
                print_row(name, model, strategy, *figures)
    small, large = (f"{size:,} rows" for size in sizes)
    print()
    header = f"{small}, ms", f"{large}, ms", "Ratio", f"Peak at {large}, MB"
    print_header("Model", "Strategy", *header, text_columns=2)
    for model in MODELS:
        for strategy in STRATEGIES:
            # A process each, so that the peak is this run's own.
            with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
                (a, b), peak = process.submit(_growth, model, strategy, sizes, steps, cpu).result()
            print_row(model, strategy, f"{a:.1f}", f"{b:.1f}", f"{b / a:.1f}", f"{peak:.0f}")


def _milliseconds(cpu: bool) -> float:
    return 1000 * (time.process_time() if cpu else time.perf_counter())


def _order(labels: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).permutation(len(labels))


@threadpool_limits.wrap(limits=1)
def _ours(X, y, model: str, strategy: str, steps: int, cpu: bool) -> tuple[float, float]:
    """A new learner's first query, with nothing cached but the compiled code, and a later one."""
    start = _order(y)[: LABELS - steps // 2]
    for n_steps in (1, steps):  # The first pass loads the compiled code.
        learner = ActiveLearner(X, model, strategy, positive=1, random_state=0)
        rows, times = start, []
        for _ in range(1 + n_steps):
            began = _milliseconds(cpu)
            learner.tell(rows, y[rows])
            rows = learner.ask(1)
            times.append(_milliseconds(cpu) - began)
    return times[0], mean(times[1:])


@threadpool_limits.wrap(limits=1)
def _peer(data: Dataset, model: str, repeats: int, cpu: bool) -> float:
    """With the features, settings and candidates that ours has at 100 labels, all made for it."""
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import MonteCarloEER

    table, (known, rest) = data.table, np.split(_order(data.labels), [LABELS])
    ours = make_model(model)
    fit = ours.trainer(table).fit(Labelled(known, data.labels[known], np.arange(2)))
    candidates = closest(fit, rest, CANDIDATES)
    X, y = table.values, np.full(len(table), np.nan)
    y[known] = data.labels[known]
    if model == "svm":
        X = fit.kernel.features.astype(np.float64)
        peer = SVC(C=ours.C, gamma=fit.predictor.space.gamma, probability=True, random_state=0)
    else:
        coded = table.schema.arity.all()
        peer = CategoricalNB(min_categories=table.schema.arity) if coded else GaussianNB()
    classifier = SklearnClassifier(peer, classes=[0, 1])
    query = MonteCarloEER(method="log_loss", random_state=0).query

    def timed(refit: bool) -> float:
        began = _milliseconds(cpu)
        with warnings.catch_warnings(action="ignore"):
            query(X, y, classifier, candidates=candidates, ignore_partial_fit=refit)
        return _milliseconds(cpu) - began

    modes = (True, False) if hasattr(peer, "partial_fit") else (True,)
    return min(median(timed(refit) for _ in range(repeats)) for refit in modes)


def _growth(model: str, strategy: str, sizes: tuple[int, int], steps: int, cpu: bool):
    """The time of a query at each size, and the whole process's peak memory."""
    pools = (Gaussians(3, dimensions=36).sample(size) for size in sizes)
    times = [_ours(X, y, model, strategy, max(2, steps // 2), cpu)[1] for X, y in pools]
    return times, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
