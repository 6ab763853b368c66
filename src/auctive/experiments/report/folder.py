"""Everything that a comparison writes: tidy results, LaTeX tables, SVG figures and the page."""

import json
import platform
import re
from base64 import b64encode
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure

from auctive.data.files import write_table
from auctive.experiments.comparison import Comparison
from auctive.experiments.loop import Method
from auctive.experiments.methods import LIBRARIES, Active
from auctive.experiments.protocols import Doubling
from auctive.experiments.report import figures
from auctive.experiments.report.grid import Best, Grid
from auctive.experiments.report.tables import significance, tables

MOST_CSV_ROWS = 1_000_000
"""More would not open in a spreadsheet, and the Parquet file has them all."""
VERSIONS = {"auctive": version("auctive"), "python": platform.python_version(), **LIBRARIES}


def write(comparison: Comparison, folder: Path) -> Path:
    for inner in ("figures", "tables"):
        (folder / inner).mkdir(parents=True, exist_ok=True)
    settings = _settings(comparison)
    _write_results(comparison, settings, folder)
    grids = tables(comparison) if comparison.datasets else {}
    for name, grid in grids.items():
        _write_latex(grid, folder, name)
    ranks = None
    if "wilcoxon" in grids:
        ranks = _write_figure(figures.rank_diagram(comparison.ranking), folder, "ranks")
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    environment.tests["best"] = lambda cell: isinstance(cell, Best)
    page = environment.get_template("report.html").render(
        settings=settings,
        grids=grids,
        ranks=ranks,
        datasets=[_write_dataset(comparison, at, folder) for at in range(len(comparison.datasets))],
        failed=comparison.results.failure_summary(),
        failures=_failures(comparison),
    )
    (folder / "report.html").write_text(page, encoding="utf-8")
    return folder / "report.html"


def _settings(comparison: Comparison) -> dict[str, Any]:
    runs, protocol = comparison.results.outcomes, comparison.protocol
    datasets = {run.trial.dataset.name: run.trial.dataset for run in runs}
    methods = {run.method.name: run.method for run in runs}
    return {
        "description": str(protocol),
        "protocol": {"name": protocol.name, **asdict(protocol)},
        "datasets": {n: {"description": str(d), "digest": d.digest} for n, d in datasets.items()},
        "methods": {name: _described(method) for name, method in methods.items()},
        "versions": VERSIONS,
    }


def _described(method: Method) -> str:
    text = (
        f"{method.model!r} with {method.strategy!r}" if isinstance(method, Active) else repr(method)
    )
    return re.sub(r" at 0x\w+", "", text)


def _write_results(comparison: Comparison, settings: dict[str, Any], folder: Path) -> None:
    text = json.dumps(settings, indent=2, ensure_ascii=False, default=str)
    (folder / "settings.json").write_text(text, encoding="utf-8")
    curves = comparison.curves.with_columns(auctive_version=pl.lit(VERSIONS["auctive"]))
    curves.write_parquet(folder / "curves.parquet", metadata={"auctive": text})
    frames = {"curves": curves, "summary": comparison.summary, "failures": comparison.failures}
    for name, frame in frames.items():
        if 0 < len(frame) <= MOST_CSV_ROWS:
            write_table(frame, folder / f"{name}.csv")
        else:
            # One from an earlier comparison in this folder would pass for this one's.
            (folder / f"{name}.csv").unlink(missing_ok=True)


def _write_dataset(comparison: Comparison, at: int, folder: Path) -> dict[str, Any]:
    curves, grid = comparison.results.paired[at], significance(comparison, at)
    stems = [re.sub(r"\W+", "-", name.casefold())[:80].strip("-") for name in comparison.datasets]
    stem = stems[at] if stems.count(stems[at]) == 1 else f"{stems[at]}.{at + 1}"
    figure = figures.learning_curves(curves, doubling=isinstance(comparison.protocol, Doubling))
    _write_latex(grid, folder, f"significance-{stem}")
    image = _write_figure(figure, folder, f"curves-{stem}")
    return {"name": curves.dataset, "runs": len(curves.folds), "image": image, "grid": grid}


def _write_latex(grid: Grid, folder: Path, stem: str) -> None:
    (folder / "tables" / f"{stem}.tex").write_text(grid.latex(), encoding="utf-8")


def _write_figure(figure: Figure, folder: Path, stem: str) -> str:
    """Save it, and return it as an address that a page can hold."""
    path = folder / "figures" / f"{stem}.svg"
    figures.save(figure, path)
    return f"data:image/svg+xml;base64,{b64encode(path.read_bytes()).decode()}"


def _failures(comparison: Comparison) -> Grid:
    kinds = comparison.failures.group_by("dataset", "method", maintain_order=True)
    counted = kinds.agg(pl.col("error").first(), pl.len().cast(pl.String))
    note = (
        "A trial that one method did not finish is left out of the statistics for all, and a "
        "method that never finished is left out altogether. failures.csv has the tracebacks."
    )
    header = ["Data set", "Method", "First error", "Runs"]
    return Grid("Failed runs", header, counted.rows(), note, text_columns=3)
