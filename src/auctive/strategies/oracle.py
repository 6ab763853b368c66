"""True probabilities in place of the model's, to show what its errors cost a strategy."""

from typing import Any, Protocol, runtime_checkable

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.errors import AuctiveError
from auctive.models.fit import LookAhead, Outcomes


@runtime_checkable
class Oracle(Protocol):
    """Knows how the data were made, as `auctive.data.synthetic.Gaussians` does."""

    def posterior(self, X: Any) -> Floats:
        """The true probability that each row is positive. Rows come as the pool was given."""


def truth(oracle: Oracle, ahead: LookAhead, rows: Ints) -> Floats:
    positive = np.asarray(oracle.posterior(ahead.fit.trainer.pool.take(rows).original()), float)
    if positive.shape != rows.shape or not ((positive >= 0) & (positive <= 1)).all():
        raise AuctiveError("An oracle's posterior must give one probability, from 0 to 1, a row.")
    return positive


class TrueLookAhead(LookAhead):
    """A model's look-ahead with every probability replaced. The ranking is still the model's."""

    def __init__(self, ahead: LookAhead, oracle: Oracle) -> None:
        super().__init__(ahead.fit, ahead.candidates, ahead.rows)
        self._ahead = ahead
        self._of_candidates = truth(oracle, ahead, ahead.candidates)
        self._of_rows = truth(oracle, ahead, ahead.rows)

    def what_if(self, which: Ints) -> Outcomes:
        outcomes, positive = self._ahead.what_if(which), self._of_candidates[which]
        scores = outcomes.ranking if outcomes.log_odds is None else _exact(outcomes.log_odds)
        true = np.broadcast_to(self._of_rows, scores.shape)
        return Outcomes(np.stack([1 - positive, positive], axis=1), true, scores)


def _exact(log_odds: Floats) -> Floats:
    """The probabilities in double precision, where they keep their order."""
    return 1 / (1 + np.exp(-log_odds, dtype=np.float64))
