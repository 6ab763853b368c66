"""Weka's random forest."""

from typing import Any

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.models.attributes import AttributeClassifier
from auctive.models.options import generator, whole
from auctive.models.trees.grow import MODULUS, grow
from auctive.models.trees.splits import GAIN, Rule
from auctive.models.trees.tally import Ranked
from auctive.models.trees.tree import Trees


class RandomForest(AttributeClassifier):
    """Unpruned trees on bootstrap samples, split by information gain, with a branch a level.

    A node tries `max_features` columns, by default ⌊log2 K⌋ + 1 of K, and more if none gains.
    """

    def __init__(
        self, n_trees: int = 10, max_features: int | None = None, random_state: Any = 0
    ) -> None:
        self.n_trees = n_trees
        self.max_features = max_features
        self.random_state = random_state

    def learn(self, values: Floats, arity: Ints, labels: Ints, n_classes: int) -> Trees:
        n_tried = len(arity).bit_length()
        if self.max_features is not None:
            n_tried = whole("max_features", self.max_features, 1)
        data, rule = Ranked.of(values, arity, labels), Rule(GAIN, 1.0, n_tried)
        found, rng, n = data.workspace(n_classes), generator(self.random_state), len(labels)
        trees = []
        for seed in rng.integers(1, MODULUS, whole("n_trees", self.n_trees, 1)).tolist():
            weights = np.bincount(rng.integers(n, size=n), minlength=n).astype(np.float64)
            trees.append(grow(data, weights, found, rule, seed))
        return Trees(trees)
