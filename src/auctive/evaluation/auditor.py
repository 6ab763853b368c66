"""Joins the audit to a model: scores each label's row without it, and gives the verdicts."""

from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real

import numpy as np

from auctive.arrays import Floats, Ints, sample
from auctive.data.labels import BLANK
from auctive.errors import AuctiveError
from auctive.evaluation import stopping
from auctive.evaluation.advice import Advice
from auctive.evaluation.estimate import Estimate
from auctive.evaluation.gain import expected_gain
from auctive.evaluation.measure import Audit, measure, simulations, weights
from auctive.evaluation.record import Evidence, Record
from auctive.models.fit import Fit, Labelled, Trainer
from auctive.models.options import whole
from auctive.strategies.query import Query

MOST_SCORED = 20_000
"""An estimate scores a uniform sample of this many unlabelled rows."""
LEAST_AUDIT = 10
FOLDS = 5
DEPTH = 100
HIGHEST_LEVEL = 0.99
"""The simulations are too few to place the ends of a wider interval."""


@dataclass(frozen=True, eq=False)
class Auditor:
    """Judges one state of the labels. Its seed is fixed, so that asking again changes nothing."""

    query: Query
    record: Record
    labels: Ints
    listed: bool
    """Whether the classes were listed, so that none is the positive one."""

    def estimate(self, level: float, depth: int | None) -> Estimate:
        _check_share("level", level)
        if level > HIGHEST_LEVEL:
            raise AuctiveError(f"level can be {HIGHEST_LEVEL} at most, but it is {level!r}.")
        if depth is not None:
            whole("depth", depth)
        blank = replace(self._blank, level=float(level))
        if blank.needed or blank.reason:
            return blank
        depth = None if self.listed else min(int(depth or DEPTH), blank.unlabelled)
        return measure(blank, self._pool_scores, self._audit, depth, np.random.default_rng(0))

    def advice(
        self, labels: int, recall: float | None, confidence: float, share: float | None
    ) -> Advice:
        """`share` is the audit share, or None where the strategy does not read from the top."""
        whole("labels", labels)
        _check_share("confidence", confidence)
        if recall is None:
            return Advice(int(labels), self._gain(labels))
        _check_share("recall", recall)
        if self.listed:
            raise AuctiveError("A target recall needs one positive class, named with positive=.")
        found = int((self.labels == 1).sum())
        skipped = int((self.labels[list(self.record.skipped)] == BLANK).sum())
        left, run = len(self.query.unlabelled), stopping.longest_run(self.record, self.labels)
        risks = stopping.risks(found, left, len(self.labels), run, recall, share or 0)
        # Without a positive there is no ranking to read from the top of.
        more = min(int(np.argmax(risks <= 1 - confidence)) if found else left, left - skipped)
        if left >= stopping.too_many(found, recall):
            more = max(more, stopping.overtaken(self.record, self.labels, self.query.pending))
        return Advice(
            int(labels),
            None,
            float(recall),
            float(confidence),
            found,
            reached=more == 0,
            more=None if more and share is None else more,
            skipped=skipped,
        )

    @cached_property
    def _evidence(self) -> Evidence:
        return self.record.evidence(self.labels)

    @cached_property
    def _blank(self) -> Estimate:
        """The estimate before its figures, with what stands in their way."""
        evidence, left = self._evidence, len(self.query.unlabelled)
        needed, reason = max(0, LEAST_AUDIT - len(evidence.rows)), None
        if left < needed + 2:
            needed, reason = 0, "too few rows are left unlabelled"
        elif not needed and (np.bincount(self.query.labelled.labels) > 1).sum() < 2:
            # Each audit row is scored without its own label, which must leave two classes.
            needed, reason = 1, "it needs two labels or more in each of two classes"
        return Estimate(
            needed=needed,
            unlabelled=left,
            audited=len(evidence.rows),
            skipped=len(evidence.skipped),
            changed=int(evidence.changed.sum()),
            waiting=evidence.waiting,
            outdated=evidence.outdated,
            reason=reason,
        )

    @cached_property
    def _classes(self) -> Ints:
        """The codes that are ranked and have been seen."""
        labelled = self.query.labelled
        return np.array([1]) if labelled.n_classes == 2 else np.unique(labelled.labels)

    @cached_property
    def _pool_rows(self) -> Ints:
        return np.sort(sample(self.query.unlabelled, MOST_SCORED, np.random.default_rng(0)))

    @cached_property
    def _pool_scores(self) -> Floats:
        return self._scores(self.query.fit, self._pool_rows)

    @cached_property
    def _audit(self) -> Audit:
        evidence = self._evidence
        rows = np.concatenate([evidence.rows, evidence.chosen, evidence.skipped])
        codes, known = self.labels[rows], len(rows) - len(evidence.skipped)
        scores = np.empty((len(self._classes), len(rows)))
        # Dealt out class by class, so that no fold takes all of a class's labels away.
        order = np.argsort(codes[:known], kind="stable")
        for fold in range(FOLDS):
            held = order[fold::FOLDS]
            scores[:, held] = self._scores(self._fit_without(rows[held]), rows[held])
        if len(evidence.skipped):
            scores[:, known:] = self._scores(self.query.fit, evidence.skipped)
        weight = weights(len(evidence.rows), len(evidence.chosen))
        return Audit(
            scores,
            labels=np.where(codes == BLANK, np.nan, codes == self._classes[:, None]),
            weights=np.append(weight, np.full(len(evidence.skipped), weight[0])),
            doubtful=np.append(np.flatnonzero(evidence.changed), np.arange(known, len(rows))),
        )

    def _gain(self, more: int) -> float | None:
        if self._blank.needed or self._blank.reason:
            return None
        rng, labelled = np.random.default_rng(0), self.query.labelled
        shuffled = rng.permutation(labelled.rows)
        half = shuffled[np.argsort(self.labels[shuffled], kind="stable")][::2]
        halved = self._scores(self._fit_without(half), self._pool_rows)
        pool, audit = self._pool_scores, self._audit
        by_class = simulations(pool, self._blank.unlabelled, audit, rng)
        return round(expected_gain(by_class, pool, halved, len(labelled), more), 4)

    def _fit_without(self, rows: Ints) -> Fit:
        labelled = self.query.labelled
        kept = ~np.isin(labelled.rows, rows)
        fewer = Labelled(labelled.rows[kept], labelled.labels[kept], labelled.names)
        return _spare(self.query.fit.trainer).fit(fewer)

    def _scores(self, fit: Fit, rows: Ints) -> Floats:
        return fit.predict(rows).chances.T[self._classes].astype(np.float64)


def _spare(trainer: Trainer) -> Trainer:
    """A copy with the same pool but its own warm starts, so that an estimate alters no pick."""
    spare = copy(trainer)
    vars(spare).update({k: copy(v) for k, v in vars(trainer).items() if isinstance(v, dict)})
    return spare


def _check_share(name: str, value: object) -> None:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise AuctiveError(f"{name} must lie between 0 and 1, such as 0.9, but it is {value!r}.")
