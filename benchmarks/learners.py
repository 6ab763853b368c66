"""Training times of the 23 classic learners beside Weka's and Khiops's."""

import re
import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

import arff
import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from auctive.data.reading import as_table
from auctive.models.names import FEW_LABELS_STUDY, make_model
from benchmarks import SHARED, machine, print_header, print_row

DRIVERS = Path(__file__).parent / "drivers"
WEKA = {
    "naive-bayes": "bayes.NaiveBayes",
    "naive-bayes-mdl": "bayes.NaiveBayes -D",
    "bayes-net": "bayes.BayesNet -D",
    "c45": "trees.J48",
    "cart": "trees.SimpleCart",
    "adtree": "trees.ADTree",
    "logistic": "functions.Logistic -M 100",
    "forest-10": "trees.RandomForest -I 10",
    "forest-40": "trees.RandomForest -I 40",
    "vfi": "misc.VFI -B 0.6",
    "vfi-unweighted": "misc.VFI -C",
}


def main(
    khiops_python: Path = Path(".benchmarks/khiops/bin/python"),
    weka_jar: Path = Path("/usr/share/java/weka.jar"),
    table: str = "credit-g",
    sizes: tuple[int, ...] = (256, 3_000, 50_000),
    models: tuple[str, ...] = tuple(FEW_LABELS_STUDY),
    seconds: float = 1.0,
) -> None:
    """Time the training call of each learner and of its peer, on one thread.

    Parameters
    ----------
    khiops_python
        The Python of an environment that has the khiops package.
    weka_jar
        Weka 3.6, as Debian's weka package installs it.
    table
        The public table whose columns the rows are drawn from.
    seconds
        How long Weka warms up, and then how long it is timed. The median fit counts.
    """
    for peer in (khiops_python, weka_jar):
        if not peer.exists():
            sys.exit(f"{peer} is missing. docs/learners.md says how to install Weka and Khiops.")
    times = {}
    with TemporaryDirectory() as name, threadpool_limits(1):
        folder = Path(name)
        _run("javac", "-cp", weka_jar, "-d", folder, DRIVERS / "TimeWeka.java")
        for size in sizes:
            frame = draw(table, size)
            theirs = weka_times(frame, [m for m in models if m in WEKA], weka_jar, folder, seconds)
            if set(models) - set(WEKA):
                theirs |= khiops_times(frame, khiops_python, folder)
            for model in models:
                times[model, size] = our_time(model, frame, seconds / 5), theirs.get(model)
    print(f"Columns of {table}; {machine()}. Milliseconds: ours / the peer's (times faster).\n")
    report(times, models, sizes)


def draw(table: str, size: int) -> pl.DataFrame:
    """Draw a class, then each cell from that class's rows, with a little noise on numbers."""
    real = pl.read_csv(SHARED / "data" / "tables" / f"{table}.csv.gz", infer_schema_length=None)
    rng = np.random.default_rng(0)
    labels = real.drop_in_place("label").to_numpy()
    drawn = rng.choice(labels, size)
    columns = {}
    for j, column in enumerate(real):
        by_class = [rng.choice(np.flatnonzero(labels == c), size) for c in (0, 1)]
        cells = column.gather(np.choose(drawn, by_class))
        if column.dtype.is_numeric():
            columns[f"x{j}"] = (cells + pl.Series(rng.normal(0, column.std() / 10, size))).round(2)
        else:
            columns[f"x{j}"] = cells.cast(pl.String).cast(pl.Enum(_levels(column)))
    return pl.DataFrame(
        columns | {"label": pl.Series(drawn.astype(str), dtype=pl.Enum(["0", "1"]))}
    )


def our_time(name: str, frame: pl.DataFrame, seconds: float) -> float:
    table = as_table(frame.drop("label"), prune=False)
    labels = frame["label"].to_physical().to_numpy().astype(np.int64)
    model = make_model(name)
    model.train(table.take(slice(3000)), labels[:3000], 2)
    taken: list[float] = []
    while sum(taken) < seconds:
        start = time.perf_counter()
        model.train(table, labels, 2)
        taken.append(time.perf_counter() - start)
    return median(taken)


def weka_times(
    frame: pl.DataFrame, models: list[str], jar: Path, folder: Path, seconds: float
) -> dict[str, float]:
    kinds = [
        (c.name, "NUMERIC" if c.dtype.is_numeric() else list(c.dtype.categories)) for c in frame
    ]
    rows = folder / "rows.arff"
    text = arff.dumps({"relation": "rows", "attributes": kinds, "data": frame.rows()})
    rows.write_text(text, encoding="utf-8")
    java = ["java", "-XX:+UseSerialGC", "-Xms2g", "-Xmx4g", "-cp", f"{jar}:{folder}", "TimeWeka"]
    times = {}
    for model in models:
        fits = _run(*java, rows, seconds, *f"weka.classifiers.{WEKA[model]}".split())
        times[model] = median(map(float, fits.split()))
    return times


def khiops_times(frame: pl.DataFrame, python: Path, folder: Path) -> dict[str, float]:
    """Khiops 11 prepares supervised data by MODL alone, so only two variants have a peer."""
    frame.write_csv(folder / "rows.csv")
    kinds = [f"{'Numerical' if c.dtype.is_numeric() else 'Categorical'} {c.name};" for c in frame]
    dictionary = "\n".join(["Dictionary rows", "{", *kinds, "};"])
    (folder / "rows.kdic").write_text(dictionary, encoding="utf-8")
    log = _run(python, DRIVERS / "time_khiops.py", folder / "rows.csv", folder)
    preparation = _logged(log, "Data preparation time")
    selection = _logged(log, "SNB train time")
    return {"nb-modl-modl": preparation, "snb-modl-modl": preparation + selection}


def report(times: dict, models: tuple[str, ...], sizes: tuple[int, ...]) -> None:
    print_header("Learner", *(f"{size:,} rows" for size in sizes))
    for model in models:
        print_row(f"`{model}`", *(_cell(*times[model, size]) for size in sizes))
    pairs = [[times[model, size] for model in models] for size in sizes]
    ratios = [[theirs / ours for ours, theirs in column if theirs] for column in pairs]
    for name, summary in (("Geometric mean", geometric_mean), ("Least", min)):
        print_row(name, *(f"{summary(r):.1f}×" if r else "" for r in ratios))


def _cell(ours: float, theirs: float | None) -> str:
    shown = [f"{float(f'{1000 * t:.3g}'):,g}" for t in (ours, theirs) if t]
    return " / ".join(shown) + (f" ({theirs / ours:.1f}×)" if theirs else "")


def _levels(column: pl.Series) -> pl.Series:
    return column.cast(pl.String).drop_nulls().unique().sort()


def _logged(log: str, step: str) -> float:
    found = re.search(rf"{step}: (\d+):(\d+):([\d.]+)", log)
    if found is None:
        sys.exit(f"Khiops's log has no line {step!r}:\n{log}")
    hours, minutes, seconds = map(float, found.groups())
    return 3600 * hours + 60 * minutes + seconds


def _run(*command: object) -> str:
    return subprocess.run(
        list(map(str, command)), stdout=subprocess.PIPE, text=True, check=True
    ).stdout
