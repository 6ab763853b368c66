"""The default model, as a scikit-learn classifier and inside a pool."""

import numpy as np
from sklearn.utils import check_random_state

from auctive.arrays import Ints, smallest
from auctive.data.table import Table
from auctive.models.classifier import TableClassifier, TableTrainer
from auctive.models.fit import Fit, Labelled, LookAhead, Prediction, Predictor, Trainer
from auctive.models.gp.experts import Panel
from auctive.models.gp.kernels import Grams, Points
from auctive.models.gp.lookahead import ClosedForm
from auctive.models.gp.mixture import Mixture
from auctive.models.gp.priors import kernels_for
from auctive.models.gp.relevance import relevance
from auctive.models.gp.views import Lens, Views, take
from auctive.threads import single_blas

BASIS = 640
"""Up to this many labels the Gaussian processes are exact; past it, this is their rank."""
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
    """

    _prunes = True

    def __init__(self, random_state: int | np.random.RandomState | None = None) -> None:
        self.random_state = random_state

    def train(self, table: Table, labels: Ints, n_classes: int) -> Predictor:
        labelled = Labelled(np.arange(len(table)), labels, np.arange(n_classes))
        return self.trainer(table).fit(labelled).predictor

    def trainer(self, pool: Table) -> Trainer:
        return AutoTrainer(self, pool)


class AutoTrainer(TableTrainer):
    def __init__(self, model: AutoClassifier, pool: Table) -> None:
        super().__init__(model, pool)
        self.seed = int(check_random_state(model.random_state).randint(2**31 - 1))
        self.views = Views(pool)
        self.kernels = kernels_for(self.views)
        self._points = self.views(pool) if len(pool) <= ROWS_TO_KEEP else None
        self._panels: dict[int, Panel] = {}

    def points(self, rows: Ints) -> Points:
        return (
            self.views(self.pool.take(rows)) if self._points is None else take(self._points, rows)
        )

    @single_blas()
    def fit(self, labelled: Labelled) -> Fit:
        rows, labels = labelled.rows, labelled.labels
        points = self.points(rows)
        lens = Lens.of(self.views, relevance(points["dense"], labels, self.seed))
        cross = gram = Grams(*[lens(points)] * 2)
        if len(rows) > BASIS:
            basis = lens(take(points, _balanced(rows, labels, BASIS)))
            cross, gram = Grams(cross.left, basis), Grams(basis, basis)
        experts = []
        for code in [1] if labelled.n_classes == 2 else range(labelled.n_classes):
            signs = np.where(labels == code, 1.0, -1.0)
            panel = self._panels.get(code, Panel()).refitted(self.kernels, rows, signs, cross, gram)
            self._panels[code] = panel
            experts.append(panel.experts())
        return AutoFit(self, labelled, Mixture(self.views, lens, gram.right, experts))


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


def _balanced(rows: Ints, labels: Ints, count: int) -> Ints:
    """Positions of `count` labels that favour the rare classes, and barely change as more come."""
    scattered = rows * 0.6180339887498949 % 1
    return np.sort(smallest(scattered * np.bincount(labels)[labels], count))
