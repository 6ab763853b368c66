"""Whether a screening has reached its target recall, however often that is asked.

With k positives found, the target is missed only if m or more are left. Each row read since the
last positive would have been one of those with a chance of at least ω m / (rows left), so a long
enough run of negatives rules them out. ω is the ranking's edge over a random order.

If the target is in truth missed, there is one run for each count of positives left, m, m + 1, …,
and the rule can err in each. A run that has probability p with m left has at most p^(j/m) with j
left, so the risk of ever stopping short is at most p / (1 − p^(1/m)). The rule stops when that
sum is below 1 − confidence.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import floor

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.data.labels import BLANK
from auctive.evaluation.design import UNIFORM
from auctive.evaluation.record import Draw, Record

EDGE_KEPT, MOST_EDGE = 0.25, 1.5
"""The ranking is taken to keep this root of the edge that it has shown, up to this much."""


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
    """ω, for each share of rows unread.

    With a steady edge e, the share of positives unread is the share of rows unread to the power e.
    """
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


def longest_run(record: Record, labels: Ints) -> Run:
    """The longest unbroken run of negatives since the last positive, in the order handed out.

    The order of telling could be any, such as a file sorted by label, so it is not used. Rows that
    were read before more were added say nothing of the new ones.
    """
    runs: list[list[tuple[int, bool]]] = [[]]
    for row, draw, place, audit in _latest_first(record):
        if labels[row] == 1 or draw["pool"] < len(labels):
            break
        if labels[row] == BLANK:
            if row not in record.skipped:
                runs.append([])
        elif audit or draw["top"]:
            runs[-1].append((draw["left"] - place, not audit))
    return Run(*np.array(max(runs, key=len), dtype=np.float64).reshape(-1, 2).T)


def overtaken(record: Record, labels: Ints, pending: Ints) -> int:
    """How many pending rows were handed out before one that has a label.

    No later batch could hold them, so no run of negatives says that they are not positive.
    """
    ahead = set(pending.tolist()) - record.skipped
    for row, *_ in _latest_first(record):
        if labels[row] != BLANK:
            break
        ahead.discard(row)
    return len(ahead)


def _latest_first(record: Record) -> Iterator[tuple[int, Draw, int, bool]]:
    """Each row that was handed out: its latest draw, its place there, and if it was audited."""
    seen: set[int] = set()
    for draw in reversed(record.draws):
        if draw["kind"] in ("ask", "audit"):
            audit = set(draw["audit"])
            for place, row in reversed(list(enumerate(draw["rows"]))):
                if row not in seen:
                    seen.add(row)
                    yield row, draw, place, row in audit
