"""scikit-activeml's pool strategies, as one of ours."""

from dataclasses import dataclass, replace
from inspect import Parameter, isclass, signature
from typing import Any, Self

import numpy as np
import skactiveml.pool
from scipy import sparse
from skactiveml.base import SingleAnnotatorPoolQueryStrategy, SkactivemlClassifier
from skactiveml.utils import MISSING_LABEL
from sklearn.base import clone
from sklearn.utils.extmath import randomized_svd

from auctive.arrays import Floats, Ints
from auctive.data.features import encoding_of
from auctive.data.table import Table, once_a_table
from auctive.errors import AuctiveError, unknown
from auctive.models.fit import Fit, Labelled
from auctive.strategies.query import Query

SPARSE_COMPONENTS = 100
CLASSIFIER_ARGUMENTS = ("clf", "estimator")


class FromSkactiveml:
    """A pool strategy of scikit-activeml's, given as an object or by its class's name.

    `options` are its parameters, and any further arguments of its `query`. If that needs a
    classifier and none is given, it gets the learner's own model.
    """

    def __init__(self, strategy: Any, **options: Any) -> None:
        strategy = _named(strategy) if isinstance(strategy, str) else strategy
        if not isinstance(strategy, SingleAnnotatorPoolQueryStrategy):
            raise AuctiveError(f"Give one of scikit-activeml's pool strategies, not {strategy!r}.")
        settings = {n: options.pop(n) for n in list(options) if n in strategy.get_params()}
        self.strategy = clone(strategy).set_params(**settings)
        self.arguments = options
        # A wrapper hands its arguments on to the strategy inside it.
        inner = getattr(self.strategy, "query_strategy", None) or self.strategy
        taken = signature(inner.query).parameters
        for name in options.keys() - taken:
            raise unknown("option", name, [*strategy.get_params(), *list(taken)[2:]])
        needed = [n for n, p in list(taken.items())[2:] if p.default is Parameter.empty]
        self._lacking = [name for name in needed if name not in options]
        for name in set(self._lacking).difference(CLASSIFIER_ARGUMENTS):
            raise AuctiveError(f"{type(inner).__name__} needs {name}=. Pass it to FromSkactiveml.")

    def pick(self, query: Query, n: int) -> Ints:
        strategy = clone(self.strategy)
        if strategy.random_state is None:
            strategy.set_params(random_state=int(query.rng.integers(2**31)))
        y = np.full(len(query.pool), MISSING_LABEL)
        y[query.labelled.rows] = query.labelled.labels
        arguments = dict(self.arguments)
        for name in self._lacking:
            model = _Model(_Lookup(query.fit), np.arange(query.labelled.n_classes))
            arguments[name] = model.fit(_matrix(query.pool), y)
        return strategy.query(
            X=_matrix(query.pool), y=y, candidates=query.available, batch_size=n, **arguments
        )

    def __repr__(self) -> str:
        return f"FromSkactiveml({self.strategy!r})"


def _named(name: str) -> Any:
    classes = {n: c for n in skactiveml.pool.__all__ if isclass(c := getattr(skactiveml.pool, n))}
    if name not in classes:
        raise unknown("scikit-activeml strategy", name, classes)
    return classes[name]()


@once_a_table
def _matrix(pool: Table) -> Floats:
    """The pool as dense numbers, which scikit-activeml needs. Text is cut to its components."""
    X = encoding_of(pool)(pool).matrix()
    if sparse.issparse(X):
        X = X @ randomized_svd(X, min(SPARSE_COMPONENTS, *X.shape), random_state=0)[2].T
    return X.astype(np.float64)


@once_a_table
def _positions(pool: Table) -> dict[bytes, int]:
    return {row.tobytes(): position for position, row in enumerate(_matrix(pool))}


@dataclass(frozen=True, eq=False)
class _Lookup:
    """Finds rows of `_matrix` in the pool, since our models read the rows as they came."""

    now: Fit

    def __call__(self, X: Floats) -> Ints:
        positions = _positions(self.now.trainer.pool)
        try:
            return np.array([positions[row.tobytes()] for row in X], dtype=np.int64)
        except KeyError:
            raise AuctiveError(
                "This strategy scores rows that are not in the pool, which the learner's model "
                "cannot do for it. Pass a scikit-activeml classifier to FromSkactiveml as clf=."
            ) from None

    def __deepcopy__(self, memo: object) -> Self:
        return self


class _Model(SkactivemlClassifier):
    """The learner's model, in its pool."""

    def __init__(self, lookup: _Lookup, classes: Ints) -> None:
        super().__init__(classes=classes, random_state=0)
        self.lookup = lookup

    def fit(self, X: Floats, y: Floats, sample_weight: Any = None) -> Self:
        X, codes, _ = self._validate_data(X, y)
        known, self.fit_ = codes >= 0, self.lookup.now
        labelled = self.fit_.labelled
        if not (len(y) == len(self.fit_.trainer.pool) and _holds(codes, labelled)):
            labelled = replace(labelled, rows=self.lookup(X[known]), labels=codes[known])
            self.fit_ = self.fit_.trainer.fit(labelled)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.fit_.predict(self.lookup(X)).chances.astype(np.float64)


def _holds(codes: Ints, labelled: Labelled) -> bool:
    """Whether these are just the labels that the learner has."""
    same = (codes[labelled.rows] == labelled.labels).all()
    return bool(same and (codes >= 0).sum() == len(labelled))
