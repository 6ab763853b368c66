"""Run a study, write each part's report, and sum it up beside the published results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from auctive.errors import AuctiveError, unknown
from auctive.experiments.comparison import Comparison
from auctive.experiments.report.grid import Grid
from auctive.experiments.runner import Runner
from auctive.experiments.studies import auc_study, auc_summary, few_labels
from auctive.experiments.studies.findings import sizes_grid
from auctive.experiments.studies.parts import Size, run_parts

STUDIES = {
    "auc-study": (auc_study.parts, auc_study.QUICK, auc_summary.summary),
    "few-labels": (few_labels.parts, few_labels.QUICK, few_labels.summary),
}
SMALLER = "This is less than the full study, so a finding may hold or fail here by chance."


@dataclass(frozen=True, eq=False)
class Reproduction:
    study: str
    size: Size
    parts: Mapping[str, Comparison]

    @cached_property
    def summary(self) -> str:
        """In Markdown: the size that was run, the findings, and our tables beside the study's."""
        whole = {name: part for name, part in self.parts.items() if part.results.has_every_method}
        sections = [_section(sizes_grid(self.parts))]
        results = [part.results for part in self.parts.values()]
        if self.size.is_reduced or any(len(r.finished) < len(r.planned) for r in results):
            sections.append(SMALLER)
        if short := [name for name in self.parts if name not in whole]:
            sections.append(f"Left out below, as not every method finished: {', '.join(short)}.")
        sections += [_section(grid) for grid in STUDIES[self.study][2](whole) if grid.rows]
        return "\n\n".join(sections) + "\n"

    def save(self, folder: Path) -> None:
        """Write summary.md, and a folder with a report for each part."""
        (folder / "summary.md").write_text(self.summary, encoding="utf-8")
        for name, part in self.parts.items():
            if part.results.outcomes:
                part.save(folder / name)


def _section(grid: Grid) -> str:
    return f"### {grid.title}\n\n{grid.markdown()}\n\n{grid.note}".strip()


def reproduce(
    study: str,
    data: Path | None,
    runner: Runner,
    *,
    quick: bool = False,
    parts: Sequence[str] = (),
    **sizes: Any,
) -> Reproduction:
    """`sizes` are fields of `Size`, and None keeps the usual one."""
    plan, quick_size, _ = STUDIES[study]
    size = replace(
        quick_size if quick else Size(), **{k: v for k, v in sizes.items() if v is not None}
    )
    if data is not None and not data.is_dir():
        raise AuctiveError(f"There is no folder {data}. Correct --data, or leave it out.")
    planned = plan(data, size)
    for name in set(parts) - planned.keys():
        raise unknown("part", name, planned)
    names = dict.fromkeys(name for part in planned.values() for name in part.datasets)
    for name in set(sizes.get("datasets") or ()) - names.keys():
        raise unknown("data set", name, names)
    chosen = {name: planned[name] for name in parts or planned}
    return Reproduction(study, size, run_parts(chosen, size, runner))
