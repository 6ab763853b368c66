"""The loop: ask for rows, tell their labels, get scores."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone

from auctive.arrays import Floats, Ints
from auctive.data.embeddings import Choice
from auctive.data.frames import append_rows, as_rows
from auctive.data.labels import BLANK, Classes
from auctive.data.reading import as_table, read_as
from auctive.data.table import Kind
from auctive.errors import AuctiveError, NotEnoughLabelsError
from auctive.evaluation.advice import Advice
from auctive.evaluation.auditor import Auditor
from auctive.evaluation.estimate import Estimate
from auctive.evaluation.handout import hand_out, reads_from_top
from auctive.evaluation.record import Draw, Record
from auctive.models.fit import Fit, Labelled
from auctive.models.foreign import trainer_for
from auctive.models.gp import AutoClassifier
from auctive.models.names import make_model
from auctive.models.options import whole, within
from auctive.strategies.choose import choose
from auctive.strategies.names import make_strategy
from auctive.strategies.query import Query, Strategy
from auctive.strategies.ranks import RankClimbing, RankSampling
from auctive.strategies.simple import Relevance
from auctive.strategies.stream import Stream


class ActiveLearner:
    """Picks the rows whose labels improve a ranking most, and learns from them.

    Rows are always named by their position in `X` as given, whatever its index.

    Parameters
    ----------
    X
        The pool: a pandas, Polars or Arrow table, an array, a sparse matrix or a list of texts.
    model
        A name from `make_model`, or any scikit-learn classifier or pipeline. It is not changed.
    strategy
        A name from `make_strategy`, or an object with a `pick` method.
    positive
        The class to rank first. It may be left out where that is 1, true or yes.
    classes
        Every class, for a task with more than two. `scores` has a column for each, in this order.
    columns
        The kind of any column that would be read wrongly, such as `{"zip": "category"}`.
    embeddings
        Whether the default model also reads text with a sentence model: True, a name or a folder.
    audit_share
        The share of the rows from `ask` that are drawn at random, so that `estimate` can answer.
    random_state
        With the same seed, the same calls give the same picks.
    """

    def __init__(
        self,
        X: Any,
        model: Any = "auto",
        strategy: str | Strategy = "auto",
        *,
        positive: Any = None,
        classes: Sequence[Any] | None = None,
        columns: Mapping[str, Kind] | None = None,
        embeddings: Choice = False,
        audit_share: float = 0.0,
        random_state: int | np.random.Generator | None = None,
    ) -> None:
        self.audit_share = within("audit_share=", audit_share, 0, 1)
        self.model = model
        self.strategy = strategy
        self._classes = Classes.of(positive, classes)
        if isinstance(random_state, Real | str):
            whole("random_state=", random_state, least=0)
        self._rng = np.random.default_rng(random_state)
        self._model = _seeded(make_model(model) if isinstance(model, str) else model, self._rng)
        if embeddings is not None and embeddings is not False:
            if not isinstance(self._model, AutoClassifier):
                raise AuctiveError("Only the default model uses embeddings. Leave out the model.")
            self._model.set_params(embeddings=embeddings)
        self._strategy = (
            make_strategy(strategy) if isinstance(strategy, str) else deepcopy(strategy)
        )
        if isinstance(strategy, type) or not isinstance(self._strategy, Strategy):
            raise AuctiveError(f"strategy= takes a name or an object with pick, not {strategy!r}.")
        one_sided = isinstance(self._strategy, Relevance | RankClimbing | RankSampling)
        if one_sided and self._classes.listed and len(self._classes) == 2:
            raise AuctiveError(
                "This strategy needs one positive class. Name it with positive=, not classes=."
            )
        self._columns = columns
        self._pool = as_table(X, columns=columns)
        if 0 in self._pool.shape:
            raise AuctiveError(f"X needs rows and columns, but its shape is {self._pool.shape}.")
        self._trainer = trainer_for(self._model, self._pool)
        self._labels = np.full(len(self._pool), BLANK, dtype=np.int32)
        self._pending: dict[int, None] = {}
        self._fit: Fit | None = None
        self._record = Record()
        self._stream = Stream()
        self._audit_seed = int(self._rng.integers(2**31))

    def ask(self, n: int = 1) -> Ints:
        """The positions of the `n` unlabelled rows most worth a label, best first.

        Fewer come back when fewer are left. A row is not offered again until it is released, or
        no others remain. With `audit_share`, audit rows take random places among them.
        """
        whole("The count of rows", n, least=0)
        query = self._query()
        if len(query.available):
            return self._hand_out(query, n, self.audit_share)
        again = np.setdiff1d(query.pending, list(self._record.skipped)).astype(np.int64)
        query = replace(query, available=again, pending=again[:0])
        return choose(self._strategy, query, min(n, len(again)))

    def audit(self, n: int = 20) -> Ints:
        """`n` unlabelled rows drawn at random with known chances. Label them all, with `tell`."""
        whole("The count of rows", n, least=0)
        return self._hand_out(self._query(), n, share=None)

    def tell(self, rows: Any, labels: Any) -> None:
        """Record labels for any rows, asked for or not. If one is refused, none is recorded.

        A later label replaces an earlier one. A blank (None, NaN or empty text) changes nothing.
        """
        if isinstance(rows, set | frozenset) and len(rows) > 1:
            raise AuctiveError("A set of rows has no order to match the labels by. Give a list.")
        rows = self._positions(rows)
        single = isinstance(labels, str) or not np.iterable(labels)
        classes, codes = self._classes.encode([labels] if single else labels)
        if len(codes) != len(rows):
            raise AuctiveError(
                f"There are {len(rows)} rows but {len(codes)} labels. Give one each."
            )
        rows, codes = rows[codes != BLANK], codes[codes != BLANK]
        self._classes = classes
        news = self._labels[rows] != codes
        if news.any():
            self._record.changed.update(rows[news & (self._labels[rows] != BLANK)].tolist())
            self._labels[rows] = codes
            self._fit = None
        self.release(rows)

    def skip(self, rows: Any) -> None:
        """Note rows that were looked at and got no label. They are not offered until released."""
        rows = self._positions(rows)
        self._record.mark("skip", self._blank(rows))
        self._unhold(rows)

    def forget(self, rows: Any) -> None:
        """Take back the labels of these rows, so that they can be asked for again."""
        rows = self._positions(rows)
        self._labels[rows] = BLANK
        self._record.changed.difference_update(rows.tolist())
        self._fit = None

    def hold(self, rows: Any) -> None:
        """Treat these rows as handed out, so that `ask` offers neither them nor their like."""
        self._pending.update(dict.fromkeys(self._blank(self._positions(rows))))

    def release(self, rows: Any) -> None:
        """Hand back rows that were asked for and will not be labelled."""
        rows = self._positions(rows)
        self._record.mark("unskip", self._blank(rows))
        self._unhold(rows)

    def add(self, X: Any) -> Ints:
        """Append rows with the same columns, and return their positions. Earlier ones stay."""
        more = read_as(self._pool.schema, X).original()
        pool = as_table(append_rows(self._pool.original(), as_rows(more)), columns=self._columns)
        self._trainer = trainer_for(self._model, pool)
        added = np.arange(len(self._pool), len(pool))
        self._labels = np.append(self._labels, np.full(len(added), BLANK, dtype=np.int32))
        self._pool, self._fit = pool, None
        return added

    def consider(self, X: Any, share: float = 0.1) -> Ints:
        """The positions in `X`, rows arriving from a stream, of those that are worth a label.

        Over all calls, at most `share` of the rows are chosen. Pass them to `add`, then to `tell`.
        """
        if not isinstance(share, Real) or not 0 < share <= 1:
            raise AuctiveError(f"share= takes a number above 0 and up to 1, not {share!r}.")
        return self._stream.take(self._query(), read_as(self._pool.schema, X), float(share))

    def scores(self, X: Any = None) -> Floats:
        """The probability of the positive class, for each row of the pool or of `X`.

        Labelled rows get the model's probability too. With `classes=`, there is a column a class.
        """
        fit = self._fitted()
        if X is None:
            by_class = fit.predict(np.arange(len(self._pool))).chances
        else:
            by_class = fit.predictor.probabilities(read_as(self._pool.schema, X))
        return np.array(by_class if self._classes.listed else by_class[:, 1], dtype=np.float64)

    def estimate(self, level: float = 0.9, depth: int | None = None) -> Estimate:
        """The AUC of `scores` over the unlabelled rows, once there are enough audit labels.

        It comes with the positives left, and precision and recall in the top `depth` unlabelled
        rows (100 unless given), each within an interval at this `level`.
        """
        return self._auditor().estimate(level, depth)

    def advice(
        self, recall: float | None = None, confidence: float = 0.95, labels: int = 50
    ) -> Advice:
        """The AUC to gain from more `labels`; or, given a target `recall`, whether it is reached.

        The claim on recall holds at this `confidence` however often it is asked for.
        """
        share = self.audit_share if reads_from_top(self._strategy) else None
        return self._auditor().advice(labels, recall, confidence, share)

    @property
    def draws(self) -> list[Draw]:
        """What was handed out or skipped, as a list that only grows and that JSON can hold."""
        return list(self._record.draws)

    def restore(self, draws: Iterable[Draw]) -> None:
        """Take over the `draws` of an earlier learner on this pool. Tell and hold rows anew."""
        self._record = self._record.restored(draws, len(self._pool))

    @property
    def model_(self) -> Any:
        """The fitted scikit-learn classifier, from the pool's own columns to its classes."""
        return self._trainer.deploy(self._fitted())

    @property
    def ready(self) -> bool:
        """Whether two classes have been seen, so that there are scores."""
        known = self._labels[self._labels != BLANK]
        return bool(len(known) and known.min() < known.max())

    @property
    def labels(self) -> dict[int, Any]:
        """The label of each labelled row."""
        rows = np.flatnonzero(self._labels != BLANK).tolist()
        return {row: self._classes.names[self._labels[row]] for row in rows}

    @property
    def left_out(self) -> dict[str, str]:
        """The columns that the model does not see, with the reason: id, constant or ignored."""
        return dict(self._pool.schema.left_out)

    def __repr__(self) -> str:
        counts = np.bincount(self._labels[self._labels != BLANK], minlength=len(self._classes))
        seen = [
            f"{n} of {name!r}" for name, n in zip(self._classes.names, counts, strict=True) if n
        ]
        parts = [
            f"{len(self._pool):,} rows",
            f"{counts.sum():,} labelled" + (f" ({', '.join(seen)})" if seen else ""),
            f"{len(self._pending):,} handed out",
            f"model={self.model!r}",
            f"strategy={self.strategy!r}",
        ]
        if self.left_out:
            parts.append(f"{len(self.left_out)} left out ({', '.join(list(self.left_out)[:5])})")
        return f"ActiveLearner({', '.join(parts)})"

    def _hand_out(self, query: Query, n: int, share: float | None) -> Ints:
        rows = hand_out(self._strategy, query, self._record, int(n), share, self._audit_seed)
        self.hold(rows)
        return rows

    def _auditor(self) -> Auditor:
        return Auditor(self._query(), self._record, self._labels, self._classes.listed)

    def _blank(self, rows: Ints) -> list[int]:
        return rows[self._labels[rows] == BLANK].tolist()

    def _unhold(self, rows: Ints) -> None:
        for row in rows.tolist():
            self._pending.pop(row, None)

    def _labelled(self) -> Labelled:
        rows = np.flatnonzero(self._labels != BLANK)
        return Labelled(rows, self._labels[rows].astype(np.int64), self._classes.array())

    def _fitted(self) -> Fit:
        if self._fit is None:
            if not self.ready:
                raise NotEnoughLabelsError(
                    "There are no scores until two classes have been seen. "
                    "Ask for more rows and tell their labels."
                )
            self._fit = self._trainer.fit(self._labelled())
        return self._fit

    def _query(self) -> Query:
        pending = np.fromiter(self._pending, dtype=np.int64)
        free = self._labels == BLANK
        unlabelled = np.flatnonzero(free)
        taken = [*self._pending, *self._record.skipped]
        free[taken] = False
        available = np.flatnonzero(free) if taken else unlabelled
        return Query(
            self._pool, self._labelled(), unlabelled, available, pending, self._rng, self._fitted
        )

    def _positions(self, rows: Any) -> Ints:
        positions = np.atleast_1d(list(rows) if isinstance(rows, set) else rows)
        if positions.size and (positions.ndim > 1 or positions.dtype.kind not in "iu"):
            raise AuctiveError("Name rows by their positions: whole numbers, as ask returns them.")
        outside = positions[(positions < 0) | (positions >= len(self._pool))]
        if len(outside):
            raise AuctiveError(
                f"There is no row {outside[0]}. Rows are named by position, from 0 to "
                f"{len(self._pool) - 1}, and not by a data frame's index."
            )
        return positions.astype(np.int64)


def _seeded(model: Any, rng: np.random.Generator) -> Any:
    """A copy of the model, with a seed wherever it has none."""
    seed = int(rng.integers(2**31))
    if not isinstance(model, BaseEstimator):
        return model
    settings = model.get_params()
    unset = [name for name in settings if name.endswith("random_state") and settings[name] is None]
    return clone(model).set_params(**dict.fromkeys(unset, seed))
