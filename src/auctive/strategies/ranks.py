"""Strategies that look at where the labelled rows fall in the ranking."""

from dataclasses import dataclass

import numpy as np

from auctive.arrays import Floats, Ints, smallest
from auctive.strategies.checks import check_two_classes
from auctive.strategies.query import Query


@dataclass(frozen=True)
class RankClimbing:
    """The lowest row above the lowest labelled positive; if there is none, the highest row.

    A batch climbs from there, and once it has reached the top goes on downwards from the positive.
    """

    def pick(self, query: Query, n: int) -> Ints:
        scores, _, positives = _scores("ranc", query)
        is_above = scores > positives.min()
        above, rest = np.flatnonzero(is_above), np.flatnonzero(~is_above)
        picks = above[smallest(scores[above], n)]
        if len(picks) < n:
            picks = np.append(picks, rest[smallest(-scores[rest], n - len(picks))])
        return query.available[picks]


@dataclass(frozen=True)
class RankSampling:
    """Uniformly among rows strictly between the highest negative and the lowest positive.

    Either of those may be the upper end. When the range has no row left, both ends move outward
    to the next labelled row.
    """

    def pick(self, query: Query, n: int) -> Ints:
        scores, negatives, positives = _scores("rasp", query)
        rungs = np.unique(np.concatenate([negatives, positives]))
        low, high = np.sort(rungs.searchsorted([negatives.max(), positives.min()]))
        moves_down = low + 1 - rungs.searchsorted(scores, "left")
        moves_up = rungs.searchsorted(scores, "right") - high
        moves = np.maximum(moves_down, moves_up).clip(min=0)
        # The fraction shuffles the rows that come into range together.
        return query.available[smallest(moves + query.rng.random(len(scores)), n)]


def _scores(name: str, query: Query) -> tuple[Floats, Floats, Floats]:
    """Those of the available rows, the labelled negatives and the labelled positives."""
    check_two_classes(name, query)
    labelled = query.labelled
    scores = query.fit.predict(np.concatenate([labelled.rows, query.available])).scores[0]
    known = scores[: len(labelled)]
    return scores[len(labelled) :], known[labelled.labels == 0], known[labelled.labels == 1]
