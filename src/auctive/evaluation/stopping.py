"""Whether a screening has reached its target recall, however often that is asked.

With k positives found, the target is missed only if m or more are left. Each row read since the
last positive would have been one of those with a chance of at least ω m / (rows left), so a long
enough run of negatives rules them out. ω is the ranking's edge over a random order.

If the target is in truth missed, there is one run for each count of positives left, m, m + 1, …,
and the rule can err in each. A run that has probability p with m left has at most p^(j/m) with j
left, so the risk of ever stopping short is at most p / (1 − p^(1/m)). The rule stops when that
sum is below 1 − confidence.
"""

from dataclasses import dataclass
from math import floor

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.data.labels import BLANK
from auctive.evaluation.design import UNIFORM
from auctive.evaluation.record import Draw

EDGE_KEPT = 0.25
MOST_EDGE = 1.5


@dataclass(frozen=True, eq=False)
class Run:
    """Rows that were read one after another, and were all negative."""

    left: Floats
    """The unlabelled rows there were before each."""
    ranked: Floats
    """1 for a row from the top of the ranking, 0 for an audit row."""


def too_many(found: int, target: float) -> int:
    """The fewest positives left that would mean the target is missed."""
    return floor(found / target + 1e-9) + 1 - found


def edge(found: int, missed: int, unread: Floats) -> Floats:
    """ω, from the share of rows that are unread."""
    so_far = np.log(missed / (found + missed)) / np.log(np.clip(unread, 1e-12, 1 - 1e-12))
    return np.clip(so_far**EDGE_KEPT, 1, MOST_EDGE)


def risks(found: int, left: int, total: int, run: Run, target: float, share: float) -> Floats:
    """The risk of stopping short now, and after each further negative until no row is left."""
    missed = too_many(found, target)
    ahead = np.arange(left, 0, -1.0)
    before = np.append(run.left, ahead)
    ranked = np.append(run.ranked, np.full(left, 1 - share))
    boost = ranked * edge(found, missed, before / total) + (1 - ranked) * UNIFORM
    with np.errstate(divide="ignore"):
        steps = np.log1p(-np.minimum(boost * missed / before, 1))
        log_p = np.append(0, steps.cumsum())[len(run.left) :]
        risk = np.minimum(np.exp(log_p) / np.abs(np.expm1(log_p / missed)), 1)
    risk[max(0, left - missed + 1) :] = 0
    return risk


def longest_run(draws: list[Draw], labels: Ints) -> Run:
    """The longest unbroken run of negatives since the last positive, in the order handed out.

    The order of telling could be any, such as a file sorted by label, so it is not used.
    """
    runs: list[list[tuple[int, bool]]] = [[]]
    seen: set[int] = set()
    for draw in reversed(draws):
        if draw["kind"] not in ("ask", "audit"):
            continue
        if draw["pool"] < len(labels):
            break
        audit = set(draw["audit"])
        for place, row in reversed(list(enumerate(draw["rows"]))):
            if row in seen:
                continue
            seen.add(row)
            if labels[row] == 1:
                return _longest(runs)
            if labels[row] == BLANK:
                runs.append([])
            elif row in audit or draw["top"]:
                runs[-1].append((draw["left"] - place, row not in audit))
    return _longest(runs)


def _longest(runs: list[list[tuple[int, bool]]]) -> Run:
    return Run(*np.array(max(runs, key=len), dtype=np.float64).reshape(-1, 2).T)
