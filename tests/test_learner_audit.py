import json

import numpy as np
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from auctive import ActiveLearner, AuctiveError

X, Y = make_classification(1200, 6, n_informative=4, n_clusters_per_class=1, random_state=3)


def learner_on(X=X, strategy="closest", model=None, random_state=0, **options):
    model = model or LogisticRegression()
    return ActiveLearner(X, model, strategy, random_state=random_state, **options)


def label(learner, rows, y=Y):
    learner.tell(rows, y[rows])
    return rows


def started(X=X, y=Y, **options):
    learner = learner_on(X, **options)
    for n in (15, 25):
        label(learner, learner.ask(n), y)
    return learner


def true_auc(learner, y=Y):
    rows = np.delete(np.arange(len(y)), list(learner.labels))
    return roc_auc_score(y[rows], learner.scores()[rows], multi_class="ovr")


def reopened(learner, **options):
    again = learner_on(**options)
    again.restore(json.loads(json.dumps(learner.draws)))
    again.tell(list(learner.labels), list(learner.labels.values()))
    return again


def audit_rows(learner):
    return [row for draw in learner.draws for row in draw.get("audit", [])]


def test_there_is_no_number_until_the_labels_that_it_asks_for_are_in():
    learner = started()
    label(learner, np.arange(300))
    estimate = learner.estimate()
    assert (estimate.auc, estimate.low, estimate.high, learner.advice().gain) == (None,) * 4
    assert f"{estimate.needed} more audit labels" in str(estimate)
    label(learner, learner.audit(estimate.needed - 1))
    assert (learner.estimate().auc, learner.estimate().needed) == (None, 1)
    label(learner, learner.audit(1))
    estimate = learner.estimate()
    assert estimate.needed == 0
    assert estimate.low < estimate.auc < estimate.high


def test_one_class_or_no_rows_left_is_explained():
    learner = learner_on()
    learner.tell(learner.audit(30), [0] * 30)
    assert "two classes" in str(learner.estimate())
    label(learner, np.arange(len(Y)))
    assert "too few rows" in str(learner.estimate())
    assert len(learner.audit(5)) == 0


def test_the_estimate_holds_the_auc_of_the_scores_given_and_audit_labels_train_them():
    learner = started()
    before = learner.scores()
    label(learner, learner.audit(100))
    estimate, narrow = learner.estimate(depth=50), learner.estimate(level=0.5)
    assert estimate.low <= true_auc(learner) <= estimate.high < estimate.low + 0.15
    assert estimate.low < narrow.low < narrow.high < estimate.high
    assert not np.allclose(before, learner.scores())
    stored = json.loads(json.dumps(estimate.as_dict()))
    assert (stored["auc"], stored["depth"], stored["audited"]) == (estimate.auc, 50, 100)
    assert "Of the top 50" in str(estimate)


def test_a_model_that_memorises_noise_gets_no_credit():
    y = np.random.default_rng(0).integers(2, size=len(Y))
    learner = started(y=y, model=KNeighborsClassifier(1))
    label(learner, learner.audit(150), y)
    assert learner.estimate().low < 0.5 < learner.estimate().high < 0.65


def test_many_classes():
    X, y = make_classification(900, 8, n_informative=6, n_classes=4, random_state=0)
    learner = started(X, y, classes=range(4))
    label(learner, learner.audit(80), y)
    estimate = learner.estimate()
    assert estimate.low <= true_auc(learner, y) <= estimate.high < estimate.low + 0.2
    assert estimate.precision is None
    assert learner.advice().gain > 0
    with pytest.raises(AuctiveError, match="one positive class"):
        learner.advice(recall=0.9)


def test_estimating_changes_neither_the_next_estimate_nor_the_next_picks():
    looked, plain = (started(model="auto", strategy="auto", audit_share=0.4) for _ in range(2))
    assert looked.estimate().auc is not None
    assert looked.estimate() == looked.estimate()
    looked.advice()
    assert label(looked, looked.ask(5)).tolist() == label(plain, plain.ask(5)).tolist()
    assert (looked.scores() == plain.scores()).all()


def test_the_gain_to_expect_falls_as_labels_pile_up():
    X, y = make_classification(3000, 30, n_informative=20, random_state=0)
    learner = started(X, y, audit_share=0.5)
    early = learner.advice().gain
    label(learner, learner.ask(1000), y)
    assert learner.advice().gain < 0.003 < 0.01 < early


@pytest.mark.parametrize("share", [0.2, 0.35])
def test_the_share_comes_out_right_one_row_and_one_process_at_a_time(share):
    options = {"audit_share": share, "strategy": "random"}
    learner = learner_on(**options)
    for asked in range(1, 61):
        learner = reopened(learner, **options)
        label(learner, learner.ask(1))
        assert abs(len(audit_rows(learner)) - share * asked) < 1
    turns = [turn for turn, draw in enumerate(learner.draws) if draw["audit"]]
    assert len(set(np.diff(turns))) > 2
    assert reopened(learner, **options).estimate() == learner.estimate()


def test_an_audit_row_is_as_likely_at_any_place_in_a_batch():
    learner = learner_on(np.arange(12_000)[:, None] / 7, "random", audit_share=0.2)
    batches = np.array([learner.ask(10) for _ in range(500)])
    assert len(np.unique(batches)) == batches.size
    assert np.isin(batches, audit_rows(learner)).mean(axis=0) == pytest.approx(0.2, abs=0.06)


