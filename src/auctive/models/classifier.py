"""The scikit-learn face that all of our models share."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from auctive.arrays import Floats, Ints
from auctive.data.estimators import TableInput, coded_target
from auctive.data.table import Schema, Table
from auctive.models.fit import Fit, Labelled, Predictor, Trainer


class TableClassifier(TableInput, ClassifierMixin, BaseEstimator, ABC):
    """A classifier of rows as they come: categories, dates and blanks included.

    A subclass gives `train`, and `trainer` too where it has a faster way to work in a pool.
    """

    @abstractmethod
    def train(self, table: Table, labels: Ints, n_classes: int) -> Predictor:
        """Fit class codes below `n_classes`, not all of which need occur."""

    def trainer(self, pool: Table) -> Trainer:
        return TableTrainer(self, pool)

    def fit(self, X: Any, y: Any) -> Self:
        table = self._table_to_fit(X)
        names, labels = coded_target(y, len(table))
        return self._keep(table.schema, self.train(table, labels, len(names)), names)

    def predict_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.predictor_.probabilities(self._table_to_score(X))[:, self._codes]

    def predict(self, X: Any) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _keep(self, schema: Schema, predictor: Predictor, names: NDArray[Any]) -> Self:
        self._keep_schema(schema)
        self.predictor_ = predictor
        # scikit-learn's metrics count on sorted classes, whichever one is the positive.
        self._codes = np.argsort(names)
        self.classes_ = names[self._codes]
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class TableTrainer(Trainer):
    """Trains one of our models on the labelled rows of a pool."""

    def __init__(self, model: TableClassifier, pool: Table) -> None:
        super().__init__(pool)
        self.model = model

    def fit(self, labelled: Labelled) -> Fit:
        table = self.pool.take(labelled.rows)
        return Fit(self, labelled, self.model.train(table, labelled.labels, labelled.n_classes))

    def deploy(self, fit: Fit) -> TableClassifier:
        return clone(self.model)._keep(self.pool.schema, fit.predictor, fit.labelled.names)
