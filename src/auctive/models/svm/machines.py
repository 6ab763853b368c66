"""Fitted SVMs: one for two classes, and for more, one for each class against the rest."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, log_expit, softmax

from auctive.arrays import Floats, blocks
from auctive.data.table import Table
from auctive.models.fit import Labelled
from auctive.models.svm.space import Space


@dataclass(frozen=True, eq=False)
class Machines:
    space: Space
    support: Any
    """The support vectors' features."""
    weights: Floats
    """αy, by machine and support vector."""
    biases: Floats
    sigmoids: Floats
    """The slope and intercept of each machine's log-odds."""

    def outputs(self, table: Table) -> Floats:
        """By machine and row."""
        outputs = np.empty((len(self.weights), len(table)))
        for block in blocks(len(table), self.support.shape[0] + table.values.shape[1]):
            features = self.space.encode(table.take(block))
            outputs[:, block] = self.weights @ self.space.kernel(self.support, features)
        return outputs + self.biases[:, None]

    def probabilities(self, table: Table) -> Floats:
        return self.chances(self.outputs(table))

    def chances(self, outputs: Floats) -> Floats:
        """By row and class, from outputs by machine and row."""
        log_odds = outputs.T * self.sigmoids[:, 0] + self.sigmoids[:, 1]
        if len(outputs) > 1:
            return softmax(log_expit(log_odds), axis=1)
        positive = expit(log_odds)
        return np.hstack([1 - positive, positive])


def signs_of(labelled: Labelled) -> Floats:
    """The label, ±1, that each machine gives each labelled row."""
    ranked = np.arange(labelled.n_classes)[1 if labelled.n_classes == 2 else 0 :]
    return np.where(labelled.labels == ranked[:, None], 1.0, -1.0)
