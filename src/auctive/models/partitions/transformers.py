"""The discretisers and the grouper as scikit-learn transformers."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from auctive.arrays import Floats, Ints
from auctive.data.estimators import coded_target
from auctive.models.attributes import AttributeInput, attributes
from auctive.models.options import whole
from auctive.models.partitions.cuts import equal_frequency, equal_width, mdl
from auctive.models.partitions.modl import MODL
from auctive.models.partitions.parts import Partition, partition, recode


class Partitioner(AttributeInput, OneToOneFeatureMixin, TransformerMixin, BaseEstimator, ABC):
    """Replaces each cell of its own kind of column by the number of its part, from 0.

    Other columns pass through, a category as its code. `partitions_` has an entry for each column
    of the output, which is None where it passes through.
    """

    _supervised = True

    @abstractmethod
    def _partition(self, values: Floats, arity: Ints, y: Any) -> list[Partition | None]: ...

    def fit(self, X: Any, y: Any = None) -> Self:
        table = self._table_to_fit(X)
        self.partitions_ = self._partition(*attributes(table), y)
        self._keep_schema(table.schema)
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        return recode(self.partitions_, attributes(self._table_to_score(X))[0])

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        names = super().get_feature_names_out(input_features)
        columns, left_out = self.schema_.columns, self.schema_.left_out
        return np.delete(names, [j for j, c in enumerate(columns) if c.name in left_out])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = self._supervised
        return tags


class EqualWidthDiscretiser(Partitioner):
    """Cuts each number's range into `n_bins` equal intervals. Blanks stay blank."""

    _supervised = False

    def __init__(self, n_bins: int = 10) -> None:
        self.n_bins = n_bins

    def _partition(self, values: Floats, arity: Ints, y: Any) -> list[Partition | None]:
        n_bins = whole("n_bins", self.n_bins, 1)
        return partition(values, arity, partial(equal_width, n_bins=n_bins))


class EqualFrequencyDiscretiser(Partitioner):
    """Cuts each number into at most `n_bins` intervals of about equal rows. Blanks stay blank."""

    _supervised = False

    def __init__(self, n_bins: int = 10) -> None:
        self.n_bins = n_bins

    def _partition(self, values: Floats, arity: Ints, y: Any) -> list[Partition | None]:
        n_bins = min(whole("n_bins", self.n_bins, 1), len(values))
        return partition(values, arity, partial(equal_frequency, n_bins=n_bins))


class MDLDiscretiser(Partitioner):
    """Fayyad and Irani's supervised cuts, as Weka makes them. Blanks stay blank."""

    def _partition(self, values: Floats, arity: Ints, y: Any) -> list[Partition | None]:
        names, labels = coded_target(y, len(values))
        return partition(values, arity, partial(mdl, labels=labels, n_classes=len(names)))


class MODLDiscretiser(Partitioner):
    """The likeliest intervals given the labels, as in Khiops. Blanks are in the lowest part."""

    def _partition(self, values: Floats, arity: Ints, y: Any) -> list[Partition | None]:
        names, labels = coded_target(y, len(values))
        return partition(values, arity, MODL(labels, len(names), len(arity)).intervals)


class MODLGrouper(Partitioner):
    """The likeliest groups of each category's values, as in Khiops. A blank is one more value."""

    def _partition(self, values: Floats, arity: Ints, y: Any) -> list[Partition | None]:
        names, labels = coded_target(y, len(values))
        return partition(values, arity, group=MODL(labels, len(names), len(arity)).groups)
