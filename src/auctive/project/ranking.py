"""From a fitted model to the columns that a ranking adds, and the order of its rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from auctive.arrays import Floats, Ints, blocks
from auctive.errors import AuctiveError, NotEnoughLabelsError
from auctive.project.learning import Learning, View
from auctive.project.outputs import class_place, kept_rows, sparse_column
from auctive.project.words import CLASS, LABEL, ROW, SCORE, WHY

if TYPE_CHECKING:
    from auctive.data.table import Schema, Table
    from auctive.models.explain import Explainer

Report = Callable[[int, int], None]
"""Is told the rows done and the rows in all."""


def ready(view: View) -> View:
    if not view.learner.ready:
        raise NotEnoughLabelsError(
            "There is no ranking until two classes have a label. "
            "Get rows to label with `auctive ask` or `auctive label`."
        )
    return view


@dataclass(frozen=True, eq=False)
class Scorer:
    """A project's model, free of the project, so that it can work unlocked or on a cluster."""

    model: Any
    schema: "Schema"
    choices: Sequence[str]
    by: int | None = None
    """The class to put first. Of many, None stands for each row's likeliest."""
    explainer: "Explainer | None" = None

    @classmethod
    def of(cls, view: View, by: str | None = None) -> "Scorer":
        place = 0 if len(view.choices) == 2 else None
        if by is not None:
            place = class_place(by, view.choices)
        return cls(ready(view).learner.model_, view.table.schema, view.choices, place)

    def explaining(self, pool: "Table", n_rows: int) -> "Scorer":
        from auctive.models.explain import Explainer

        return replace(self, explainer=Explainer.of(self, pool, n_rows))

    def probabilities(self, table: "Table") -> Floats:
        """By row and class, in the order of `choices`."""
        order = [list(self.model.classes_).index(name) for name in self.choices]
        found = np.empty((len(table), len(order)))
        for block in blocks(len(table), table.values.shape[1] + 16):
            found[block] = self.model.predict_proba(table.take(block))[:, order]
        return found

    def best(
        self, table: "Table", chances: Floats, top: int | None, report: Report | None = None
    ) -> tuple[Ints, pl.DataFrame]:
        """The `top` rows, best first and the earlier of any that tie, with the columns to add."""
        classes = chances.argmax(axis=1) if self.by is None else np.full(len(chances), self.by)
        scores = chances[np.arange(len(chances)), classes]
        order = np.argsort(-scores, kind="stable")[:top]
        added = [pl.Series(SCORE, scores[order])]
        if len(self.choices) > 2:
            added.append(pl.Series(CLASS, self.choices).gather(chances[order].argmax(axis=1)))
            added += [
                pl.Series(f"{SCORE}_{name}", chances[order, j])
                for j, name in enumerate(self.choices)
            ]
        if self.explainer is not None:
            reasons = pl.Series(WHY, [], dtype=pl.String)
            for block in blocks(len(order), table.values.shape[1] + 16):
                rows = order[block]
                reasons.append(self.explainer.reasons(table.take(rows), classes[rows]))
                if report:
                    report(block.stop, len(order))
            added.append(reasons)
        return order, pl.DataFrame(added)

    def best_of(
        self, frame: pl.DataFrame, top: int | None, report: Report | None = None
    ) -> tuple[Ints, pl.DataFrame]:
        from auctive.data.reading import read_as

        table = read_as(self.schema, frame)
        return self.best(table, self.probabilities(table), top, report)


def joined(frame: pl.DataFrame, order: Ints, added: pl.DataFrame) -> pl.DataFrame:
    """New rows in order, with this ranking's columns in place of any earlier one's."""
    return frame.drop(*added.columns, WHY, strict=False)[order].hstack(added)


def for_new_rows(learning: Learning, by: str | None, n_explained: int) -> Scorer:
    with learning.current() as view:
        scorer = Scorer.of(view, by)
    return scorer.explaining(view.table, n_explained) if n_explained else scorer


def check_options(top: int | None, only: str | None, new: bool) -> None:
    if new and only is not None:
        raise AuctiveError("New rows have no labels to choose by. Leave out --only or --data.")
    if top is not None and top < 1:
        raise AuctiveError(f"Keep 1 or more rows from the top, not {top}.")


def rank(
    learning: Learning,
    only: str | None,
    by: str | None,
    top: int | None,
    explain: bool,
    report: Report | None,
) -> pl.DataFrame:
    with learning.current() as view:
        pool, scorer = view.table, Scorer.of(view, by)
        kept = kept_rows(len(pool), only, view.labels, view.skipped, view.choices)
        scores = view.learner.scores()[kept]
    if explain:
        scorer = scorer.explaining(pool, min(len(kept), top or len(kept)))
    chances = scores if scores.ndim == 2 else np.column_stack([scores, 1 - scores])
    order, added = scorer.best(pool if only is None else pool.take(kept), chances, top, report)
    rows = kept[order]
    labels = sparse_column(LABEL, view.labels, len(pool))[rows]
    return pool.source[rows].hstack([*added, labels, pl.Series(ROW, rows)])
