"""The AUC study's tables, with our figures beside the published ones."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from auctive.experiments.comparison import Comparison
from auctive.experiments.report.grid import Grid, number
from auctive.experiments.report.tables import median_utilisation, overview
from auctive.experiments.studies import auc_findings, published
from auctive.experiments.studies.auc_study import BOUNDS, EXPONENTS, MAIN
from auctive.experiments.studies.findings import findings_grid
from auctive.experiments.studies.parts import merged


def summary(parts: Mapping[str, Comparison]) -> Iterator[Grid]:
    yield findings_grid("Findings", auc_findings.findings(parts), auc_findings.NOTE)
    for model in ("svm", "naive-bayes"):
        if model in parts:
            yield _areas(parts[model], model)
    for start, suffix in ((15, ""), (100, "-100")):
        if found := [parts[model + suffix] for model in MAIN if model + suffix in parts]:
            together = merged(found)
            if together.datasets:
                yield replace(overview(together), title=f"Every method from {start} labels")
    if "other-candidates" in parts:
        yield _other_candidates(parts["other-candidates"])
    for name in ("candidate-counts", "true-probabilities", "repairs"):
        if name in parts:
            yield replace(overview(parts[name]), title=name.replace("-", " ").capitalize(), note="")
    if "bounds" in parts:
        yield _bounds(parts["bounds"])
    if "exponents" in parts:
        yield _exponents(parts["exponents"])


def _beside(ours: float, theirs: float) -> str:
    return f"{number(ours, 2)} ({number(theirs, 2)})"


def _areas(part: Comparison, model: str) -> Grid:
    methods = [f"{model}, {strategy}" for strategy in MAIN[model]]
    places = [list(published.SETTINGS).index(name) for name in part.datasets]
    ours = np.array([part.areas[method] for method in methods]).T
    theirs = np.array([published.AREAS[method] for method in methods]).T[places]
    rows = [
        [name, *map(_beside, a, b)] for name, a, b in zip(part.datasets, ours, theirs, strict=True)
    ]
    rows.append(["Mean", *map(_beside, ours.mean(axis=0), theirs.mean(axis=0))])
    ratios = [
        f"{median_utilisation(part.utilisation[m])} ({published.UTILISATION[m]})" for m in methods
    ]
    rows.append(["Median utilisation", *ratios])
    note = (
        f"Published figures are in brackets. The signs agree in {np.sum(ours * theirs > 0)} of "
        f"{ours.size} cells."
    )
    title = f"Area above Random from 15 labels: {model}"
    return Grid(title, ["Data set", *MAIN[model]], rows, note)


def _other_candidates(part: Comparison) -> Grid:
    rows = [
        [method, number(part.areas[method].mean(), 2), number(area, 2)]
        for method, area in published.OTHER_CANDIDATES.items()
    ]
    return Grid("Mean area with the other candidates", ["Method", "Here", "Published"], rows)


def _bounds(part: Comparison) -> Grid:
    finals = np.array([curves.means[:, -1] for curves in part.results.paired])
    settings = [published.SETTINGS[name] for name in part.datasets]
    theirs = np.array([[setting.svm_auc, setting.bayes_auc] for setting in settings])
    rows = [
        [name, number(svm, 2), *map(number, ours[:-1]), number(bayes, 2), number(ours[-1])]
        for name, ours, (svm, bayes) in zip(part.datasets, finals, theirs, strict=True)
    ]
    gaps = np.abs(finals - theirs[:, [0] * len(BOUNDS) + [1]]).mean(axis=0)
    rows.append(["Mean gap", "", *map(number, gaps[:-1]), "", number(gaps[-1])])
    header = ["Data set", "SVM, published", *(f"Bound {bound}" for bound in BOUNDS)]
    header += ["Naive Bayes, published", "Here"]
    return Grid("Random's final AUC under each reading of the SVM's bound", header, rows)


def _exponents(part: Comparison) -> Grid:
    rows = [
        [f"{curves.dataset}, bound {bound}", number(published.SETTINGS[curves.dataset].svm_auc, 2)]
        + [number(curves[f"bound {bound}, exponent {e}, random"][-1]) for e in EXPONENTS]
        for curves in part.results.paired
        for bound in BOUNDS
    ]
    header = ["Data set", "Published", *(number(exponent, 0) for exponent in EXPONENTS)]
    return Grid("Random's final AUC by the exponent of γ", header, rows)
