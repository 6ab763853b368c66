import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from auctive.evaluation import design
from auctive.evaluation.estimate import Estimate
from auctive.evaluation.measure import Audit, measure, weights
from auctive.evaluation.posterior import posterior_draws
from auctive.evaluation.simulation import Simulation, bands

WORLDS = {
    "calibrated": lambda z: (expit(1.5 * z - 1), expit(1.5 * z - 1)),
    "overconfident": lambda z: (expit(12 * z - 6), expit(z - 1)),
    "timid": lambda z: (expit(0.1 * z), expit(4 * z)),
    "useless": lambda z: (expit(2 * z), np.full(len(z), 0.3)),
    "backwards": lambda z: (expit(2 * z), expit(-z)),
    "tied": lambda z: ((z > 0.5) * 1.0, expit(2 * z - 1)),
}


def audited(world, n, seed, rows=3000):
    """An estimate from an audit of made-up scores, with the scores and labels of the other rows."""
    rng = np.random.default_rng(seed)
    scores, chances = WORLDS[world](rng.standard_normal(rows))
    y = (rng.random(rows) < chances) * 1.0
    drawn = design.draw(design.audit_chances(scores[None]), n, rng)
    audit = Audit(scores[None, drawn], y[None, drawn], weights(n, 0), drawn[:0])
    scores, y = np.delete(scores, drawn), np.delete(y, drawn)
    return measure(Estimate(unlabelled=len(y)), scores[None], audit, 300, rng), scores, y


@pytest.mark.parametrize("world", WORLDS)
def test_intervals_hold_the_truth_however_wrong_the_probabilities_are(world):
    held = []
    for seed in range(25):
        estimate, scores, y = audited(world, 150, seed)
        top = y[np.argsort(-scores, kind="stable")[:300]]
        intervals = [estimate, estimate.positives_left, estimate.precision, estimate.recall]
        truths = [roc_auc_score(y, scores), y.sum(), top.mean(), top.sum() / y.sum()]
        held.append([i.low <= truth <= i.high for i, truth in zip(intervals, truths, strict=True)])
        assert estimate.high - estimate.low < 0.3
    assert np.mean(held, axis=0).min() >= 0.8


@pytest.mark.parametrize("world", WORLDS)
def test_a_large_audit_overrules_the_prior(world):
    estimate, scores, y = audited(world, 4000, seed=0, rows=40_000)
    assert estimate.auc == pytest.approx(roc_auc_score(y, scores), abs=0.03)
    assert estimate.high - estimate.low < 0.05


def test_the_sampler_agrees_with_a_posterior_known_in_closed_form():
    mean, precision = np.array([2.0, -1.0, 0.0]), np.array([400.0, 3.0, 0.0])
    draws = posterior_draws(
        lambda theta: -((theta - mean) ** 2) @ precision / 2, 3, np.random.default_rng(0)
    )
    spread = (1 + precision) ** -0.5
    assert (abs(draws.mean(axis=0) - mean * precision / (1 + precision)) < 0.25 * spread).all()
    assert draws.std(axis=0) == pytest.approx(spread, rel=0.15)


def test_banded_figures_equal_those_of_the_rows_written_out():
    rng = np.random.default_rng(0)
    sizes = rng.integers(1, 9, 12)
    simulation = Simulation(np.arange(12.0), sizes, rng.binomial(sizes, 0.4, (5, 12)))
    top = simulation.positives_in_top(sizes[-3:].sum(), rng)
    for positives, auc, in_top in zip(simulation.positives, simulation.auc(), top, strict=True):
        y = np.concatenate([np.arange(n) < k for n, k in zip(sizes, positives, strict=True)])
        assert auc == pytest.approx(roc_auc_score(y, np.repeat(np.arange(12), sizes)))
        assert in_top == positives[-3:].sum()


def test_bands_keep_ties_together_and_stand_for_every_row():
    scores, sizes = bands(np.repeat([0.9, 0.1, 0.5], [10, 60, 30]), total=1000)
    assert (scores.tolist(), sizes.tolist()) == ([0.1, 0.5, 0.9], [600, 300, 100])


def test_rows_are_drawn_with_the_chances_stated():
    rng = np.random.default_rng(0)
    chances = design.audit_chances(expit(np.linspace(-6, 3, 20))[None])
    drawn = np.bincount([design.draw(chances, 1, rng)[0] for _ in range(10_000)], minlength=20)
    assert drawn / 500 == pytest.approx(chances, abs=0.2)
    assert design.UNIFORM <= chances.min() < chances.max() / 2


@pytest.mark.parametrize(("audit", "chosen"), [(10, 5), (10, 5000), (60, 90), (2000, 8000)])
def test_chosen_labels_never_outweigh_the_audit(audit, chosen):
    weight = weights(audit, chosen)
    assert weight[audit:].sum() <= weight[: min(audit, 60)].sum() + 1e-9
