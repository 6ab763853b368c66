"""A comparison's statistics as tables."""

from collections.abc import Mapping, Sequence

import numpy as np

from auctive.arrays import Floats
from auctive.experiments.comparison import Comparison
from auctive.experiments.peers import Peer
from auctive.experiments.protocols import Yardstick, score_name
from auctive.experiments.ranks import ALPHA
from auctive.experiments.report.grid import Best, Grid, number
from auctive.experiments.savings import Standings
from auctive.experiments.statistics import Utilisation, median_ratio, shared_win

Cells = Sequence[Sequence[str]]


def tables(comparison: Comparison) -> dict[str, Grid]:
    """Every table that applies, under the name of its file."""
    found = {"overview": overview(comparison), "scores": scores(comparison)}
    peers = {run.method.name for run in comparison.results.finished if isinstance(run.method, Peer)}
    if peers and isinstance(comparison.protocol, Yardstick):
        found["savings"] = Standings.of(comparison.results.paired, sorted(peers)).grid()
    if len(comparison.methods) > 1:
        found["ranked-performance"] = ranked_performance(comparison)
    if _active(comparison):
        found["data-utilisation"] = data_utilisation(comparison)
        found["area-above-random"] = area_above_random(comparison)
    if min(comparison.scores.shape) > 1:
        found["wilcoxon"] = wilcoxon(comparison)
    return found


def overview(comparison: Comparison) -> Grid:
    means, name = comparison.scores.mean(axis=0), score_name(comparison.protocol)
    # Data sets are sampled apart from one another, so their errors add in squares.
    halves = np.sqrt((comparison.half_widths**2).sum(axis=0)) / len(comparison.datasets)
    columns = {
        name: _bold(list(map(_interval, means, halves)), means),
        "Mean rank": [number(rank, 2) for rank in comparison.ranking.mean_ranks],
        "Wins": [number(wins, 2) for wins in comparison.rank_wins],
    }
    note = (
        f"{name} is averaged over the data sets, with a 95% interval for these data sets. Wins are "
        "those of ranked performance."
    )
    if _active(comparison):
        note += " Area above Random is a mean and utilisation a median."
        areas = {m: number(comparison.areas[m].mean(), 2) for m in _active(comparison)}
        ratios = {m: median_utilisation(comparison.utilisation[m]) for m in _active(comparison)}
        columns["Area above Random"] = [areas.get(method, "") for method in comparison.methods]
        columns["Utilisation"] = [ratios.get(method, "") for method in comparison.methods]
    rows = list(zip(comparison.methods, *columns.values(), strict=True))
    return Grid("Overview", ["Method", *columns], [rows[m] for m in np.argsort(-means)], note)


def scores(comparison: Comparison) -> Grid:
    cells = [
        _bold(list(map(_interval, means, halves)), means)
        for means, halves in zip(comparison.scores, comparison.half_widths, strict=True)
    ]
    summary = {
        "Mean": _numbers(comparison.scores.mean(axis=0), 3),
        "Wins": _wins(comparison.scores),
    }
    title, note = (
        f"{score_name(comparison.protocol)} by data set",
        "With 95% intervals over the test sets.",
    )
    return _by_dataset(title, note, comparison, comparison.methods, cells, summary)


def ranked_performance(comparison: Comparison) -> Grid:
    def span(best: float, worst: float, digits: int = 0) -> str:
        return "–".join(dict.fromkeys(number(rank, digits) for rank in (best, worst)))

    cells = [
        [(Best if best == 1 else str)(span(best, worst)) for best, worst in ranges]
        for ranges in comparison.rank_ranges
    ]
    summary = {
        "Mean": [span(best, worst, 1) for best, worst in comparison.rank_ranges.mean(axis=0)],
        "Wins": _numbers(comparison.rank_wins, 2),
    }
    note = (
        "A method ranks below those that are significantly better, and anywhere among those that "
        "it does not differ from. Any level from 0.60 counts, as in the AUC study, so this is a "
        "lenient test."
    )
    return _by_dataset("Ranked performance", note, comparison, comparison.methods, cells, summary)


