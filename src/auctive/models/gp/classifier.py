"""The default model, as a scikit-learn classifier and inside a pool."""

from collections import defaultdict

import numpy as np
from sklearn.utils import check_random_state

from auctive.arrays import Bools, Ints, smallest
from auctive.data.embeddings import Choice, embedder_for
from auctive.data.table import Table
from auctive.errors import NotEnoughLabelsError
from auctive.models.classifier import TableClassifier, TableTrainer
from auctive.models.fit import Fit, Labelled, LookAhead, Prediction, Predictor, Trainer
from auctive.models.gp.experts import Panel
from auctive.models.gp.kernels import Grams, Points
from auctive.models.gp.lens import Lens
from auctive.models.gp.lookahead import ClosedForm
from auctive.models.gp.mixture import Mixture
from auctive.models.gp.partner import Partner, fit_partner
from auctive.models.gp.priors import kernels_for
from auctive.models.gp.views import Views, stack, take
from auctive.threads import single_blas

BASIS = 640
"""Up to this many labels the Gaussian processes are exact; past it, this is their rank."""
MOST_LABELS = 3000
"""Past this many, they are fitted to a sample, and only their partner sees every label."""
GROWTH_TO_REFRESH = 0.01
ROWS_TO_KEEP = 20_000
"""A pool up to this size is encoded once; a larger one, as its rows are wanted."""


class AutoClassifier(TableClassifier):
    """A Bayesian classifier that is strong on few labels, and needs no settings.

    It takes rows as they come: numbers, categories, dates, text and blanks. Inside `ActiveLearner`
    it also learns from the unlabelled rows.

    Parameters
    ----------
    random_state
        Seeds the random trees that weigh the columns.
    embeddings
        Whether to read text with a sentence model as well: True, or the model's name or folder.
    """

    _prunes = True

    def __init__(
        self, random_state: int | np.random.RandomState | None = None, embeddings: Choice = False
    ) -> None:
        self.random_state = random_state
        self.embeddings = embeddings

    def train(self, table: Table, labels: Ints, n_classes: int) -> Predictor:
        if labels.min() == labels.max():
            raise NotEnoughLabelsError("The labels hold only one class. Give rows of two or more.")
        labelled = Labelled(np.arange(len(table)), labels, np.arange(n_classes))
        return self.trainer(table).fit(labelled).predictor

    def trainer(self, pool: Table) -> Trainer:
        return AutoTrainer(self, pool)


class AutoTrainer(TableTrainer):
    def __init__(self, model: AutoClassifier, pool: Table) -> None:
        super().__init__(model, pool)
        self.seed = int(check_random_state(model.random_state).randint(2**31 - 1))
        self.views = Views(pool, embedder_for(pool, model.embeddings))
        self.kernels = kernels_for(self.views)
        self._points = self.views(pool) if len(pool) <= ROWS_TO_KEEP else None
        self._panels: dict[int, Panel] = defaultdict(Panel)
        self._last_slow_parts: tuple[Labelled, Lens, list[Partner | None]] | None = None

    def points(self, rows: Ints) -> Points:
        return (
            self.views(self.pool.take(rows)) if self._points is None else take(self._points, rows)
        )

    @single_blas()
    def fit(self, labelled: Labelled) -> Fit:
        sampled = _balanced(labelled, MOST_LABELS)
        rows, labels = labelled.rows[sampled], labelled.labels[sampled]
        codes = [1] if labelled.n_classes == 2 else list(range(labelled.n_classes))
        points = self.points(rows)
        lens, partners = self._slow_parts(labelled, sampled, points, codes)
        cross = gram = Grams(*[lens(points)] * 2)
        if len(rows) > BASIS:
            basis = lens(take(points, _balanced(labelled, BASIS)[sampled]))
            cross, gram = Grams(cross.left, basis), Grams(basis, basis)
        experts = []
        for code in codes:
            signs = np.where(labels == code, 1.0, -1.0)
            panel = self._panels[code].refitted(self.kernels, rows, signs, cross, gram)
            self._panels[code] = panel
            experts.append(panel.experts())
        return AutoFit(self, labelled, Mixture(self.views, lens, gram.right, experts, partners))

    def _slow_parts(
        self, labelled: Labelled, sampled: Bools, points: Points, codes: list[int]
    ) -> tuple[Lens, list[Partner | None]]:
        """The columns' relevance and the partners. With many labels, a few more change neither."""
        last = self._last_slow_parts
        if last is not None and _barely_grown(last[0], labelled):
            return last[1:]
        lens = Lens.of(self.views, points, labelled.labels[sampled], self.seed)
        if len(labelled) <= BASIS:
            return lens, [None] * len(codes)
        everyone = points if sampled.all() else self.points(labelled.rows)
        partners = [fit_partner(everyone, labelled.labels == c, sampled, self.seed) for c in codes]
        self._last_slow_parts = labelled, lens, partners
        return lens, partners


class AutoFit(Fit):
    trainer: AutoTrainer
    predictor: Mixture

    def predict(self, rows: Ints) -> Prediction:
        p = self.predictor.ranked(len(rows), lambda block: self.trainer.points(rows[block]))
        return Prediction(p - 0.5, p)

    @single_blas()
    def look_ahead(self, candidates: Ints, rows: Ints) -> LookAhead:
        points = self.trainer.points(np.append(candidates, rows))
        return ClosedForm(self, candidates, rows, self.predictor, points)

    def look_ahead_outside(self, candidates: Table, rows: Ints) -> LookAhead:
        """The same for candidates that are not in the pool."""
        points = stack(self.trainer.views(candidates), self.trainer.points(rows))
        return ClosedForm(self, np.arange(len(candidates)), rows, self.predictor, points)


def _balanced(labelled: Labelled, count: int) -> Bools:
    """Which `count` labels to keep: as many of each class, and much the same ones as more come."""
    scattered = labelled.rows * 0.6180339887498949 % 1
    kept = np.zeros(len(labelled), dtype=bool)
    kept[smallest(scattered * np.bincount(labelled.labels)[labelled.labels], count)] = True
    return kept


def _barely_grown(before: Labelled, now: Labelled) -> bool:
    """Whether `now` holds every label of `before`, and hardly any more."""
    if not len(before) <= len(now) <= (1 + GROWTH_TO_REFRESH) * len(before):
        return False
    _, old, new = np.intersect1d(before.rows, now.rows, return_indices=True)
    return len(old) == len(before) and bool((before.labels[old] == now.labels[new]).all())
