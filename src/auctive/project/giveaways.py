"""Columns that give the label away, such as one that is filled in after the decision."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from auctive.arrays import Floats, Ints, sample

if TYPE_CHECKING:
    from auctive.data.table import Table

MOST_ROWS = 5000
LEAST_EXPECTED = 10
"""With fewer changes than this to be expected, a column could sort the labels by luck."""
SHARE_OF_EXPECTED = 0.05
LEAST_UNLABELLED = 20
NEARLY_ALL = 0.95


def giveaways(table: "Table", labels: Mapping[int, str]) -> list[str]:
    """The columns in use that alone tell the known labels apart, by value or by being blank."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(sample(np.array(sorted(labels), dtype=np.int64), MOST_ROWS, rng))
    codes = np.unique([labels[row] for row in rows], return_inverse=True)[1]
    if not codes.any():
        return []
    some, found = table.take(rows), []
    for column, values, arity in zip(
        table.schema.attributes, some.values.T, table.schema.arity, strict=True
    ):
        filled = np.nan_to_num(values, nan=np.inf)
        if (
            _sorts(filled, codes, ordered=False)
            or (not arity and _sorts(filled, codes, ordered=True))
            or _sorts(np.isnan(values) * 1.0, codes, ordered=False)
        ):
            found.append(column.name)
    for text in () if some.texts is None else some.texts:
        if _sorts((text == "").to_numpy() * 1.0, codes, ordered=False):
            found.append(text.name)
    return found


def afterthoughts(table: "Table", labels: Mapping[int, str]) -> list[str]:
    """The columns in use that are filled in with the label, and so cannot rank the other rows.

    A column that tells the labels apart and varies among the other rows too is not one of them:
    it may well be the best there is.
    """
    known = np.zeros(len(table), dtype=np.bool_)
    known[list(labels)] = True
    if not labels or len(table) - len(labels) < LEAST_UNLABELLED:
        return []
    cells = {c.name: v for c, v in zip(table.schema.attributes, table.values.T, strict=True)}
    for text in () if table.texts is None else table.texts:
        cells[text.name] = np.where((text == "").to_numpy(), np.nan, 1.0)
    telling = giveaways(table, labels)
    return [
        name
        for name, values in cells.items()
        if np.isnan(values[~known]).all() or (name in telling and _waits(values, known))
    ]


def _waits(values: Floats, known: NDArray[np.bool_]) -> bool:
    """Whether the unlabelled rows share one value, or nearly all share one such as "pending"."""
    values = np.nan_to_num(values, nan=np.inf)
    found, counts = np.unique(values[~known], return_counts=True)
    theirs_alone = np.mean(values[known] != found[counts.argmax()]) >= NEARLY_ALL
    return bool(len(found) == 1 or (theirs_alone and counts.max() >= NEARLY_ALL * counts.sum()))


def _sorts(values: Floats, codes: Ints, ordered: bool) -> bool:
    """Whether, with the rows sorted by value, the label changes far less often than by chance.

    Values without an order are judged only between rows that share one.
    """
    order = np.argsort(values, kind="stable")
    values, codes, counts = values[order], codes[order], np.bincount(codes)
    judged = np.ones(len(codes) - 1, dtype=np.bool_) if ordered else values[1:] == values[:-1]
    if (np.bincount(codes[1:][judged], minlength=len(counts)) < counts // 2).any():
        return False
    changes = (codes[1:] != codes[:-1])[judged].sum() - (len(counts) - 1 if ordered else 0)
    expected = judged.sum() * (1 - np.sum((counts / len(codes)) ** 2))
    return bool(expected >= LEAST_EXPECTED and changes <= SHARE_OF_EXPECTED * expected)
