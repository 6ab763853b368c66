"""Any scikit-learn classifier or pipeline as a model."""

import reprlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, clone, is_regressor
from sklearn.pipeline import Pipeline

from auctive.arrays import Floats
from auctive.data.features import Encoder
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.models.classifier import TableClassifier
from auctive.models.fit import Fit, Labelled, Trainer


def trainer_for(model: Any, pool: Table) -> Trainer:
    """Tie a model of ours, or anyone else's, to a pool."""
    if isinstance(model, TableClassifier):
        return model.trainer(pool)
    if not isinstance(model, BaseEstimator) and (
        isinstance(model, type) or not hasattr(model, "get_params")
    ):
        raise AuctiveError(
            f"model= takes a name or a scikit-learn classifier, not {reprlib.repr(model)}. "
            "Labels go to tell."
        )
    if isinstance(model, BaseEstimator) and is_regressor(model):
        raise AuctiveError(f"{type(model).__name__} is a regressor. Give model= a classifier.")
    return ForeignTrainer(model, pool)


class ForeignTrainer(Trainer):
    """A pipeline gets the user's own columns; any other classifier gets encoded features."""

    def __init__(self, model: Any, pool: Table) -> None:
        super().__init__(pool)
        self.model = model
        self.encoder = None if _reads_columns(model) else Encoder().fit(pool)

    def fit(self, labelled: Labelled) -> Fit:
        X = _inputs(self.encoder, self.pool.take(labelled.rows))
        estimator = clone(self.model).fit(X, labelled.names[labelled.labels])
        return Fit(self, labelled, ForeignPredictor(self.encoder, estimator, labelled.names))

    def deploy(self, fit: Fit) -> Any:
        assert isinstance(fit.predictor, ForeignPredictor)
        if self.encoder is None:
            return fit.predictor.estimator
        return Pipeline([("encode", self.encoder), ("classify", fit.predictor.estimator)])


@dataclass(frozen=True, eq=False)
class ForeignPredictor:
    encoder: Encoder | None
    estimator: Any
    names: NDArray[Any]

    def probabilities(self, table: Table) -> Floats:
        by_code = np.zeros((len(table), len(self.names)))
        if not len(table):
            return by_code
        codes = [list(self.names).index(name) for name in self.estimator.classes_]
        by_code[:, codes] = _probabilities(self.estimator, _inputs(self.encoder, table))
        if not np.isfinite(by_code).all():
            raise AuctiveError(
                f"{type(self.estimator).__name__} gave scores that are not numbers. "
                "It may need more labels; label some more rows, or choose another model."
            )
        return by_code


def _reads_columns(model: Any) -> bool:
    """Whether this is a pipeline, perhaps inside a search or a calibration."""
    inner = getattr(model, "estimator", None)
    return isinstance(model, Pipeline) or (inner is not None and _reads_columns(inner))


def _inputs(encoder: Encoder | None, table: Table) -> Any:
    return table.original() if encoder is None else encoder.transform(table)


def _probabilities(estimator: Any, X: Any) -> Floats:
    """Where a classifier has only decision values, a sigmoid keeps their order and threshold."""
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(X)
    if not hasattr(estimator, "decision_function"):
        return (estimator.predict(X)[:, None] == estimator.classes_).astype(float)
    values = estimator.decision_function(X)
    return softmax(values, axis=1) if values.ndim == 2 else expit(np.c_[-values, values])
