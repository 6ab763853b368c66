import pickle

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from auctive import ActiveLearner, AuctiveError
from auctive.data.features import Encoder
from auctive.data.reading import as_table
from auctive.data.synthetic import Gaussians
from auctive.models.svm import SVM, trainer
from auctive.models.svm.scaling import MinMax
from auctive.models.svm.sigmoid import fit_sigmoids
from auctive.models.svm.solver import solve

X, Y = Gaussians(8).sample(200)


def unit(rows, by):
    return (rows - by.min(axis=0)) / np.ptp(by, axis=0)


@given(st.integers(4, 100), st.sampled_from([0.01, 1, 30]), st.sampled_from([0.01, 0.5, 10]))
def test_outputs_match_svc(n, C, gamma):
    y = np.r_[0, 1, Y[2:n]]
    ours = SVM(C, per_label=True, gamma=gamma, scaling="minmax").fit(X[:n], y)
    theirs = SVC(C=C * n, gamma=gamma, tol=1e-8).fit(unit(X[:n], X[:n]), y)
    # LIBSVM keeps its kernel in single precision, and a large C magnifies the rounding.
    tolerance = 1e-5 + 3e-6 * C * n
    np.testing.assert_allclose(
        ours.outputs(X), theirs.decision_function(unit(X, X[:n])), atol=tolerance
    )


def test_default_outputs_match_svc_on_the_standard_features():
    features = Encoder().fit_transform(X)
    theirs = SVC(C=SVM().C, tol=1e-8).fit(features, Y).decision_function(features)
    np.testing.assert_allclose(SVM().fit(X, Y).outputs(X), theirs, atol=1e-5)


def test_a_tiny_gamma_gives_the_linear_machine_that_it_tends_to():
    gamma, C, scaled = 8e-10, 1000, unit(X, X)
    ours = SVM(C, gamma=gamma, scaling="minmax").fit(X, Y)
    # With even classes and so small a Cγ, every weight is at its bound.
    linear = 2 * gamma * C * scaled @ ((2 * Y - 1) @ scaled)
    np.testing.assert_allclose(np.diff(ours.outputs(X)), np.diff(linear), rtol=1e-4)
    assert ours.predict_proba(X)[:, 1].std() > 0.2


