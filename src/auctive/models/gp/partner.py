"""With thousands of labels, a second model learns what the Gaussian processes miss.

They are then of low rank, and fitted to a sample of the labels at most. The partner sees every
label: boosted trees for a table, and logistic regression for words.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import log_expit, log_ndtr, ndtri_exp

from auctive.arrays import Bools, Floats
from auctive.models.gp.kernels import Points

FEWEST_OF_A_CLASS = 20
LABELS_TO_JOIN = 1200
MOST_SAY, HALF_WAY = 0.9, 900
HALF_WAY_ON_WORDS = 4000
"""Its say is 0 when it joins, and half the most this many labels later."""


@dataclass(frozen=True, eq=False)
class Partner:
    estimator: Any
    weight: float
    shift: float
    """Added to the processes' log-odds, where their sample of the labels favoured one class."""
    rare: Any = None
    """Sums up the rare categories in one column, for trees, which take no sparse ones."""

    def blend(self, points: Points, probits: Floats) -> Floats:
        """The probit of the two models' mean log-odds."""
        theirs = log_ndtr(probits) - log_ndtr(-probits) + self.shift
        summary = None if self.rare is None else self.rare.decision_function(points["rare"].sign())
        own = self.estimator.decision_function(_inputs(points, summary))
        return ndtri_exp(log_expit((1 - self.weight) * theirs + self.weight * own))


def fit_partner(points: Points, is_positive: Bools, sampled: Bools, seed: int) -> Partner | None:
    """A partner for one class against the rest, where there are enough labels for one."""
    counts, extra = np.bincount(is_positive, minlength=2), len(is_positive) - LABELS_TO_JOIN
    enough = bool(counts.min() >= FEWEST_OF_A_CLASS)
    if extra <= 0 or not counts.min() or (sampled.all() and not enough):
        return None
    # Imported here, since they are slow to load and most runs never need them.
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    rare = summary = None
    if "rare" in points and enough:
        indicators = points["rare"].sign()
        rare = LogisticRegression(max_iter=300).fit(indicators, is_positive)
        summary = cross_val_predict(rare, indicators, is_positive, method="decision_function")
    if "words" in points:
        estimator, half_way = LogisticRegression(C=10, solver="liblinear"), HALF_WAY_ON_WORDS
    else:
        half_way = HALF_WAY
        estimator = HistGradientBoostingClassifier(
            max_iter=500 if enough else 50,
            early_stopping=enough,
            n_iter_no_change=25,
            max_features=0.5,
            min_samples_leaf=10,
            l2_regularization=1,
        )
    estimator.set_params(random_state=seed).fit(_inputs(points, summary), is_positive)
    kept = np.bincount(is_positive[sampled], minlength=2) / counts
    shift = np.log(kept[0] / kept[1])
    return Partner(estimator, MOST_SAY * extra / (extra + half_way), float(shift), rare)


def _inputs(points: Points, summary: Floats | None) -> Any:
    dense = points["dense"] if summary is None else np.column_stack([points["dense"], summary])
    if "words" not in points:
        return dense
    parts = [
        dense / 4,
        *(points[v] for v in ("words", "columns", "meaning") if v in points),
    ]
    joined = sparse.hstack([sparse.csr_array(part) for part in parts], format="csr")
    joined.indices, joined.indptr = sparse.safely_cast_index_arrays(joined)
    return joined
