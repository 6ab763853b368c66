import numpy as np
import polars as pl
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from auctive import ActiveLearner, AutoClassifier
from auctive.models.gp import classifier, partner


def noisy(n, seed=0, shift=-1.5):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 6))
    chance = expit(shift + 2 * X[:, 0] + X[:, 1] * X[:, 2])
    return X, (rng.random(n) < chance).astype(int), chance


@pytest.fixture
def small_limits(monkeypatch):
    """The forms for many labels, at sizes that a test can afford."""
    monkeypatch.setattr(classifier, "BASIS", 80)
    monkeypatch.setattr(classifier, "MOST_LABELS", 300)
    monkeypatch.setattr(partner, "LABELS_TO_JOIN", 150)


def test_scores_are_calibrated_after_active_labels():
    X, y, chance = noisy(3000)
    learner = ActiveLearner(X, random_state=0)
    for _ in range(15):
        rows = learner.ask(10)
        learner.tell(rows, y[rows])
    scores = learner.scores()
    for fifth in np.array_split(np.argsort(scores), 5):
        assert scores[fifth].mean() == pytest.approx(chance[fifth].mean(), abs=0.1)


def test_warm_fits_end_where_a_cold_one_does():
    X, y, _ = noisy(400)
    warm, cold = ActiveLearner(X, random_state=0), ActiveLearner(X, random_state=0)
    for rows in np.array_split(np.arange(60), 4):
        warm.tell(rows, y[rows])
        warm.scores()
    cold.tell(np.arange(60), y[:60])
    np.testing.assert_allclose(warm.scores(), cold.scores(), atol=0.01)


def test_nothing_drops_where_the_fit_turns_low_rank(small_limits):
    X, y, _ = noisy(1000)
    exact, low = (AutoClassifier(0).fit(X[:n], y[:n]).predict_proba(X[100:]) for n in (80, 81))
    assert np.abs(exact - low).mean() < 0.03


def test_a_sample_that_favours_the_rare_class_does_not_inflate_its_scores(small_limits):
    X, y, chance = noisy(4000, shift=-4)
    scores = AutoClassifier(0).fit(X[:2000], y[:2000]).predict_proba(X[2000:])[:, 1]
    assert scores.mean() == pytest.approx(chance.mean(), abs=0.02)
    assert roc_auc_score(y[2000:], scores) > roc_auc_score(y[2000:], chance[2000:]) - 0.05


def test_changed_labels_are_followed_with_many_labels_too(small_limits):
    X, y, _ = noisy(600)
    learner = ActiveLearner(X, random_state=0)
    learner.tell(np.arange(500), y[:500])
    before = learner.scores()
    learner.tell(np.arange(500), 1 - y[:500])
    assert np.corrcoef(before, learner.scores())[0, 1] < -0.9


def test_a_pool_encoded_on_demand_scores_as_one_encoded_at_once(monkeypatch):
    X, y, _ = noisy(500)
    scores = []
    for limit in (500, 499):
        monkeypatch.setattr(classifier, "ROWS_TO_KEEP", limit)
        learner = ActiveLearner(X, random_state=0)
        learner.tell(np.arange(40), y[:40])
        scores.append(learner.scores())
    np.testing.assert_allclose(*scores, atol=1e-4)


def test_learns_from_a_category_with_thousands_of_values():
    rng = np.random.default_rng(0)
    shop = rng.integers(2000, size=8000)
    frame, y = pl.DataFrame({"shop": [f"s{s}" for s in shop]}), shop % 2
    learner = ActiveLearner(frame, random_state=0)
    learner.tell(np.arange(300), y[:300])
    met = np.flatnonzero(np.isin(shop, shop[:300]))[300:]
    assert roc_auc_score(y[met], learner.scores()[met]) > 0.95


@pytest.mark.parametrize("decimals", [0, 6])
def test_one_column_past_the_exact_size(decimals):
    X, y, _ = noisy(700)
    X = X[:, :1].round(decimals)
    assert roc_auc_score(y, AutoClassifier(0).fit(X, y).predict_proba(X)[:, 1]) > 0.8


def test_many_labels_keep_learning_the_rare_values_of_a_category(small_limits):
    shop = np.random.default_rng(0).integers(400, size=4000)
    frame, y = pl.DataFrame({"shop": [f"s{s}" for s in shop]}), shop % 2
    scores = AutoClassifier(0).fit(frame[:3000], y[:3000]).predict_proba(frame[3000:])[:, 1]
    assert roc_auc_score(y[3000:], scores) > 0.98


def test_a_rows_score_does_not_depend_on_its_company():
    X, y, _ = noisy(150)
    model = AutoClassifier(0).fit(X[:70], y[:70])
    alone = np.vstack([model.predict_proba(row[None]) for row in X[:40]])
    np.testing.assert_allclose(model.predict_proba(X[39::-1])[::-1], alone, atol=1e-6)


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="one class"):
        AutoClassifier().fit(noisy(10)[0], np.ones(10))


def test_many_classes_have_a_column_each_in_the_given_order():
    rng = np.random.default_rng(0)
    codes = rng.integers(3, size=300)
    X, names = rng.normal(size=(300, 3)) + 4 * np.eye(3)[codes], np.array(["low", "high", "mid"])
    learner = ActiveLearner(X, classes=[*names, "never"], random_state=0)
    for _ in range(4):
        rows = learner.ask(6)
        learner.tell(rows, names[codes[rows]])
    scores = learner.scores()
    np.testing.assert_allclose(scores.sum(axis=1), 1, atol=1e-6)
    assert (scores.argmax(axis=1) == codes).mean() > 0.95
    assert (learner.model_.predict(X) == names[codes]).mean() > 0.95
