"""Learning curves and the rank diagram. Importing this loads Matplotlib."""

from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from auctive.experiments.ranks import Ranking
from auctive.experiments.results import Curves

STYLE: Any = {
    "text.parse_math": False,  # A name may hold dollar signs.
    "svg.fonttype": "none",
    "svg.hashsalt": "auctive",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
# Okabe and Ito's colours, which readers with any kind of colour vision can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
DASHES = ("-", "--", ":", "-.")
LEGEND_ROWS = 24


@rc_context(STYLE)
def learning_curves(curves: Curves, *, doubling: bool = False) -> Figure:
    """Each method's mean curve, in a band of one standard error over the folds."""
    n = len(curves.methods)
    figure = Figure((7, max(3.6, 0.19 * min(n, LEGEND_ROWS))), layout="constrained")
    axes, lines = figure.subplots(), []
    looks = cycle((colour, dash) for dash in DASHES for colour in COLOURS)
    n_folds = curves.by_fold.shape[1]
    bands = curves.by_fold.std(axis=1) / np.sqrt(max(1, n_folds - 1))
    for mean, band, (colour, dash) in zip(curves.means, bands, looks, strict=False):
        lines += axes.plot(curves.sizes, mean, dash, color=colour, linewidth=1.4)
        low, high = mean - band, np.minimum(1, mean + band)
        axes.fill_between(curves.sizes, low, high, color=colour, alpha=min(0.13, 0.5 / n), lw=0)
    # The means set the scale: with few folds the first bands would dwarf them.
    lowest, highest = curves.means.min(), curves.means.max()
    room = max(0.002, 0.12 * (highest - lowest))
    axes.set_ylim(lowest - room, min(highest + room, 1 + room / 10))
    if doubling:
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel="Labels", ylabel="Test AUC", xlim=(curves.sizes[0], curves.sizes[-1]))
    axes.set_title(curves.dataset, loc="left", fontweight="bold")
    if n_folds > 1:
        axes.set_title("± 1 standard error", loc="right", color="#555555", fontsize=8)
    axes.grid(color="#e6e6e6", linewidth=0.6)
    axes.set_axisbelow(True)
    columns = -(-n // LEGEND_ROWS)
    figure.legend(lines, curves.methods, loc="outside right center", frameon=False, ncols=columns)
    return figure


@rc_context(STYLE)
def rank_diagram(ranking: Ranking) -> Figure:
    """Mean ranks, best at the top, with a bar beside each group that the tests cannot part."""
    order, groups = ranking.order, ranking.groups()
    ranks, n = ranking.mean_ranks[order], len(order)
    figure = Figure((7, 0.9 + 0.24 * n), layout="constrained")
    widths = [14, max(1, len(groups) / 2)]
    axes, side = figure.subplots(1, 2, sharey=True, width_ratios=widths)
    axes.hlines(range(n), 1, ranks, color="#cccccc", linewidth=1)
    axes.plot(ranks, range(n), "o", color=COLOURS[0], clip_on=False)
    for place, rank in enumerate(ranks):
        axes.annotate(f"{rank:.2f}", (rank, place), (6, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(n), [ranking.methods[method] for method in order])
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlim=(1, 1.08 * n), ylim=(n - 0.5, -0.5), xlabel="Mean rank (1 is best)")
    for column, (first, last) in enumerate(groups):
        side.vlines(column, first - 0.2, last + 0.2, color="black", linewidth=3)
    side.set_xlim(-1, max(1, len(groups)))
    side.set_axis_off()
    return figure


@rc_context(STYLE)
def save(figure: Figure, path: Path) -> None:
    figure.savefig(path, dpi=150, metadata={"Date": None} if path.suffix == ".svg" else None)
