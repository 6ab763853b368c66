"""Which columns drive a model's scores, found by changing them and scoring again.

It asks a model for nothing but probabilities, so it works with any. Columns that carry the same
news share the credit, and none of this says what causes what.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import logit

from auctive.arrays import Floats, Ints, blocks, sample, smallest
from auctive.data.table import Table
from auctive.models.fit import Predictor

ROWS_SHUFFLED = 200
MOST_SINGLY = 100
"""With more columns than this, they are first weeded out in groups."""
CELLS_TO_SPEND = 20_000_000
FEWEST_TRIED = 8
LEVELS_TRIED = 3
SLIGHT = 0.05
"""A change in log odds that is not worth a mention."""


def column_names(table: Table) -> list[str]:
    """The columns in use, in the order by which this module numbers them."""
    return [column.name for column in table.schema.attributes + table.schema.texts]


def importance(predictor: Predictor, pool: Table) -> dict[str, float]:
    """Each column's share of how far probabilities move when it is shuffled, largest first.

    It takes a fixed number of rows, however large the pool. Columns with no effect are left out.
    """
    rng, names = np.random.default_rng(0), column_names(pool)
    count = int(np.clip(CELLS_TO_SPEND // (MOST_SINGLY * max(1, len(names))), 20, ROWS_SHUFFLED))
    rows = rng.permutation(sample(np.arange(len(pool)), count, rng))
    some, donors = pool.take(rows), pool.take(np.roll(rows, 1))
    before = predictor.probabilities(some)

    def moves(groups: Sequence[Ints]) -> Floats:
        found = np.empty(len(groups))
        for block in blocks(len(groups), len(some) * len(names)):
            altered = _stacked([_swapped(some, donors, group) for group in groups[block]])
            after = predictor.probabilities(altered).reshape(-1, *before.shape)
            found[block] = np.abs(after - before).mean(axis=(1, 2))
        return found

    columns = np.arange(len(names))
    while len(columns) > MOST_SINGLY:
        groups = np.array_split(columns, MOST_SINGLY)
        kept = max(MOST_SINGLY // 4, MOST_SINGLY // len(groups[0]))
        columns = np.concatenate([groups[g] for g in smallest(-moves(groups), kept)])
    moved = moves(list(columns[:, None]))
    order = [j for j in smallest(-moved, len(moved)) if moved[j] > 1e-6]
    return {names[columns[j]]: float(moved[j] / moved.sum()) for j in order}


@dataclass(frozen=True, eq=False)
class Explainer:
    """Compares each row's log odds with what they would be, were one of its cells typical.

    A typical number is the median, a typical category any of the commonest, and a typical text
    empty. It holds nothing else of the pool, so it is cheap to send to another machine.
    """

    predictor: Predictor
    names: list[str]
    columns: list[int]
    typical: list[list[tuple[float, float]]]
    """For each column, values and their weights."""

    @classmethod
    def of(cls, predictor: Predictor, pool: Table, n_rows: int) -> "Explainer":
        """The more rows to explain, the fewer columns it tries: those that matter most."""
        names = column_names(pool)
        tried, affordable = names, max(FEWEST_TRIED, CELLS_TO_SPEND // max(1, n_rows * len(names)))
        if affordable < len(names):
            tried = list(importance(predictor, pool))[:affordable]
        places = {name: j for j, name in enumerate(names)}
        some = pool.take(sample(np.arange(len(pool)), 2000, np.random.default_rng(0)))
        columns = [places[name] for name in tried]
        return cls(predictor, tried, columns, [_typical(some, j) for j in columns])

    def effects(self, table: Table, classes: Ints) -> Floats:
        """By row and column, what the cell adds to the log odds of the row's one of `classes`."""
        found = np.zeros((len(table), len(self.columns)))
        for block in blocks(len(table), table.values.shape[1] + 16):
            part = table.take(block)
            own = self._log_odds(part, classes[block])
            for place, (j, typical) in enumerate(zip(self.columns, self.typical, strict=True)):
                for value, weight in typical:
                    other = self._log_odds(_filled(part, j, value), classes[block])
                    found[block, place] += weight * (own - other)
        return found

    def reasons(self, table: Table, classes: Ints, count: int = 3) -> pl.Series:
        """For each row, such as "age (raises); region (lowers)", the strongest first."""
        effects = self.effects(table, classes)
        if not effects.size:
            return pl.Series([""] * len(table), dtype=pl.String)
        strongest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :count]
        effects = np.take_along_axis(effects, strongest, axis=1)
        phrases = [f"{name} ({way})" for name in self.names for way in ("lowers", "raises")]
        codes = np.where(np.abs(effects) < SLIGHT, len(phrases), 2 * strongest + (effects > 0))
        said = [pl.Series([*phrases, None]).gather(column) for column in codes.T]
        return pl.select(pl.concat_str(said, separator="; ", ignore_nulls=True)).to_series()

    def _log_odds(self, table: Table, classes: Ints) -> Floats:
        chances = self.predictor.probabilities(table)[np.arange(len(table)), classes]
        return logit(chances.astype(np.float64).clip(1e-12, 1 - 1e-12))


def _typical(table: Table, j: int) -> list[tuple[float, float]]:
    known = table.values[:, j] if j < table.values.shape[1] else np.empty(0)
    known = known[~np.isnan(known)]
    if not len(known):
        return [(np.nan, 1.0)]
    if not table.schema.arity[j]:
        return [(float(np.median(known)), 1.0)]
    levels, counts = np.unique(known, return_counts=True)
    common = smallest(-counts.astype(np.float64), LEVELS_TRIED)
    return list(zip(levels[common], counts[common] / counts[common].sum(), strict=True))


def _filled(table: Table, j: int, value: float) -> Table:
    values, texts = table.values, table.texts
    if texts is not None and j >= values.shape[1]:
        texts = texts.with_columns(pl.lit("").alias(texts.columns[j - values.shape[1]]))
    else:
        values = values.copy()
        values[:, j] = value
    return Table(table.schema, values, texts)


def _swapped(table: Table, donors: Table, columns: Ints) -> Table:
    values, texts, width = table.values.copy(), table.texts, table.values.shape[1]
    values[:, columns[columns < width]] = donors.values[:, columns[columns < width]]
    if texts is not None and donors.texts is not None:
        texts = texts.with_columns(
            donors.texts.to_series(j) for j in columns[columns >= width] - width
        )
    return Table(table.schema, values, texts)


def _stacked(tables: list[Table]) -> Table:
    texts = [table.texts for table in tables if table.texts is not None]
    values = np.concatenate([table.values for table in tables])
    return Table(tables[0].schema, values, pl.concat(texts) if texts else None)
