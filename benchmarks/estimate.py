"""The estimate's coverage, width and error, beside a uniform hold-out of as many labels."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl
from joblib import Parallel, delayed

from auctive.arrays import Floats, Ints
from auctive.experiments.datasets import Dataset
from auctive.experiments.loop import auc
from auctive.experiments.methods import Active
from auctive.experiments.yardstick import yardstick_split
from benchmarks import SHARED, print_header, print_row

LEAST_ROWS, LEAST_POSITIVES = 200, 10
ACTIVE_BATCHES, AUDIT = (20, 30, 40), 60
SHARE, SHARE_BATCHES = 0.2, {50: (10, 20, 20), 200: (50, 100), 500: (100, 200)}
HOLD_OUTS = 20
SEEDS_FOR_GAIN = 3
PARTS = {"audit": ("tables", 50), "share": ("tables", 4), "classes": ("multiclass", 10)}

Result = dict[str, Any]


class Run:
    """A learner on one seed's pool, with the labels hidden."""

    def __init__(self, dataset: Dataset, seed: int, method: Active) -> None:
        self.split = yardstick_split(dataset, seed)
        self.y = dataset.labels[self.split.pool]
        pool = dataset.table.take(self.split.pool)
        self.learner: Any = method.start(pool, len(dataset.classes), seed)
        self.rng = np.random.default_rng(seed)

    def label(self, rows: Ints) -> None:
        self.learner.tell(rows, self.y[rows])

    def unlabelled(self) -> tuple[Ints, Floats]:
        """The true labels and the scores of the rows that have not been labelled."""
        rows = np.delete(np.arange(len(self.y)), list(self.learner.labels))
        scores = self.learner.scores() if self.learner.ready else np.zeros(len(self.y))
        return self.y[rows], scores[rows]

    def hold_out(self, size: int) -> Result:
        """The error of uniform hold-outs, each against the same scores' AUC on the other rows."""
        y, scores = self.unlabelled()
        errors = []
        for _ in range(HOLD_OUTS):
            held = self.rng.permutation(len(y)) < size
            if np.ptp(y[held]) and np.ptp(y[~held]):
                errors.append(abs(auc(y[held], scores[held]) - auc(y[~held], scores[~held])))
        return {"usable": len(errors), "hold_out": float(np.sum(errors))}

    def judged(self) -> Result | None:
        y, scores = self.unlabelled()
        if len(y) < LEAST_ROWS or np.count_nonzero(y) < LEAST_POSITIVES:
            return None
        estimate, truth = self.learner.estimate(), auc(y, scores)
        if estimate.auc is None:
            return {"covered": False, "refused": True}
        result = {"covered": estimate.low <= truth <= estimate.high, "refused": False}
        result |= {"width": estimate.high - estimate.low, "error": estimate.auc - truth}
        if estimate.depth:
            top = y[np.argsort(-scores, kind="stable")[: estimate.depth]]
            counts = {"precision": top.mean(), "recall": top.sum() / y.sum()}
            for name, value in (counts | {"positives_left": y.sum()}).items():
                interval = getattr(estimate, name)
                result[name] = bool(interval and interval.low <= value <= interval.high)
        return result


def audit_at_the_end(dataset: Dataset, seed: int, model: str, strategy: str) -> Iterator[Result]:
    run = Run(dataset, seed, Active.of(model, strategy))
    if len(run.y) < LEAST_ROWS + len(run.split.start) + sum(ACTIVE_BATCHES) + AUDIT:
        return
    run.label(run.split.start)
    for n in ACTIVE_BATCHES:
        run.label(run.learner.ask(n))
    hold_out = run.hold_out(AUDIT)
    run.label(run.learner.audit(AUDIT))
    if (result := run.judged()) is None:
        return
    if seed < SEEDS_FOR_GAIN:
        test, y = dataset.table.take(run.split.test), dataset.labels[run.split.test]
        expected, before = run.learner.advice().gain, auc(y, run.learner.scores(test))
        run.label(run.learner.ask(50))
        result |= {"expected": expected, "gain": auc(y, run.learner.scores(test)) - before}
    yield result | hold_out | {"labels": "100 + 60"}


def audit_mixed_in(dataset: Dataset, seed: int, model: str, strategy: str) -> Iterator[Result]:
    """From no labels at all, as a project starts."""
    run = Run(dataset, seed, Active.of(model, strategy, audit_share=SHARE))
    for labels, batches in SHARE_BATCHES.items():
        if len(run.y) < LEAST_ROWS + labels:
            return
        for n in batches:
            run.label(run.learner.ask(n))
        if (result := run.judged()) is not None:
            yield result | run.hold_out(round(SHARE * labels)) | {"labels": str(labels)}


def _on_table(path: Path, part: str, seeds: int, model: str, strategy: str) -> list[Result]:
    dataset, runs = Dataset.read(path), audit_mixed_in if part == "share" else audit_at_the_end
    return [
        result | {"table": dataset.name}
        for seed in range(seeds)
        for result in runs(dataset, seed, model, strategy)
    ]


def _summary(results: pl.DataFrame, by: str) -> pl.DataFrame:
    answered = ~pl.col("refused")
    # A run weighs in the ratio as often as its hold-outs had both classes.
    ratio = (pl.col("error").abs() * pl.col("usable")).sum() / pl.col("hold_out").filter(
        answered
    ).sum()
    return results.group_by(by, maintain_order=True).agg(
        runs=pl.len(),
        refused=pl.col("refused").mean(),
        covered=pl.col("covered").mean(),
        width=pl.col("width").mean(),
        error=pl.col("error").abs().mean(),
        bias=pl.col("error").mean(),
        over_hold_out=ratio,
    )


def _show(title: str, frame: pl.DataFrame) -> None:
    print(f"\n{title}\n")
    print_header(*frame.columns)
    for row in frame.iter_rows():
        print_row(*(f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row))


def main(
    *,
    part: Literal["all", "audit", "share", "classes"] = "all",
    seeds: int | None = None,
    model: str = "auto",
    strategy: str = "auto",
    jobs: int = -1,
) -> None:
    """How often the 90% interval holds the true AUC of the scores on the unlabelled rows.

    Parameters
    ----------
    part
        audit: 100 active labels, then 60 audit labels. share: a fifth of all rows asked for are
        audit rows. classes: as audit, on the tables with many classes.
    seeds
        In place of 50, 4 and 10 for those parts.
    """
    for name in PARTS if part == "all" else [part]:
        folder, count = PARTS[name][0], seeds or PARTS[name][1]
        paths = sorted((SHARED / "data" / folder).glob("*.csv.gz"))
        tables = Parallel(jobs)(delayed(_on_table)(p, name, count, model, strategy) for p in paths)
        results = pl.DataFrame([run for table in tables for run in table], infer_schema_length=None)
        _show(f"Part {name}, {count} seeds", _summary(results, "labels"))
        if counts := [c for c in ("precision", "recall", "positives_left") if c in results]:
            covered = results.group_by("labels", maintain_order=True).agg(pl.col(counts).mean())
            _show("Coverage of the other intervals, at depth 100, where given", covered)
        if "gain" in results:
            gains = results.drop_nulls("expected").select(
                runs=pl.len(),
                mean_expected=pl.mean("expected"),
                mean_gained=pl.mean("gain"),
                error=(pl.col("gain") - pl.col("expected")).abs().mean(),
                correlation=pl.corr("gain", "expected"),
            )
            _show("Test AUC gained from the next 50 labels", gains)
        if name != "share":
            _show("By table, least covered first", _summary(results, "table").sort("covered"))
