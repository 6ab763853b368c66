"""Finding every relevant record of a systematic review, beside ASReview with its defaults."""

import json
import subprocess
from pathlib import Path

import joblib
import numpy as np
import polars as pl

from auctive import ActiveLearner
from auctive.data.embeddings import Embedder
from auctive.data.reading import as_table
from benchmarks import SHARED, STORE, print_header, print_row

REVIEWS = ("cohen-2006-adhd", "kitchenham-2010", "bannach-brown-2019")
PEER = "asreview==3.0.8"
DRIVER = Path(__file__).parent / "drivers" / "run_asreview.py"
FOLDER = STORE / "screening"


def main(seeds: int = 10, growth: float = 0.1, embeddings: bool = True) -> None:
    """Read each review from the top until its last relevant record is found.

    ASReview runs in an environment of its own, which uv makes, and its runs are kept.

    Parameters
    ----------
    seeds
        How many starts. Each is one relevant and one irrelevant record, the same for every tool.
    growth
        A batch is this share of the records read so far, or one record if that is more.
    embeddings
        Whether to run auctive with embeddings as well as without.
    """
    FOLDER.mkdir(parents=True, exist_ok=True)
    print_header("Review", "Tool", "Loss", "Against ASReview", "Rows to 95% recall", text_columns=2)
    means: dict[str, list[np.ndarray]] = {}
    for name in REVIEWS:
        rows = pl.read_csv(SHARED / "data" / "text" / f"{name}.csv.gz")
        # Some reviews list the relevant records first, and a tie must not be broken by that.
        rows = rows[np.random.default_rng(0).permutation(len(rows))]
        rows, labels = rows.drop("label").fill_null(""), rows["label"].to_numpy()
        starts = [start_of(labels, seed) for seed in range(seeds)]
        orders = {"ASReview": peer_orders(rows, labels, starts, growth)}
        orders["auctive"] = [our_order(rows, labels, start, growth) for start in starts]
        if embeddings:
            embedder = _embedder(name, rows)
            orders["auctive, embeddings"] = [
                our_order(rows, labels, start, growth, embedder) for start in starts
            ]
        figures = {
            tool: np.array([measures(order, labels) for order in found])
            for tool, found in orders.items()
        }
        _print(f"{name} ({len(rows):,} rows, {labels.sum()} relevant)", figures)
        for tool, values in figures.items():
            means.setdefault(tool, []).append(values)
    _print("Mean", {tool: np.mean(values, axis=0) for tool, values in means.items()})


def start_of(labels: np.ndarray, seed: int) -> list[int]:
    rng = np.random.default_rng(seed)
    return [int(rng.choice(np.flatnonzero(labels == label))) for label in (1, 0)]


def measures(order: list[int], labels: np.ndarray) -> tuple[float, int]:
    """ASReview's normalised loss, leaving out the start as it does, and the rows to 95% recall.

    The loss is the share of pairs in which an irrelevant record is read before a relevant one.
    """
    read = labels[order]
    late = np.cumsum(1 - read[2:]) @ read[2:]
    pairs = (labels.sum() - 1) * (len(labels) - labels.sum() - 1)
    return late / pairs, int(np.argmax(read.cumsum() >= 0.95 * labels.sum())) + 1


def our_order(
    rows: pl.DataFrame,
    labels: np.ndarray,
    start: list[int],
    growth: float,
    embeddings: Embedder | None = None,
) -> list[int]:
    learner = ActiveLearner(rows, strategy="relevance", embeddings=embeddings, random_state=0)
    order, batch = list(start), start
    while labels[order].sum() < labels.sum():
        learner.tell(batch, labels[batch])
        batch = learner.ask(max(1, int(growth * len(order)))).tolist()
        order += batch
    return order


def peer_orders(
    rows: pl.DataFrame, labels: np.ndarray, starts: list[list[int]], growth: float
) -> list[list[int]]:
    job = {"rows": rows.to_dict(as_series=False), "labels": labels.tolist(), "growth": growth}
    key = joblib.hash([json.dumps(job), PEER, DRIVER.read_bytes()])
    files = [FOLDER / f"{key}-{first}-{second}.json" for first, second in starts]
    to_do = {file: start for file, start in zip(files, starts, strict=True) if not file.exists()}
    if to_do:
        done = subprocess.run(
            ["uv", "tool", "run", "--quiet", "--from", PEER, "python", DRIVER],
            input=json.dumps(job | {"starts": list(to_do.values())}),
            stdout=subprocess.PIPE,
            text=True,
            check=True,
        )
        for file, order in zip(to_do, json.loads(done.stdout), strict=True):
            file.write_text(json.dumps(order))
    return [json.loads(file.read_text()) for file in files]


def _embedder(name: str, rows: pl.DataFrame) -> Embedder:
    embedder = Embedder()
    file = FOLDER / f"{name}-{joblib.hash(embedder.model)}.vectors"
    if file.exists():
        embedder.restore(file.read_bytes())
    file.write_bytes(embedder.saved(as_table(rows).texts))
    return embedder


def _print(review: str, figures: dict[str, np.ndarray]) -> None:
    peer = figures["ASReview"][:, 0]
    for tool, values in figures.items():
        loss, rows = values.mean(axis=0)
        gaps = (values[:, 0] - peer) / peer.mean()
        error = f" ± {gaps.std(ddof=1) / np.sqrt(len(gaps)):.0%}" if len(gaps) > 1 else ""
        first = tool == "ASReview"
        against = "" if first else f"{gaps.mean():+.0%}{error}"
        print_row(review * first, tool, f"{loss:.4f}", against, f"{rows:,.0f}")
