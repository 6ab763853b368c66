"""The stopping rule for screening, beside Callaghan and Müller-Hansen's hypergeometric rule.

Both rules watch the same screenings, and in effect look after every row.
"""

from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from joblib import Parallel, delayed
from scipy.stats import hypergeom
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from auctive import ActiveLearner, read_table
from auctive.arrays import Ints
from auctive.evaluation.stopping import Run, risks, too_many
from auctive.experiments.datasets import Dataset
from auctive.experiments.yardstick import yardstick_split
from benchmarks import SHARED, print_header, print_row

RECALL = CONFIDENCE = 0.95
MOST_POSITIVE = 0.1
BATCHES = 25
REVIEWS = ("bannach-brown-2019", "cohen-2006-adhd", "kitchenham-2010")

Outcome = tuple[float, ...]
"""The share of rows read by the fewest possible, ours and theirs; then whether each fell short."""


def screen(X: object, y: Ints, seed: int) -> Ints:
    """The labels in the order read, from one row of each class, by logistic regression."""
    rng = np.random.default_rng(seed)
    order = [int(rng.choice(np.flatnonzero(y == label))) for label in (1, 0)]
    model = LogisticRegression(class_weight="balanced", tol=1e-2)
    learner = ActiveLearner(X, model, "relevance", random_state=seed)
    learner.tell(order, y[order])
    while y[order].sum() < y.sum():
        rows = learner.ask(min(2 * len(order), len(y) // BATCHES))
        learner.tell(rows, y[rows])
        order.extend(rows)
    return np.append(y[order], np.zeros(len(y) - len(order), dtype=np.int64))


def gaps(labels: Ints) -> Iterator[tuple[int, int]]:
    """Each stretch of negatives that follows a positive. A rule's risk only falls along one."""
    positives = np.flatnonzero(labels).tolist()
    return zip([at + 1 for at in positives], [*positives[1:], len(labels)], strict=True)


def our_stop(labels: Ints) -> int:
    """The rows read when our rule first says stop, confirmed by a learner's own advice."""
    n, no_run = len(labels), Run(np.empty(0), np.empty(0))
    for found, (start, end) in enumerate(gaps(labels), 1):
        stop = start + np.argmax(risks(found, n - start, n, no_run, RECALL, 0) <= 1 - CONFIDENCE)
        if stop <= end:
            break
    learner = ActiveLearner(np.arange(n)[:, None] / n, LogisticRegression(), "relevance")
    asked = {"kind": "ask", "rows": list(range(n)), "audit": [], "chances": [], "share": 0.0}
    learner.restore([asked | {"pool": n, "left": n, "top": True}])
    for read in (stop - 1, stop):
        learner.tell(range(read), labels[:read])
        assert learner.advice(RECALL, CONFIDENCE).reached == (read == stop)
    return int(stop)


def their_stop(labels: Ints) -> int:
    """The same for the hypergeometric rule, which tests every window that ends at the last row."""
    after = np.append(0, np.flatnonzero(labels) + 1)

    def stops(found: int, read: int) -> bool:
        # Only windows that begin just after a positive can give the least p-value.
        starts, inside = after[: found + 1], found - np.arange(found + 1)
        missed = too_many(found, RECALL)
        if missed > len(labels) - read:
            return True
        urn = np.array([inside, len(labels) - starts, inside + missed, read - starts])
        urn = urn[:, hypergeom.logpmf(*urn) < np.log(1 - CONFIDENCE)]
        return bool((hypergeom.cdf(*urn) < 1 - CONFIDENCE).any())

    for found, (start, end) in enumerate(gaps(labels), 1):
        if end > start and stops(found, end):
            return start + bisect_left(range(start, end), True, key=partial(stops, found))
    return len(labels)


def judge(labels: Ints) -> Outcome:
    fewest = int(np.argmax(labels.cumsum() >= RECALL * labels.sum() - 1e-9)) + 1
    stops = our_stop(labels), their_stop(labels)
    return *(read / len(labels) for read in (fewest, *stops)), *(read < fewest for read in stops)


def table_orders(path: Path, seeds: int) -> Iterator[Ints]:
    """The yardstick's pool, with its positives thinned to a tenth at most."""
    dataset = Dataset.read(path)
    for seed in range(seeds):
        pool = yardstick_split(dataset, seed).pool
        y = dataset.labels[pool]
        pool = pool[(y == 0) | (y.cumsum() <= (y == 0).sum() * MOST_POSITIVE / (1 - MOST_POSITIVE))]
        yield screen(dataset.table.take(pool), dataset.labels[pool], seed)


def review_orders(name: str, seeds: int) -> Iterator[Ints]:
    frame = read_table(SHARED / "data" / "text" / f"{name}.csv.gz")
    texts = frame.select(pl.concat_str("title", "abstract", separator=" ", ignore_nulls=True))
    X = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(texts.to_series())
    y = frame[frame.columns[-1]].cast(pl.Int64).to_numpy()
    return (screen(X, y, seed) for seed in range(seeds))


def made_up_orders(hidden: float, seeds: int) -> Iterator[Ints]:
    """Of 1,500 rows, 20 to 120 are positive. A share lies anywhere, and the others come first."""
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        positives = int(rng.integers(20, 121))
        easy = positives - int(np.ceil(hidden * positives))
        yield np.append(np.ones(easy, int), rng.permutation(1500 - easy) < positives - easy)


def _judge_all(orders, source, seeds: int) -> list[Outcome]:
    return [judge(labels) for labels in orders(source, seeds)]


def main(seeds: int = 10, jobs: int = -1) -> None:
    """Stop at 95% recall with 95% confidence: `seeds` screenings of each table and review."""
    tables = sorted((SHARED / "data" / "tables").glob("*.csv.gz"))
    groups = {
        "Tables": (table_orders, tables, seeds),
        "Reviews": (review_orders, REVIEWS, seeds),
        "Useless ranking": (made_up_orders, [1.0], 20 * seeds),
        "Perfect ranking, but 6% of positives lie anywhere": (made_up_orders, [0.06], 20 * seeds),
    }
    read = "Fewest rows possible", "Rows read", "Rows read, hypergeometric"
    print_header("Screenings", "Runs", *read, "Fell short", "Fell short, hypergeometric")
    for name, (orders, sources, count) in groups.items():
        parts = Parallel(jobs)(delayed(_judge_all)(orders, source, count) for source in sources)
        outcomes = np.concatenate(parts)
        print_row(name, len(outcomes), *(f"{share:.1%}" for share in outcomes.mean(axis=0)))
