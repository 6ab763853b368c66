"""Each feature through the library, the commands and the page, beside a plain forest."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, Request, build_opener

import numpy as np
import polars as pl
from sklearn.model_selection import cross_val_score

from auctive import ActiveLearner
from benchmarks import machine, print_header, print_row
from benchmarks.drivers import plain_forest
from benchmarks.drivers.browser import Server
from benchmarks.project import ENVIRONMENT, run

LABELS = 100
SHAPES = {
    "small": (1_000, 10, 0, 0),
    "narrow": (200_000, 4, 0, 0),
    "wide": (5_000, 2_000, 0, 0),
    "categories": (50_000, 2, 10, 0),
    "texts": (10_000, 0, 0, 300),
}
"""Rows, numbers, categories of up to 2,000 levels, and words of text."""

Timings = Iterator[tuple[str, float, float]]
"""A feature, our seconds, and the baseline's."""


def invented(rows: int, numbers: int, categories: int, words: int):
    rng = np.random.default_rng(0)
    y = (rng.random(rows) < 0.3).astype(int)
    columns = {f"x{j}": (rng.normal(size=rows) + y * (j < 3)).round(4) for j in range(numbers)}
    vocabulary = pl.Series(["".join(w) for w in rng.choice(list("etaoinshrdlu"), (20_000, 7))])

    def drawn(count: int, levels: int) -> pl.Series:
        """By Zipf's law, with the positives one word further along."""
        places = (levels ** rng.random((rows, count))).astype(int) - 1 + y[:, None]
        return vocabulary.gather(places.ravel())

    columns |= {f"kind{j}": drawn(1, 2_000) for j in range(categories)}
    if words:
        columns["text"] = drawn(words, 19_999).reshape((rows, words)).arr.join(" ")
    return pl.DataFrame(columns), y


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def library(frame: pl.DataFrame, y: np.ndarray) -> Timings:
    table, known, held = frame.to_pandas(), np.arange(LABELS), {}
    encoder, forest = plain_forest.encoder(table), plain_forest.forest()

    def start() -> None:
        held["learner"] = ActiveLearner(frame, random_state=0)
        held["learner"].tell(known, y[known])
        held["rows"] = held["learner"].ask(10)

    def step() -> None:
        learner.tell(held["rows"], y[held["rows"]])
        held["rows"] = learner.ask(10)

    def plain_step() -> None:
        forest.fit(X[known], y[known]).predict_proba(X)

    ours, encoding = seconds(start), seconds(lambda: held.update(X=encoder.fit_transform(table)))
    learner, X = held["learner"], held["X"]
    plain = seconds(plain_step)
    yield "Library: the first ten rows", ours, encoding + plain
    yield "Library: `tell` and `ask(10)`", np.mean([seconds(step) for _ in range(3)]), plain
    rows = learner.audit(30)
    learner.tell(rows, y[rows])
    yield "Library: `tell` and `scores()`", seconds(learner.scores), plain
    on_new = seconds(lambda: forest.predict_proba(encoder.transform(table)))
    yield "Library: `scores(X_new)`", seconds(lambda: learner.scores(frame)), on_new
    folds = seconds(lambda: cross_val_score(forest, X[known], y[known], scoring="roc_auc"))
    yield "Library: `estimate()`", seconds(learner.estimate), folds


def commands(folder: Path, y: np.ndarray, script: float) -> Timings:
    def timed(line: str) -> tuple[str, float, float]:
        return f"`auctive {line.split(' p.')[0].split(' rows')[0]}`", run(folder, line)[0], script

    yield timed("init rows.csv -o p.auctive --label label")
    yield timed("ask p.auctive -n 60 -o todo.csv")
    todo = pl.read_csv(folder / "todo.csv", infer_schema=False)
    todo.with_columns(auctive_label=y[todo["auctive_row"].cast(int)]).write_csv(folder / "todo.csv")
    yield timed("tell p.auctive todo.csv")
    yield timed("status p.auctive")
    yield timed("rank p.auctive -o ranked.csv")
    yield timed("rank --explain p.auctive --top 100 -o why.csv")


def page(project: Path, script: float) -> Timings:
    began = time.perf_counter()
    with Server(project, **ENVIRONMENT) as server:
        home, token = server.address.split("?token=")

        def call(path: str, body: dict | None = None) -> None:
            data = None if body is None else json.dumps(body).encode()
            request = Request(f"{home}api/{path}", data, {"Authorization": f"Bearer {token}"})
            with build_opener(ProxyHandler({})).open(request) as answer:
                answer.read()

        call("next", {})
        yield "Page: from the command to the first row", time.perf_counter() - began, script
        for name, path in {
            "search": "search?text=eta",
            "progress": "progress",
            "download the ranking": "download/ranking.csv",
        }.items():
            yield f"Page: {name}", seconds(lambda path=path: call(path)), script


def measure(shape: tuple[int, ...]) -> Timings:
    frame, y = invented(*shape)
    yield from library(frame, y)
    with TemporaryDirectory() as name:
        folder, labels = Path(name), pl.Series(y).scatter(np.arange(LABELS, len(y)), None)
        frame.with_columns(label=labels).write_csv(folder / "rows.csv")
        line = [sys.executable, plain_forest.__file__, "rows.csv", "plain.csv"]
        script = seconds(lambda: subprocess.run(line, cwd=folder, env=ENVIRONMENT, check=True))
        yield from commands(folder, y, script)
        yield from page(folder / "p.auctive", script)


def starts() -> Iterator[tuple[str, float]]:
    """With a cache of compiled loops that is empty at first."""
    with TemporaryDirectory() as cache:
        environment = ENVIRONMENT | {"NUMBA_CACHE_DIR": cache}
        for name, line in {
            "`auctive --help`": "--help",
            "`auctive simulate --budget 20`, the first time": "simulate --budget 20",
            "The same again": "simulate --budget 20",
        }.items():
            command = [sys.executable, "-m", "auctive", *line.split()]
            began = time.perf_counter()
            subprocess.run(command, env=environment, check=True, capture_output=True)
            yield name, time.perf_counter() - began


def main(*shapes: str) -> None:
    """Time the named shapes of table, or all: seconds, and their ratio to the baseline."""
    for _ in measure((300, 2, 1, 20)):  # So that compiling is not counted.
        pass
    columns = {name: list(measure(SHAPES[name])) for name in shapes or SHAPES}
    print(f"{machine()}\n")
    print_header("Feature", *map(str.capitalize, columns))
    for row in zip(*columns.values(), strict=True):
        print_row(row[0][0], *(f"{ours:.2f} ({ours / plain:.1f})" for _, ours, plain in row))
    print()
    print_header("Start", "Seconds")
    for name, took in starts():
        print_row(name, f"{took:.1f}")
