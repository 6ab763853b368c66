"""Each look-ahead strategy against its definition, written out pair by pair."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auctive import ActiveLearner, make_model, make_strategy
from auctive.data.reading import as_table
from auctive.data.synthetic import Gaussians
from auctive.models.fit import Labelled
from auctive.strategies.losses import log_loss, zero_one_loss
from auctive.strategies.pairs import kept_pairs, ordered_pairs, pairs_above_chance

SOURCE = Gaussians(12, dimensions=3)
X, Y = SOURCE.sample(60)
U = np.arange(20, 60)
COARSE = st.lists(st.tuples(st.integers(0, 8), st.integers(-3, 3)), min_size=1, max_size=30)


def pair_sum(h, upper, lower):
    return ((h[:, None] > h) * np.outer(upper, lower)).sum()


@given(COARSE)
def test_running_sums_equal_the_loop_over_pairs(rows):
    p, h = (np.array(rows) / 8).T
    assert ordered_pairs(p) == pytest.approx(pair_sum(p, p, 1 - p))
    assert ordered_pairs(p, h) == pytest.approx(pair_sum(h, p, 1 - p))
    half_ties = ((p[:, None] == p) & ~np.eye(len(p), dtype=bool)).sum(axis=1) @ (p * (1 - p)) / 2
    chance = p.sum() * (len(p) - p.sum()) / 2
    assert pairs_above_chance(p) == pytest.approx(pair_sum(p, p, 1 - p) + half_ties - chance)
    count, margins = kept_pairs(h, p > 0.5, p < 0.5)
    assert count == pair_sum(h, p > 0.5, p < 0.5)
    assert margins == pytest.approx((p > 0.5) @ (h[:, None] - h).clip(min=0) @ (p < 0.5))


def test_losses_of_many_classes_and_of_certainty():
    three = np.array([[0.5, 1], [0.25, 0], [0.25, 0]])
    assert log_loss(three) == pytest.approx(1.5 * np.log(2) / 2)
    assert zero_one_loss(three) == pytest.approx(0.25)
    assert log_loss(np.array([[0, 1]], dtype=np.float32)) == 0


def defined(rule, fit, oracle):
    """The rule's value for every row of U, higher being better."""
    now, values = fit.predict(U), np.zeros(len(U))
    true = SOURCE.posterior(X[U])
    side = true - 0.5 if oracle else now.scores[0]
    chance = true if oracle and not rule.startswith("ers") else now.probabilities[0]
    for (k, row), label in product(enumerate(U), (0, 1)):
        then = fit.with_label(row, label).predict(U)
        h, p = then.scores[0], then.probabilities[0]
        w = true if oracle else p
        values[k] += (chance[k] if label else 1 - chance[k]) * {
            "ers": np.mean(w * np.log(p) + (1 - w) * np.log(1 - p)),
            "ers-01": np.mean(np.where(p > 0.5, w, 1 - w)) - 1,
            "estauc": pair_sum(h, w, 1 - w),
            "rar": pair_sum(h, side > 0, side < 0) - (side > 0).sum() * (side < 0).sum(),
            "margin": (side > 0) @ (h[:, None] - h).clip(min=0) @ (side < 0),
        }[rule]
    return values


@pytest.fixture(scope="module", params=["svm", "naive-bayes"])
def fit(request):
    trainer = make_model(request.param).trainer(as_table(X))
    return trainer.fit(Labelled(np.arange(20), Y[:20], np.arange(2)))


def asked(fit, strategy, n=1):
    learner = ActiveLearner(X, fit.trainer.model, strategy, random_state=0)
    learner.tell(range(20), Y[:20])
    return learner.ask(n)


@pytest.mark.parametrize("oracle", [None, SOURCE], ids=["model", "oracle"])
@pytest.mark.parametrize("name", ["ers", "ers-01", "estauc", "rar"])
def test_utilities_follow_the_definitions(fit, name, oracle):
    strategy, wanted = make_strategy(name, oracle=oracle), defined(name, fit, oracle)
    found = strategy.utilities(fit.look_ahead(U, U), np.arange(len(U)))
    np.testing.assert_allclose(found, wanted, rtol=1e-5, atol=1e-6)
    assert wanted[asked(fit, strategy)[0] - 20] == pytest.approx(wanted.max())


@pytest.mark.parametrize(("name", "rule"), [("rar", "estauc"), ("rar-margin", "margin")])
def test_rank_reinforcing_breaks_its_ties(fit, name, rule):
    tied = np.flatnonzero(defined("rar", fit, None) == 0)
    assert 1 < len(tied) < len(U)
    assert asked(fit, name) == U[tied[defined(rule, fit, None)[tied].argmax()]]


def test_the_closest_forms_try_the_closest_rows_but_sum_over_all(fit):
    near = np.argsort(abs(fit.predict(U).scores[0]))[:5]
    best = near[defined("estauc", fit, None)[near].argmax()]
    assert asked(fit, make_strategy("estauc-cs", candidates=5)) == U[best]


def test_a_batch_assumes_its_earlier_picks(fit):
    first, second = asked(fit, "estauc", 2)
    assumed = fit.with_label(first, fit.predict(np.array([first])).chances.argmax())
    values = defined("estauc", assumed, None)
    values[first - 20] = -np.inf
    assert second == U[values.argmax()]
