import numpy as np
from scipy.special import ndtr

from auctive.arrays import Ints
from auctive.data.table import Table
from auctive.models.classifier import TableClassifier, TableTrainer
from auctive.models.fit import Fit, Labelled, LookAhead, Outcomes, Predictor, Trainer
from auctive.models.gp import ep
from auctive.models.gp.kernels import Grams
from auctive.models.gp.lookahead import Belief
from auctive.models.gp.mixture import Mixture, weigh
from auctive.models.gp.views import Views


class AutoClassifier(TableClassifier):
    """The default model."""

    _prunes = True

    def __init__(self, random_state: int | None = None) -> None:
        self.random_state = random_state

    def train(self, table: Table, labels: Ints, n_classes: int) -> Predictor:
        labelled = Labelled(np.arange(len(table)), labels, np.arange(n_classes))
        return self.trainer(table).fit(labelled).predictor

    def trainer(self, pool: Table) -> Trainer:
        return GPTrainer(self, pool)


class GPTrainer(TableTrainer):
    def __init__(self, model: AutoClassifier, pool: Table) -> None:
        super().__init__(model, pool)
        self.views = Views(pool)

    def fit(self, labelled: Labelled) -> Fit:
        basis = self.views(self.pool.take(labelled.rows))
        grams, experts = Grams(basis, basis), []
        for c in [1] if labelled.n_classes == 2 else range(labelled.n_classes):
            signs = np.where(labelled.labels == c, 1.0, -1.0)
            posteriors = [ep.exact(grams(kernel), signs) for kernel in self.views.kernels]
            experts.append(weigh(self.views.kernels, posteriors))
        return GPFit(self, labelled, Mixture(self.views, basis, experts))


class GPFit(Fit):
    def look_ahead(self, candidates: Ints, rows: Ints) -> LookAhead:
        return GPLookAhead(self, candidates, rows)


class GPLookAhead(LookAhead):
    def __init__(self, fit, candidates: Ints, rows: Ints) -> None:
        super().__init__(fit, candidates, rows)
        mixture = fit.predictor
        points = mixture.views(fit.trainer.pool.take(np.append(candidates, rows)))
        n = len(candidates)
        to_basis = Grams(points, mixture.basis)
        among = Grams({view: matrix[:n] for view, matrix in points.items()}, points)
        self.beliefs = []
        for best, *_ in mixture.experts:
            mean, variance, explained = best.belief(to_basis)
            self.beliefs.append(
                Belief(mean, variance, among(best.kernel) - explained[:n] @ explained.T)
            )

    def what_if(self, which: Ints) -> Outcomes:
        moved = np.stack([belief.what_if(which) for belief in self.beliefs], axis=2)
        p = np.array([ndtr(b.mean[which] / np.sqrt(1 + b.variance[which])) for b in self.beliefs]).T
        if len(self.beliefs) == 1:
            return Outcomes(np.hstack([1 - p, p]), moved)
        classes = np.arange(len(self.beliefs))
        moved = moved[:, np.eye(len(classes), dtype=int), classes]
        return Outcomes(
            p / p.sum(axis=1, keepdims=True), moved / (moved.sum(axis=2, keepdims=True) + 1e-12)
        )

    def assume(self, which: int) -> None:
        for belief in self.beliefs:
            belief.assume(which)
