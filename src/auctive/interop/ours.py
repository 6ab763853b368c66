"""Our strategies, as one of scikit-activeml's."""

from typing import Any

import numpy as np
from skactiveml.base import SingleAnnotatorPoolQueryStrategy
from skactiveml.utils import MISSING_LABEL, is_labeled

from auctive.arrays import Floats, Ints
from auctive.learner import ActiveLearner


class AuctiveSampling(SingleAnnotatorPoolQueryStrategy):
    """Picks as `ActiveLearner` would, given the same rows and labels.

    Parameters
    ----------
    strategy, model
        As in `ActiveLearner`. The model only guides the picks.
    positive
        The class to rank above all the others. Without it, the last of two classes in sorted order
        is the positive one, and more than two are all ranked.
    missing_label, random_state
        As everywhere in scikit-activeml.
    """

    def __init__(
        self,
        strategy: Any = "auto",
        model: Any = "auto",
        positive: Any = None,
        missing_label: Any = MISSING_LABEL,
        random_state: Any = None,
    ) -> None:
        super().__init__(missing_label=missing_label, random_state=random_state)
        self.strategy = strategy
        self.model = model
        self.positive = positive

    def query(
        self,
        X: Any,
        y: Any,
        candidates: Any = None,
        batch_size: int = 1,
        return_utilities: bool = False,
    ) -> Ints | tuple[Ints, Floats]:
        """Indices into `X`, or into `candidates` where those are rows of their own.

        A strategy of ours gives picks and no utilities, so these are 1 for each pick, 0 for the
        candidates that it beat, and NaN for the rest.
        """
        X, y, candidates, batch_size, return_utilities = self._validate_data(
            X, y, candidates, batch_size, return_utilities, True, {"ensure_all_finite": "allow-nan"}
        )
        rows, offered = self._transform_candidates(candidates, X, y, allow_only_unlabeled=True)
        first = len(X) if offered is None else 0
        if offered is None:
            X, offered = np.vstack([X, rows]), np.arange(len(X), len(X) + len(rows))
        learner = self._learner(X, y)
        learner.skip(np.setdiff1d(np.arange(len(X)), offered))
        picks = learner.ask(batch_size) - first
        if not return_utilities:
            return picks
        utilities = np.full((len(picks), len(X) - first), np.nan)
        utilities[:, offered - first] = 0
        for turn, pick in enumerate(picks):
            utilities[turn, pick], utilities[turn + 1 :, pick] = 1, np.nan
        return picks, utilities

    def _learner(self, X: Floats, y: Any) -> ActiveLearner:
        known = np.flatnonzero(is_labeled(y, self.missing_label_))
        codes = np.unique(y[known], return_inverse=True)[1]
        if self.positive is not None:
            codes = (y[known] == self.positive).astype(np.int64)
        n_classes = codes.max(initial=0) + 1
        task: dict[str, Any] = {"classes": range(n_classes)} if n_classes > 2 else {"positive": 1}
        seed = self.random_state_.randint(2**31 - 1)
        learner = ActiveLearner(X, self.model, self.strategy, random_state=seed, **task)
        learner.tell(known, codes)
        return learner
