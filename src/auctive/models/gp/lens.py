"""The views that are rescalings of others: all features alike, or each by its relevance.

plain, relevant              for lengths and angles, with a mean squared length of 1
city, relevant city          for Manhattan distances, with a mean distance of 1
relevant sources             the same, of the independent components
direction, white direction   plain and white, with far rows drawn in towards the unit sphere
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.utils.extmath import row_norms

from auctive.arrays import Floats, Ints
from auctive.models.gp.kernels import Points
from auctive.models.gp.relevance import relevance
from auctive.models.gp.views import Views

FLOOR = 0.25
"""A feature that no tree has used yet may still matter."""
DIRECTIONS = {"direction": "plain", "white direction": "white"}


@dataclass(frozen=True, eq=False)
class Lens:
    scales: dict[str, Floats]

    @classmethod
    def of(cls, views: Views, points: Points, labels: Ints, seed: int) -> "Lens":
        """From the labelled rows' `points`."""
        if not views.has_dense:
            return cls({})
        relevant = _floored(views.components.shared(relevance(points["dense"], labels, seed)))
        of_sources = _floored(relevance(points["sources"], labels, seed))
        alike = np.ones_like(relevant)
        scales = {
            "plain": np.sqrt(_summing(alike, views.variances)),
            "relevant": np.sqrt(_summing(relevant, views.variances)),
            "city": _summing(alike, views.gaps),
            "relevant city": _summing(relevant, views.gaps),
            "relevant sources": _summing(of_sources, views.components.source_gaps),
        }
        return cls({view: scale.astype(np.float32) for view, scale in scales.items()})

    def __call__(self, points: Points) -> Points:
        return _Focused(points, self)


class _Focused(dict[str, Any]):
    """Makes each rescaled view when it is first wanted."""

    def __init__(self, points: Points, lens: Lens) -> None:
        super().__init__(points)
        self.lens = lens

    def __missing__(self, view: str) -> Floats:
        if view in DIRECTIONS:
            rows = self[DIRECTIONS[view]]
            self[view] = rows / np.sqrt(0.3 + 0.6 * row_norms(rows, squared=True))[:, None]
        else:
            rows = self["sources" if view == "relevant sources" else "dense"]
            self[view] = rows * self.lens.scales[view]
        return self[view]


def _floored(weights: Floats) -> Floats:
    return weights / (weights.mean() or 1) + FLOOR


def _summing(weights: Floats, sizes: Floats) -> Floats:
    """The weights, scaled so that the weighted sizes sum to 1."""
    return weights / (weights @ sizes)
