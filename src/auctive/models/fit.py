"""What the loop asks of a model: to fit labels in a pool, score its rows, and look ahead.

The classes here answer by refitting, which works for any model. A family with a faster way
subclasses them, and its tests hold it to these.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from auctive.arrays import Floats, Ints, blocks
from auctive.data.table import Table


@dataclass(frozen=True, eq=False)
class Labelled:
    """The labelled rows of a pool."""

    rows: Ints
    labels: Ints
    """Class codes. With two classes, 1 is the positive one."""
    names: NDArray[Any]
    """The user's name for each code."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def n_classes(self) -> int:
        return len(self.names)

    def plus(self, row: int, label: int) -> "Labelled":
        return Labelled(np.append(self.rows, row), np.append(self.labels, label), self.names)

    def resampled(self, rng: np.random.Generator) -> "Labelled":
        """A bootstrap sample, drawn within each class so that none goes missing."""
        by_class = np.argsort(self.labels, kind="stable")
        counts = np.bincount(self.labels)
        firsts = counts.cumsum() - counts
        drawn = by_class[firsts[self.labels] + rng.integers(counts[self.labels])]
        return Labelled(self.rows[drawn], self.labels[drawn], self.names)


@dataclass(frozen=True, eq=False)
class Prediction:
    """Scores and probabilities, by ranked class and row.

    Two classes have one ranked class, the positive; more have one each. A higher score ranks
    first, and the decision threshold is at 0.
    """

    scores: Floats
    probabilities: Floats

    @classmethod
    def from_probabilities(cls, by_row_and_class: Floats) -> "Prediction":
        ranked = by_row_and_class.T[1:] if by_row_and_class.shape[1] == 2 else by_row_and_class.T
        return cls(ranked - 0.5, ranked)

    @property
    def chances(self) -> Floats:
        """The probability of every label, by row and class."""
        p = self.probabilities
        return (np.concatenate([1 - p, p]) if len(p) == 1 else p).T

    @property
    def decisions(self) -> Ints:
        """The class code that each row's scores point to."""
        scores = self.scores
        return (scores[0] > 0).astype(np.int64) if len(scores) == 1 else scores.argmax(axis=0)

    @property
    def margins(self) -> Floats:
        """How far each row is from a change of decision."""
        if len(self.scores) == 1:
            return np.abs(self.scores[0])
        second, first = np.partition(self.scores, -2, axis=0)[-2:]
        return first - second


@dataclass(frozen=True, eq=False)
class Outcomes:
    """What the rows' scores would be, if each candidate had each label."""

    chances: Floats
    """The present probability of the label, by candidate and label."""
    probabilities: Floats
    """By candidate, label, ranked class and row."""
    scores: Floats | None = None
    """Shaped as `probabilities`; None where those rank the rows themselves."""
    monotone: bool = False
    """Whether the probabilities rise with the scores, so that a sort of either gives both."""
    log_odds: Floats | None = None
    """Keeps the order of probabilities that are too near 1 to differ in single precision."""

    @property
    def ranking(self) -> Floats:
        """What ranks the rows."""
        return next(a for a in (self.scores, self.log_odds, self.probabilities) if a is not None)


class Predictor(Protocol):
    """A fitted model, free of the pool that it was fitted in."""

    def probabilities(self, table: Table) -> Floats:
        """By row and class code."""


class Trainer(ABC):
    """A model tied to one pool, so that work on the pool is done once for all fits."""

    def __init__(self, pool: Table) -> None:
        self.pool = pool

    @abstractmethod
    def fit(self, labelled: Labelled) -> "Fit":
        """Fit labels that hold two classes or more."""

    @abstractmethod
    def deploy(self, fit: "Fit") -> Any:
        """The fit as a scikit-learn classifier, from the user's columns to the user's classes."""


class Fit:
    """A model fitted to some labels in a pool."""

    def __init__(self, trainer: Trainer, labelled: Labelled, predictor: Predictor) -> None:
        self.trainer = trainer
        self.labelled = labelled
        self.predictor = predictor

    def predict(self, rows: Ints) -> Prediction:
        pool = self.trainer.pool
        by_row = np.empty((len(rows), self.labelled.n_classes))
        for block in blocks(len(rows), pool.values.shape[1] + 16):
            by_row[block] = self.predictor.probabilities(pool.take(rows[block]))
        return Prediction.from_probabilities(by_row)

    def look_ahead(self, candidates: Ints, rows: Ints) -> "LookAhead":
        """Prepare to say what labelling each of `candidates` would do to `rows`."""
        return LookAhead(self, candidates, rows)

    def with_label(self, row: int, label: int) -> "Fit":
        return self.trainer.fit(self.labelled.plus(row, label))


class LookAhead:
    """Answers `what_if` for fixed candidates and rows."""

    def __init__(self, fit: Fit, candidates: Ints, rows: Ints) -> None:
        self.fit = fit
        self.candidates = candidates
        self.rows = rows

    def what_if(self, which: Ints) -> Outcomes:
        """The outcomes for `candidates[which]`. Ask in blocks, as they hold `which` times rows."""
        candidates, n_labels = self.candidates[which], self.fit.labelled.n_classes
        refits = Parallel(n_jobs=-1, prefer="threads")(
            delayed(self._refit)(row, label) for row in candidates for label in range(n_labels)
        )
        shape = (len(candidates), n_labels, -1, len(self.rows))
        return Outcomes(
            chances=self.fit.predict(candidates).chances,
            probabilities=np.reshape([refit.probabilities for refit in refits], shape),
            scores=np.reshape([refit.scores for refit in refits], shape),
        )

    def assume(self, which: int) -> None:
        """Take `candidates[which]` as picked, so that rows like it lose their appeal."""
        row = self.candidates[which : which + 1]
        self.fit = self.fit.with_label(row[0], int(self.fit.predict(row).chances.argmax()))

    def _refit(self, row: int, label: int) -> Prediction:
        return self.fit.with_label(row, label).predict(self.rows)