@given(st.integers(0, 999), st.sampled_from([1e-9, 1e-4, 1]), st.sampled_from([1e-3, 1, 1e3, 1e6]))
def test_the_solver_meets_the_conditions_of_optimality(seed, gamma, C):
    """On few distinct rows, so that most have copies, many of them with the other label."""
    rng = np.random.default_rng(seed)
    rows, y = rng.integers(3, size=(45, 3)), np.r_[1, rng.choice([-1.0, -1, 1], 39)]
    Q = C * np.expm1(-gamma * ((rows[:, None] - rows) ** 2).sum(axis=2))
    solutions, biases = solve(Q[:40, :40], y, np.zeros(40), Q[40:, :40])
    tolerance = 1e-6 * min(1, -Q.mean()) - 1e-11 * Q.mean() + 1e-13
    for k, (shares, bias) in enumerate(zip(solutions[1:], biases[1:], strict=True)):
        used, signs = np.r_[:40, 40 + k // 2], np.r_[y, 2 * (k % 2) - 1]
        margins, sizes = signs * (Q[np.ix_(used, used)] @ shares + bias), signs * shares
        assert abs(shares.sum()) < 1e-9
        assert -1e-12 <= sizes.min() <= sizes.max() <= 1 + 1e-12
        assert (margins[sizes < 1 - 1e-9] >= 1 - tolerance).all()
        assert (margins[sizes > 1e-9] <= 1 + tolerance).all()


@pytest.mark.parametrize("gap", [1, 20], ids=["overlapping", "separable"])
def test_the_sigmoid_has_the_highest_likelihood_of_platts_targets(gap):
    y = np.arange(30) < 8
    outputs = np.random.default_rng(0).normal(gap * y)
    targets = np.where(y, 9 / 10, 1 / 24)
    theirs = LogisticRegression(C=1e12, tol=1e-10).fit(
        np.tile(outputs, 2)[:, None], np.arange(60) < 30, np.r_[targets, 1 - targets]
    )
    ours = fit_sigmoids(np.array([outputs**3, outputs]), np.array([2.0 * y - 1] * 2), 0.0)[1]
    np.testing.assert_allclose(ours, [theirs.coef_[0, 0], theirs.intercept_[0]], rtol=1e-4)


def test_min_max_prepares_rows_as_weka_does():
    frame = pl.DataFrame(
        {
            "size": [10.0, 30.0, None, 50.0],
            "flat": [7.5, 7.5, 7.5, 9.5],
            "two": ["p", "q", "q", None],
            "three": ["a", "b", "b", "c"],
        }
    )
    table = as_table(frame, columns={"two": "category", "three": "category"})
    wanted = [[0, 0, 1, 0], [1, 1, 0, 1], [0.5, 1, 0, 1], [2, 1, 0, 0]]
    assert MinMax(table.take(np.arange(3)))(table).tolist() == wanted


@pytest.mark.parametrize("model", [SVM(), SVM(3, True, 0.1, "minmax")], ids=["default", "study"])
def test_warm_starts_leave_no_trace(model):
    gappy = np.where(X > 25, np.nan, X)
    learner = ActiveLearner(gappy, model, "closest", random_state=0)
    learner.tell(range(10), Y[:10])
    for step in range(30):
        rows = learner.ask(1)
        learner.tell(rows, Y[rows])
        if step % 10 == 5:
            learner.tell(step // 10, 1 - Y[step // 10])
        if step == 22:
            learner.forget(rows)
    fresh = ActiveLearner(gappy, model, "closest")
    fresh.tell(list(learner.labels), list(learner.labels.values()))
    np.testing.assert_allclose(learner.scores(), fresh.scores(), atol=1e-6)
    deployed = pickle.loads(pickle.dumps(learner.model_))
    np.testing.assert_allclose(deployed.predict_proba(gappy)[:, 1], fresh.scores(), atol=1e-6)


def test_a_pickled_learner_leaves_its_kernel_cache_behind():
    learner = ActiveLearner(X, "svm", "estauc-cs", random_state=0)
    learner.tell(range(10), Y[:10])
    learner.ask(1)
    saved = pickle.dumps(learner)
    assert len(saved) < 8 * len(X) ** 2
    assert pickle.loads(saved).ask(3).tolist() == learner.ask(3).tolist()


def test_outputs_follow_the_sorted_classes_whichever_is_positive():
    learner = ActiveLearner(X, "svm", "closest", positive="a")
    learner.tell(range(200), np.where(Y, "a", "b"))
    assert roc_auc_score(1 - Y, learner.model_.outputs(X)) > 0.9


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_many_labels_go_to_libsvm_with_the_same_result(form, monkeypatch):
    y = Y + (X[:, 0] > 15)
    wanted = SVM().fit(form(X), y).predict_proba(form(X))
    monkeypatch.setattr(trainer, "MOST_SOLVED", 50)
    np.testing.assert_allclose(SVM().fit(form(X), y).predict_proba(form(X)), wanted, atol=0.005)


def test_the_defaults_do_not_depend_on_units():
    odd = X * 10.0 ** np.arange(-5, 5) + 1000
    np.testing.assert_allclose(
        SVM().fit(odd, Y).outputs(odd), SVM().fit(X, Y).outputs(X), atol=1e-3
    )


@pytest.mark.parametrize("kind", ["text", "sparse"])
def test_the_defaults_learn_from_text_and_sparse_rows(kind):
    rng = np.random.default_rng(0)
    words = rng.integers(60, size=(200, 12)) + 25 * Y[:, None]
    texts = [" ".join(f"wor{chr(97 + w // 26)}{chr(97 + w % 26)}" for w in row) for row in words]
    counts = sparse.csr_array([1000 * np.bincount(row, minlength=85) for row in words])
    learner = ActiveLearner(texts if kind == "text" else counts, "svm", "estauc-cs", random_state=0)
    learner.tell(range(20), Y[:20])
    rows = learner.ask(10)
    learner.tell(rows, Y[rows])
    assert roc_auc_score(Y, learner.scores()) > 0.9
    with pytest.raises(AuctiveError, match="not for text or a sparse matrix"):
        SVM(scaling="minmax").fit(texts if kind == "text" else counts, Y)


@pytest.mark.parametrize("options", [{"C": 0}, {"gamma": "scale"}, {"scaling": "weka"}])
def test_bad_settings_are_refused(options):
    with pytest.raises(AuctiveError, match=next(iter(options))):
        SVM(**options).fit(X, Y)


def test_it_is_a_scikit_learn_classifier():
    check_estimator(SVM(), on_skip=None)
