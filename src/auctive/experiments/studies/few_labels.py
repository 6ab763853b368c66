"""The few-labels study (Salperwyck and Lemaire, 2010): its experiment and its findings."""

from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path

import numpy as np

from auctive.experiments.comparison import Comparison
from auctive.experiments.protocols import Doubling
from auctive.experiments.report.grid import Grid, number
from auctive.experiments.studies import sources
from auctive.experiments.studies.findings import (
    Finding,
    best_first,
    comes_first,
    findings_grid,
    listed,
    mean_scores,
)
from auctive.experiments.studies.parts import Part, Size, merged
from auctive.models.names import FEW_LABELS_STUDY, make_model

QUICK = Size(repeats=2, queries=64, datasets=("ada", "colic", "diabetes", "vote"))
FEW = 16
"""The smallest training sets run from 2 labels to this."""
NOTE = (
    "Places are among the study's 23 learners, by mean ALC. The challenge's entries are not to "
    "hand, so the finding that a good learner with random labels comes close to them is not tested."
)


def parts(folder: Path | None, size: Size) -> dict[str, Part]:
    protocol = Doubling(size.repeats, budget=size.queries)
    groups = {"challenge": sources.challenge_sets(folder), "tables": sources.other_tables(folder)}
    return {
        title: Part(
            {name: partial(source.load, name, folder) for name, source in group.items()},
            lambda _: protocol,
            lambda _: [({name: make_model(name) for name in (*FEW_LABELS_STUDY, "auto")}, {})],
            size.repeats,
        )
        for title, group in groups.items()
    }


def summary(parts: Mapping[str, Comparison]) -> Iterator[Grid]:
    groups = {"the challenge organisers' sets": parts["challenge"]} if "challenge" in parts else {}
    if "tables" in parts:
        groups["all data sets"] = merged(list(parts.values()))
    for title, part in groups.items():
        yield findings_grid(f"Findings on {title}", _findings(part), NOTE)
    yield from _learners(groups)


def _early(part: Comparison) -> dict[str, float]:
    """Each learner's mean AUC on the smallest training sets."""
    means = [c.means[:, [1 < n <= FEW for n in c.sizes]].mean(axis=1) for c in part.results.paired]
    return dict(zip(part.methods, np.mean(means, axis=0), strict=True))


def _findings(part: Comparison) -> Iterator[Finding]:
    alcs = {name: alc for name, alc in mean_scores(part).items() if name != "auto"}
    places = {name: place for place, name in enumerate(alcs, start=1)}

    def placed(claim: str, published: str, wanted: range, *names: str) -> Finding:
        ours = "; ".join(f"{name}: place {places[name]} ({number(alcs[name])})" for name in names)
        return Finding(claim, published, ours, all(places[name] in wanted for name in names))

    yield placed("The 40-tree forest is best", "first", range(1, 2), "forest-40")
    yield placed("Unweighted VFI is second", "second", range(2, 3), "vfi-unweighted")
    yield placed("ADTree is in the first five", "near the top", range(1, 6), "adtree")
    yield placed("Single trees are in the last third", "did badly", range(16, 24), "c45", "cart")
    pair = {name: alcs[name] for name in ("naive-bayes", "c45")}
    yield Finding(
        "Naive Bayes beats C4.5", "yes", listed(pair, 3), pair["naive-bayes"] > pair["c45"]
    )

    early = best_first({name: auc for name, auc in _early(part).items() if name != "auto"})
    leader = next(iter(early))
    claim = f"Naive Bayes is not the best at 2 to {FEW} labels"
    ours = listed({name: early[name] for name in (leader, "naive-bayes")}, 3)
    yield Finding(claim, "not the best", f"AUC: {ours}", leader != "naive-bayes")
    held_back = {name: early[name] for name in ("nb-modl-modl", "snb-modl-modl", "naive-bayes-mdl")}
    free = {name: early[name] for name in ("nb-frequency-basic", "naive-bayes")}
    claim = f"Regularised learners trail plain ones at 2 to {FEW} labels"
    ours = f"AUC: {listed(held_back, 3)}, against {listed(free, 3)}"
    yield Finding(claim, "started slowly", ours, max(held_back.values()) < min(free.values()))
    yield comes_first(part, "auto", "with no unlabelled rows")


def _learners(groups: Mapping[str, Comparison]) -> Iterator[Grid]:
    """One table, in the order of the widest group."""
    if not groups:
        return
    *_, widest = groups.values()
    means, early = [mean_scores(part) for part in groups.values()], _early(widest)
    ranks = dict(zip(widest.methods, widest.ranking.mean_ranks, strict=True))
    rows = [
        [name, *(number(each[name]) for each in means), number(ranks[name], 1), number(early[name])]
        for name in means[-1]
    ]
    header = ["Learner", *(f"ALC on {title}" for title in groups)]
    yield Grid("Every learner", [*header, "Mean rank", f"AUC at 2 to {FEW} labels"], rows)