def test_a_large_pool_is_sampled_and_not_scored_whole():
    scored = []

    class Counting(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            self.classes_ = np.unique(y)
            return self

        def predict_proba(self, X):
            scored.append(len(X))
            return np.c_[X[:, 0] < 0, X[:, 0] >= 0] * 0.8 + 0.1

    rng = np.random.default_rng(0)
    X = rng.standard_normal((100_000, 1))
    y = (X[:, 0] + rng.standard_normal(len(X)) > 0) * 1
    learner = started(X, y, model=Counting(), strategy="random", audit_share=0.5)
    assert sum(scored) < 1000
    left = learner.estimate().positives_left
    assert sum(scored) < 25_000
    assert left.low < y.sum() < left.high


@pytest.mark.parametrize("how", ["skip", "release", "change"])
def test_hiding_the_models_mistakes_does_not_flatter_it(how):
    y = np.where(np.random.default_rng(0).random(len(Y)) < 0.2, 1 - Y, Y)
    learner = started(y=y)
    rows = learner.audit(150)
    wrong = (learner.scores()[rows] > 0.5) != y[rows]
    label(learner, rows[~wrong], y)
    if how == "change":
        label(learner, rows[wrong], y)
        label(learner, rows[wrong], 1 - y)
    else:
        getattr(learner, how)(rows[wrong])
    estimate = learner.estimate()
    assert estimate.low <= true_auc(learner, y) < estimate.auc - 0.1
    assert estimate.skipped + estimate.changed + estimate.waiting == wrong.sum()
    assert "widened" in str(estimate)


def test_an_audit_row_that_comes_back_is_offered_once_more():
    learner = started()
    rows = label(learner, learner.audit(20))
    learner.forget(rows[-3:])
    assert (learner.estimate().audited, learner.estimate().waiting) == (17, 3)
    assert set(learner.audit(3)) == set(rows[-3:])
    learner.release(rows[-3:])
    assert not set(learner.audit(3)) & set(rows)


def test_skipped_rows_stay_out_across_a_restart_until_released():
    learner = learner_on(X[:6], "random")
    learner.skip([0, 1])
    learner.skip([1])
    assert len(learner.draws) == 1
    learner = reopened(learner, X=X[:6], strategy="random")
    assert set(learner.ask(9)) == set(learner.ask(9)) == {2, 3, 4, 5}
    learner.release([1])
    assert learner.ask(9).tolist() == [1]


def test_an_audit_speaks_for_a_few_added_rows_but_not_for_many():
    learner = started(X[:600])
    label(learner, learner.audit(30))
    learner.release(learner.audit(5))
    learner.add(X[600:620])
    assert learner.estimate().audited == 30
    learner.add(X[620:])
    estimate = learner.estimate()
    assert (estimate.auc, estimate.outdated) == (None, 30)
    label(learner, learner.audit(estimate.needed))
    assert learner.estimate().unlabelled == len(Y) - len(learner.labels)
    assert learner.estimate().auc is not None


@pytest.mark.parametrize(
    "call",
    [
        lambda learner: learner_on(audit_share=20),
        lambda learner: learner.audit(-1),
        lambda learner: learner.estimate(level=90),
        lambda learner: learner.estimate(level=0.9999),
        lambda learner: learner.estimate(depth=0),
        lambda learner: learner.advice(recall=95),
        lambda learner: learner.advice(confidence="high"),
        lambda learner: learner.restore([{"rows": [1]}]),
        lambda learner: learner.restore([{"kind": "skip", "rows": [5000]}]),
    ],
)
def test_bad_input_is_refused(call):
    with pytest.raises(AuctiveError):
        call(learner_on())


RARE = (X[:, 0] > np.quantile(X[:, 0], 0.95)) * 1


def screening(strategy="relevance", **options):
    learner = learner_on(X[:, :1], strategy, **options)
    label(learner, [RARE.argmax(), RARE.argmin()], RARE)
    return learner


@pytest.mark.parametrize("share", [0, 0.2])
def test_a_screening_stops_after_as_many_rows_as_it_said(share):
    learner = screening(audit_share=share)
    label(learner, learner.ask(100), RARE)
    advice = learner.advice(recall=0.95)
    assert (advice.found, advice.reached) == (RARE.sum(), False)
    assert advice.more < learner.advice(recall=0.95, confidence=0.99).more < 900
    label(learner, learner.ask(advice.more - 5), RARE)
    assert "Keep going" in str(learner.advice(recall=0.95))
    rows = learner.ask(12)
    learner.skip(rows[:2])
    label(learner, rows[2:], RARE)
    advice = reopened(learner, X=X[:, :1], strategy="relevance").advice(recall=0.95)
    assert advice.as_dict()["reached"] is True
    assert "You can stop" in str(advice)
    assert "2 skipped rows" in str(advice)
    learner.add(X[:50, :1])
    assert not learner.advice(recall=0.95).reached


def test_negatives_that_were_not_read_from_the_top_are_no_reason_to_stop():
    imported, uncertain = screening(), screening("closest")
    for learner in (imported, uncertain):
        label(learner, np.flatnonzero(RARE)[:40], RARE)
    label(imported, np.flatnonzero(1 - RARE)[:1000], RARE)
    uncertain.tell(uncertain.ask(1000), [0] * 1000)
    assert not imported.advice(recall=0.95).reached
    assert "'relevance'" in str(uncertain.advice(recall=0.95))


def test_the_order_of_telling_cannot_fake_a_run_of_negatives():
    learner = screening("random")
    rows = learner.ask(900)
    label(learner, rows[np.argsort(-RARE[rows])], RARE)
    assert not learner.advice(recall=0.95).reached


def test_rows_that_somebody_still_holds_must_be_read_first():
    learner = screening()
    held = learner.ask(20)
    label(learner, learner.ask(1000), RARE)
    assert learner.advice(recall=0.95).more == 20
    label(learner, held, RARE)
    assert learner.advice(recall=0.95).reached
