import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import spearmanr
from sklearn.datasets import load_breast_cancer, load_wine

from auctive.data.reading import as_table
from auctive.models.fit import Labelled, LookAhead
from auctive.models.gp import AutoClassifier, lens
from auctive.models.gp.lookahead import normal_cdf
from auctive.strategies.auto import worth


def fitted(load, n=40):
    X, y = load(return_X_y=True)
    rows = np.random.default_rng(0).permutation(len(y))
    known = np.sort(rows[:n])
    trainer = AutoClassifier(random_state=0).trainer(as_table(X))
    return trainer.fit(Labelled(known, y[known], np.unique(y))), rows[n:]


@pytest.mark.parametrize("load", [load_breast_cancer, load_wine])
def test_the_closed_form_is_near_refitting(load, monkeypatch):
    # It does not foresee how a label moves the columns' relevance, so that is held still.
    monkeypatch.setattr(lens, "relevance", lambda X, labels, seed: np.ones(X.shape[1]))
    fit, others = fitted(load)
    candidates, rows, which = others[:15], others[15:115], np.arange(15)
    fast, slow = fit.look_ahead(candidates, rows), LookAhead(fit, candidates, rows)
    ours, theirs = fast.what_if(which), slow.what_if(which)
    np.testing.assert_allclose(ours.chances, theirs.chances, atol=1e-5)

    def typical(change):
        return np.average(np.abs(change).mean(axis=(2, 3)), weights=ours.chances)

    error = typical(ours.probabilities - theirs.probabilities)
    assert error < 0.002
    assert error < 0.25 * typical(theirs.probabilities - fit.predict(rows).probabilities)
    utilities = [worth(ahead, which) for ahead in (fast, slow)]
    assert spearmanr(*utilities).statistic > 0.75


def test_an_assumed_row_has_less_left_to_teach():
    fit, others = fitted(load_breast_cancer)
    ahead = fit.look_ahead(others[[0, 0]], others[1:200])

    def swing():
        no, yes = ahead.what_if(np.array([1])).probabilities[0]
        return np.abs(yes - no).mean()

    before = swing()
    ahead.assume(0)
    assert 0 < swing() < before


def test_a_row_outside_the_pool_is_judged_as_one_inside():
    fit, others = fitted(load_breast_cancer)
    inside = fit.look_ahead(others[:5], others[5:50])
    outside = fit.look_ahead_outside(fit.trainer.pool.take(others[:5]), others[5:50])
    first, second = (ahead.what_if(np.arange(5)).probabilities for ahead in (inside, outside))
    np.testing.assert_allclose(first, second, atol=1e-4)


def test_the_quick_normal_distribution_is_the_real_one():
    z = np.linspace(-20, 20, 801, dtype=np.float32)
    np.testing.assert_allclose([normal_cdf(value) for value in z], ndtr(z), atol=2e-6)
