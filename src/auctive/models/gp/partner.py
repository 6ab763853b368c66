"""With thousands of labels, a second model learns what the Gaussian processes miss.

They are then of low rank, and fitted to a sample of the labels at most. The partner sees every
label, with the processes' held-out probit as one more feature.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from auctive.arrays import Bools, Floats
from auctive.models.gp.kernels import Points

LOGITS_A_PROBIT = 1.7
FEWEST_OF_A_CLASS = 20
LABELS_TO_JOIN = 1200
LABELS_TO_JOIN_ON_WORDS = 640
"""Sooner, since text loses more than a table does to a low rank."""
EQUAL_SAY = 1200
"""The partner has half the say this many labels after it joins, and none when it joins."""


@dataclass(frozen=True, eq=False)
class Partner:
    estimator: Any
    weight: float
    shift: float
    """Added to the processes' probit, where their sample of the labels favoured one class."""

    def blend(self, points: Points, probits: Floats) -> Floats:
        own = self.estimator.decision_function(_inputs(points, probits)) / LOGITS_A_PROBIT
        return (1 - self.weight) * (probits + self.shift) + self.weight * own


def fit_partner(
    points: Points, held_out: Floats, is_positive: Bools, sampled: Bools, seed: int
) -> Partner | None:
    """A partner for one class against the rest, where there are enough labels for one."""
    counts = np.bincount(is_positive, minlength=2)
    extra = len(is_positive) - (LABELS_TO_JOIN_ON_WORDS if "words" in points else LABELS_TO_JOIN)
    if extra <= 0 or (counts.min() < FEWEST_OF_A_CLASS and sampled.all()) or not counts.min():
        return None
    if "words" in points:
        estimator = LogisticRegression(C=10, solver="liblinear", random_state=seed)
    else:
        estimator = HistGradientBoostingClassifier(
            learning_rate=0.12,
            l2_regularization=5,
            max_features=0.5,
            early_stopping=bool(counts.min() >= FEWEST_OF_A_CLASS),
            random_state=seed,
        )
    estimator.fit(_inputs(points, held_out), is_positive)
    kept = np.bincount(is_positive[sampled], minlength=2) / counts
    shift = np.log(kept[0] / kept[1]) / LOGITS_A_PROBIT
    return Partner(estimator, extra / (extra + EQUAL_SAY), float(shift))


def _inputs(points: Points, probits: Floats) -> Any:
    dense = np.column_stack([points["dense"], probits])
    if "words" not in points:
        return dense
    joined = sparse.hstack([sparse.csr_array(dense / 4), points["words"]], format="csr")
    joined.indices, joined.indptr = sparse.safely_cast_index_arrays(joined)
    return joined
