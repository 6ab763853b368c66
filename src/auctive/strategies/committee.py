"""Query by bagging."""

from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from auctive.arrays import Ints, sample
from auctive.models.options import whole
from auctive.strategies.query import Query


@dataclass(frozen=True)
class Committee:
    """The rows with the highest vote entropy, among models fitted to bootstrap samples.

    Few members make for many ties, which go to the higher entropy of their mean probabilities.
    """

    members: int = 10
    candidates: int = 5000

    def __post_init__(self) -> None:
        whole("members", self.members, least=2)
        whole("candidates", self.candidates)

    def pick(self, query: Query, n: int) -> Ints:
        rows = sample(query.available, max(n, self.candidates), query.rng)
        trainer = query.fit.trainer
        votes, chances = np.zeros((2, len(rows), query.labelled.n_classes))
        for _ in range(self.members):
            prediction = trainer.fit(query.labelled.resampled(query.rng)).predict(rows)
            votes[np.arange(len(rows)), prediction.decisions] += 1
            chances += prediction.chances
        # Sorted, so that the same split among other classes has the very same entropy.
        entropies = [entr(np.sort(tally) / self.members).sum(axis=1) for tally in (chances, votes)]
        return rows[np.lexsort(-np.array(entropies))[:n]]
