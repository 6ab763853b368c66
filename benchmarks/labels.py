"""The yardstick: how many times fewer labels we need than the best peer."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

import numpy as np
from cyclopts import Parameter

from auctive.cli.terminal import progress
from auctive.errors import unknown
from auctive.experiments.datasets import Dataset
from auctive.experiments.methods import Active
from auctive.experiments.peers import PEER_NAMES, peers_named
from auctive.experiments.protocols import make_protocol, trials_of
from auctive.experiments.report.grid import Grid, number
from auctive.experiments.results import Results
from auctive.experiments.runner import Run, Runner
from auctive.experiments.savings import Standings, times
from benchmarks import SHARED, STORE, machine

Names = Annotated[tuple[str, ...], Parameter(consume_multiple=True, negative=())]
VARIANTS: dict[str, dict[str, Any]] = {
    "plain": {},
    "flipped": {"flipped": 0.1},
    "one-at-a-time": {"batch": 1},
    "batches-of-50": {"batch": 50},
    "from-nothing": {"from_nothing": True},
    "1000-labels": {"budget": 1000},
}
HALVES = {"both": slice(None), "tuning": slice(0, None, 2), "confirmation": slice(1, None, 2)}


def main(
    *,
    seeds: int = 10,
    half: Literal["both", "tuning", "confirmation"] = "both",
    folder: Literal["tables", "multiclass", "text"] = "tables",
    variant: str = "plain",
    tables: Names = (),
    models: Names = ("auto",),
    strategies: Names = ("auto", "random"),
    peers: Names = tuple(PEER_NAMES),
    audit_share: float = 0,
    jobs: int = -1,
) -> None:
    """Labels saved against the best peer. Finished runs are kept, so it resumes.

    Parameters
    ----------
    half
        In alphabetical order the first, third and so on are for tuning; the rest confirm.
    variant
        plain, flipped (a tenth of the labels), one-at-a-time, batches-of-50, from-nothing or
        1000-labels.
    tables
        Only the tables with these names.
    models
        Names, perhaps with settings, such as "svm(C=10)".
    audit_share
        Also run the first model and strategy with this share of audit rows, to price the audit.
    """
    if variant not in VARIANTS:
        raise unknown("variant", variant, VARIANTS)
    protocol = make_protocol("yardstick", repeats=seeds, **VARIANTS[variant])
    ours = [Active.of(model, strategy) for model in models for strategy in strategies]
    if audit_share:
        name, options = f"{ours[0].name}, {audit_share:.0%} audit", {"audit_share": audit_share}
        ours.append(Active(name, ours[0].model, ours[0].strategy, options))
    rivals = peers_named(peers)
    trials = trials_of(protocol, _datasets(folder, half, tables))
    runs = [Run(trial, method) for trial in trials for method in (*ours, *rivals)]
    with progress("Runs") as advance:
        results = Results(Runner(STORE / "labels", jobs, progress=advance)(runs))
    results.raise_failure()
    names = [peer.name for peer in rivals]
    standings = Standings.of(results.paired, names)
    summary = standings.grid()
    print(f"{len(results.paired)} of the {folder} data sets ({half}), on {machine()}. {protocol}")
    print(summary.markdown(), summary.note, sep="\n\n", end="\n\n")
    print(_by_table(standings, [method.name for method in ours], names).markdown())


def _datasets(folder: str, half: str, names: Sequence[str]) -> list[Dataset]:
    paths = sorted((SHARED / "data" / folder).glob("*.csv.gz"))[HALVES[half]]
    if not paths:
        raise SystemExit(f"There are no data sets in {SHARED / 'data' / folder}.")
    files = {path.name.removesuffix(".csv.gz"): path for path in paths}
    for name in set(names) - files.keys():
        raise unknown("table", name, files)
    return [Dataset.read(files[name], "label") for name in names or files]


def _by_table(standings: Standings, ours: list[str], peers: list[str]) -> Grid:
    """The first of our methods on each table, from its worst loss to its best gain."""
    shown = [standings.mean_aucs(method) for method in (*ours, standings.peer)]
    by_peer = np.array([standings.mean_aucs(peer) for peer in peers])
    gains, savings = standings.gains(ours[0]), standings.savings(ours[0])
    rows = [
        [
            standings.datasets[table],
            *(number(aucs[table], 4) for aucs in shown),
            number(gains[table], 4, signed=True),
            times(savings[table]),
            f"{number(by_peer[:, table].max(), 4)} ({peers[by_peer[:, table].argmax()]})",
        ]
        for table in np.argsort(gains)
    ]
    header = ["Table", *ours, standings.peer, "Gain", "Saving", "Best peer on this table"]
    return Grid("Mean AUC by table", header, rows)
