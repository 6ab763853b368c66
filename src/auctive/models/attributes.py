"""The classic learners' view of a table: a matrix of numbers and category codes."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from auctive.arrays import Floats, Ints, blocks
from auctive.data.estimators import TableInput
from auctive.data.reading import as_table
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.models.classifier import TableClassifier

MOST_SPARSE_CELLS = 100_000_000
"""The largest sparse matrix that is made dense, which takes 800 MB."""
FEW_ROWS, LONGEST_PHRASE = 50, 60


def attributes(table: Table) -> tuple[Floats, Ints]:
    """The table's values, and each column's number of levels (0 for a number)."""
    if table.schema.texts:
        raise AuctiveError(
            f"The column {table.schema.texts[0].name!r} holds free text, and this learner reads "
            "only numbers, dates and categories. Leave the column out, make it a category, or "
            "use the model 'auto'."
        )
    if table.sparse is None:
        return np.ascontiguousarray(table.values), table.schema.arity
    rows, width = table.sparse.shape
    if rows * width > MOST_SPARSE_CELLS:
        raise AuctiveError(
            f"This learner needs a dense matrix, and {rows:,} by {width:,} is over its limit of "
            f"{MOST_SPARSE_CELLS:,} cells. Keep fewer columns, or use the model 'auto'."
        )
    return table.sparse.toarray(), np.zeros(width, dtype=np.int64)


class AttributeInput(TableInput):
    """Reads `X` for an estimator that has no use for free text."""

    def _table_to_fit(self, X: Any) -> Table:
        table = super()._table_to_fit(X)
        if table.texts is None or len(table) > FEW_ROWS or table.shape[1] == 1:
            return table
        # In so few rows a category's values hardly repeat, so phrases look like free text.
        short = [c.name for c in table.texts if (c.str.len_chars() <= LONGEST_PHRASE).all()]
        return as_table(X, columns=dict.fromkeys(short, "category"), prune=self._prunes)


class AttributePredictor(ABC):
    """A fitted classic learner."""

    @abstractmethod
    def predict(self, values: Floats) -> Floats:
        """Probabilities by row and class code."""

    def probabilities(self, table: Table) -> Floats:
        parts = blocks(max(1, len(table)), table.shape[1])
        return np.concatenate([self.predict(attributes(table.take(part))[0]) for part in parts])


class AttributeClassifier(AttributeInput, TableClassifier):
    """A classifier of numbers and categories. It takes a category it has no code for as a blank."""

    @abstractmethod
    def learn(
        self, values: Floats, arity: Ints, labels: Ints, n_classes: int
    ) -> AttributePredictor:
        """`train`, given what `attributes` makes of the table."""

    def train(self, table: Table, labels: Ints, n_classes: int) -> AttributePredictor:
        return self.learn(*attributes(table), np.array(labels, dtype=np.int64), n_classes)
