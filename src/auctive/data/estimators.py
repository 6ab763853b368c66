"""How scikit-learn estimators of ours take their input."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Tags, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from auctive.arrays import Ints
from auctive.data.frames import as_rows
from auctive.data.labels import label_key
from auctive.data.reading import as_table, read_as
from auctive.data.table import Schema, Table
from auctive.errors import AuctiveError


class TableInput:
    """Reads `X` as a typed table when fitting, and the same way ever after."""

    _prunes = False
    """Whether ids and constant columns are left out."""

    def _table_to_fit(self, X: Any) -> Table:
        table = as_table(_rows(X), prune=self._prunes)
        for count, what in zip(table.shape, ("sample", "feature"), strict=True):
            if not count:
                raise AuctiveError(
                    f"X has 0 {what}(s) (shape={table.shape}) while a minimum of 1 is required."
                )
        return table

    def _keep_schema(self, schema: Schema) -> None:
        self.schema_ = schema
        self.n_features_in_ = len(schema.columns) + schema.sparse_width
        vars(self).pop("feature_names_in_", None)
        if schema.named:
            self.feature_names_in_ = np.array([c.name for c in schema.columns], dtype=object)

    def _table_to_score(self, X: Any) -> Table:
        return read_as(self.schema_, _rows(X))

    def __sklearn_tags__(self) -> Tags:
        tags: Tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        return tags


def coded_target(y: Any, n_rows: int) -> tuple[NDArray[Any], Ints]:
    """The sorted classes of `y`, and each row's place among them."""
    if y is None:
        raise AuctiveError("This estimator requires y to be passed, but the target y is None.")
    y = column_or_1d(y, warn=True)
    if len(y) != n_rows:
        raise AuctiveError(f"X has {n_rows} rows but y has {len(y)} labels. Give one each.")
    if y.dtype == object and (blank := [label_key(label) is None for label in y]).count(True):
        raise AuctiveError(
            f"y is blank in row {blank.index(True)}. Leave out the rows that have no label."
        )
    check_classification_targets(y)
    return np.unique(y, return_inverse=True)


def _rows(X: Any) -> Any:
    rows = X if isinstance(X, Table) else as_rows(X)
    if isinstance(rows, np.ndarray) and rows.ndim == 1 and rows.dtype.kind in "fiub":
        raise AuctiveError(
            "X is a flat array of numbers. Reshape your data with reshape(-1, 1) if it is one "
            "column, or reshape(1, -1) if it is one row."
        )
    return rows