def data_utilisation(comparison: Comparison) -> Grid:
    def cell(use: Utilisation) -> str:
        bound = "" if use.reached else ">"
        return f"{bound}{use.labels} ({bound}{use.ratio:.2f})"

    by_dataset = list(zip(*comparison.utilisation.values(), strict=True))
    merit = np.array([[-u.ratio if u.reached else -np.inf for u in uses] for uses in by_dataset])
    cells = [_bold(list(map(cell, uses)), row) for uses, row in zip(by_dataset, merit, strict=True)]
    summary = {
        "Median": list(map(median_utilisation, comparison.utilisation.values())),
        "Wins": _wins(merit),
    }
    note = (
        "The labels needed to reach the mean AUC of the same model's random labelling over the "
        "last fifth of the queries, and their ratio to Random's own. Lower is better."
    )
    methods = list(comparison.utilisation)
    return _by_dataset("Data utilisation", note, comparison, methods, cells, summary)


def area_above_random(comparison: Comparison) -> Grid:
    methods = _active(comparison)
    areas = np.array([comparison.areas[method] for method in methods]).T
    halves = np.array([comparison.area_half_widths(method) for method in methods]).T
    cells = [
        _bold([_interval(area, half, 2) for area, half in zip(*row, strict=True)], row[0])
        for row in zip(areas, halves, strict=True)
    ]
    summary = {"Mean": _numbers(areas.mean(axis=0), 2), "Wins": _wins(areas)}
    note = (
        "The sum, over every label asked for, of AUC less that of the same model's random "
        "labelling, with 95% intervals paired by test set."
    )
    return _by_dataset("Area above Random", note, comparison, methods, cells, summary)


def wilcoxon(comparison: Comparison) -> Grid:
    ranking = comparison.ranking
    cells = [[(Best if p < ALPHA else str)(_p(p)) for p in row] for row in ranking.p_values]
    note = (
        f"Two-sided signed-rank tests on {score_name(comparison.protocol)} over the data sets, "
        f"with Holm's correction. Bold is under {ALPHA}."
    )
    if friedman := ranking.friedman():
        note += f" Friedman's test: χ² = {friedman[0]:.2f}, p {_p(friedman[1], '= ')}."
    if 2.0 ** (2 - len(ranking.scores)) * (n := len(ranking.methods)) * (n - 1) / 4 >= ALPHA:
        note += " With so few data sets, no pair could be significant."
    return _by_pair("Tests across data sets", note, comparison.methods, cells)


def significance(comparison: Comparison, at: int) -> Grid:
    cells = [[number(v) if v else "0" for v in row] for row in comparison.verdicts[at]]
    note = (
        "The median, over queries, of the level reached by a one-sided t-test paired by test set. "
        "It is positive where the row's method is the better."
    )
    return _by_pair(f"Significance on {comparison.datasets[at]}", note, comparison.methods, cells)


def median_utilisation(uses: Sequence[Utilisation]) -> str:
    ratio, exact = median_ratio(uses)
    return f"{'' if exact else '>'}{ratio:.2f}"


def _active(comparison: Comparison) -> list[str]:
    return [method for method in comparison.areas if comparison.baselines[method] != method]


def _by_dataset(
    title: str,
    note: str,
    comparison: Comparison,
    methods: Sequence[str],
    cells: Cells,
    summary: Mapping[str, Sequence[str]],
) -> Grid:
    """Whichever way round is narrower."""
    named = zip([*comparison.datasets, *summary], [*cells, *summary.values()], strict=True)
    rows = [[name, *row] for name, row in named]
    if len(methods) <= len(comparison.datasets):
        return Grid(title, ["Data set", *methods], rows, note)
    header, *turned = zip(["Method", *methods], *rows, strict=True)
    return Grid(title, header, turned, note)


def _by_pair(title: str, note: str, methods: Sequence[str], cells: Cells) -> Grid:
    rows = [
        [f"{place + 1}. {method}", *row[:place], "", *row[place + 1 :]]
        for place, (method, row) in enumerate(zip(methods, cells, strict=True))
    ]
    return Grid(title, ["Method", *(str(place + 1) for place in range(len(methods)))], rows, note)


def _interval(mean: float, half: float, digits: int = 3) -> str:
    return number(mean, digits) + ("" if np.isnan(half) else f" ± {number(half, digits)}")


def _bold(cells: list[str], merit: Floats) -> list[str]:
    return [Best(cell) if won else cell for cell, won in zip(cells, shared_win(merit), strict=True)]


def _numbers(values: Floats, digits: int) -> list[str]:
    return [number(value, digits) for value in values]


def _wins(merit: Floats) -> list[str]:
    return _numbers(np.sum([shared_win(row) for row in merit], axis=0), 2)


def _p(value: float, equals: str = "") -> str:
    return "< 0.001" if value < 0.001 else f"{equals}{value:.3f}"
