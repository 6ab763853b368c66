import pickle

import numpy as np
import polars as pl
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from auctive import ActiveLearner
from auctive.data.reading import as_table
from auctive.models.gp.kernels import CONSTANT, Grams, Kernel, Term
from auctive.models.gp.priors import kernels_for
from auctive.models.gp.views import Views
from benchmarks.screening import measures, our_order, start_of

Y = np.arange(80) % 2
RNG = np.random.default_rng(0)
CHATTER = [" ".join(f"w{i}" for i in RNG.integers(60, size=8)) for _ in Y]
TELLING = [f"{'fine lovely' if y else 'sad awful'} {c}" for y, c in zip(Y, CHATTER, strict=True)]
MEASURE = Y + 0.2 * RNG.normal(size=80)


def taught(X, model="auto"):
    columns = {"text": "text"} if isinstance(X, dict) else None
    learner = ActiveLearner(X, model, columns=columns, random_state=0)
    learner.ask(2)
    learner.tell(range(24), Y[:24])
    learner.ask(2)
    return learner


@pytest.mark.parametrize(
    "X",
    [
        {"text": TELLING},
        {"text": TELLING, "x": RNG.normal(size=80)},
        {"text": CHATTER, "x": MEASURE},
        {"text": [""] * 80, "x": MEASURE},
        {"text": [cell if y else None for y, cell in zip(Y, CHATTER, strict=True)]},
        {"text": [("喜欢电影" if y else "天气很坏") + chr(0x4E00 + i) for i, y in enumerate(Y)]},
        sparse.csr_array(1 + MEASURE[:, None]),
        sparse.csr_array(np.c_[1e6 * RNG.random(80), Y, RNG.random((80, 5)) > 0.7]),
        sparse.csr_array((np.ones(80), (np.arange(80), Y * 10**5)), shape=(80, 2**18)),
    ],
)
def test_the_signal_is_found_wherever_it_is_and_survives_deployment(X):
    learner = taught(X)
    assert roc_auc_score(Y[24:], learner.scores()[24:]) > 0.95
    deployed = pickle.loads(pickle.dumps(learner.model_))
    np.testing.assert_allclose(deployed.predict_proba(X)[:, 1], learner.scores(), atol=1e-4)


@pytest.mark.parametrize("model", ["auto", LogisticRegression()])
@pytest.mark.parametrize("X", [{"text": ["...", "--"] * 40}, {"text": ["a b c"] * 80}])
def test_texts_that_say_nothing_score_alike(X, model):
    np.testing.assert_allclose(taught(X, model).scores(), 0.5, atol=0.1)


def test_the_kernels_are_covariances_and_an_empty_row_keeps_its_variance():
    table = as_table({"text": [*TELLING, ""]})
    views = Views(table)
    points = views(table)
    for kernel in kernels_for(views):
        covariance, variances = Grams(points, points)(kernel), kernel.variances(points)
        assert np.linalg.eigvalsh(covariance).min() > -1e-3
        assert (variances >= covariance.diagonal() - 1e-3).all()
        np.testing.assert_allclose(variances, variances[-1], rtol=1e-3)


def test_sparse_products_are_the_dense_ones():
    left, right = (sparse.random_array((n, 30), density=0.2, rng=n, dtype="f") for n in (7, 5))
    points = [{"dense": np.empty((m.shape[0], 0)), "words": m.tocsr()} for m in (left, right)]
    found = Grams(*points)(Kernel("words", (Term("words", "linear", 1),)))
    np.testing.assert_allclose(found, CONSTANT + left.toarray() @ right.toarray().T, rtol=1e-6)


def test_records_without_text_are_not_held_back_as_copies():
    learner = ActiveLearner([*TELLING[:40], *[""] * 5], strategy="relevance", random_state=0)
    learner.tell([0, 2, 4, 6, *range(1, 40, 2)], [0] * 4 + [1] * 20)
    assert sorted(learner.ask(5)) == [40, 41, 42, 43, 44]


def test_the_screening_measures():
    labels = np.array([1, 0, 1, 0, 1, 0])
    assert measures([0, 1, 2, 4], labels) == (0, 4)
    assert measures([0, 1, 3, 2, 5, 4], labels) == (0.75, 6)


def test_a_review_is_screened_far_faster_than_by_chance(shared):
    rows = pl.read_csv(shared / "data" / "text" / "cohen-2006-adhd.csv.gz")
    labels = rows["label"].to_numpy()
    order = our_order(rows.drop("label"), labels, start_of(labels, 0), growth=0.4)
    assert measures(order, labels)[0] < 0.2
