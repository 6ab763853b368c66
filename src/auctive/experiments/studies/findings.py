"""What the summaries of both studies share: findings, sizes, and where the default stands."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from auctive.experiments.comparison import Comparison
from auctive.experiments.protocols import score_name
from auctive.experiments.report.grid import Best, Grid, number


class Finding(NamedTuple):
    claim: str
    published: str
    ours: str
    holds: bool


def findings_grid(title: str, findings: Iterable[Finding], note: str = "") -> Grid:
    rows = [(*finding[:3], "yes" if finding.holds else Best("no")) for finding in findings]
    return Grid(title, ["Finding", "Published", "Here", "Holds"], rows, note, text_columns=4)


def sizes_grid(parts: Mapping[str, Comparison]) -> Grid:
    """What was really run, which may be less than what was asked for."""

    def span(counts: Sequence[int]) -> str:
        return " to ".join(dict.fromkeys(f"{n:,}" for n in (min(counts), max(counts))))

    rows = []
    for title, part in parts.items():
        counts, paired = ["0", "", "", ""], part.results.paired
        if paired:
            counts = [
                str(len(paired)),
                span([len(set(curves.folds)) for curves in paired]),
                span([len(curves.folds) for curves in paired]),
                span([curves.sizes[-1] for curves in paired]),
            ]
        rows.append([title, *counts, str(len(part.failures))])
    header = ["Part", "Data sets", "Test sets", "Runs a method", "Final labels", "Failed runs"]
    return Grid("Size of this run", header, rows, "Test sets and runs are for each data set.")


def mean_scores(part: Comparison) -> dict[str, float]:
    """Each method's score over the data sets, best first."""
    return best_first(dict(zip(part.methods, part.scores.mean(axis=0), strict=True)))


def best_first(values: Mapping[str, float]) -> dict[str, float]:
    return dict(sorted(values.items(), key=lambda item: -item[1]))


def listed(values: Mapping[str, float], digits: int = 2, most: int | None = None) -> str:
    return "; ".join(f"{name} {number(v, digits)}" for name, v in list(values.items())[:most])


def comes_first(part: Comparison, method: str, where: str) -> Finding:
    means = mean_scores(part)
    rival = next(name for name in means if name != method)
    ours, theirs = (part.scores[:, part.methods.index(name)] for name in (method, rival))
    place = list(means).index(method) + 1
    measured = (
        f"place {place} of {len(means)}; {number(means[method])} against {number(means[rival])} "
        f"for {rival}, which it beats on {np.sum(ours > theirs)} of {len(ours)} data sets"
    )
    claim = f"Our goal: {method} has the highest {score_name(part.protocol)} {where}"
    return Finding(claim.replace("Mean AUC", "mean AUC"), "", measured, place == 1)
