import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.ensemble import ExtraTreesClassifier

from auctive.models.gp.kernels import CONSTANT, Grams, Kernel, Term
from auctive.models.gp.relevance import relevance

PLAIN = {
    "linear": lambda a, b: a @ b.T,
    "laplacian": lambda a, b: np.exp(-cdist(a, b, "cityblock")),
    "rbf": lambda a, b: np.exp(-cdist(a, b, "sqeuclidean") / 2),
    "narrow": lambda a, b: np.exp(-1.5 * cdist(a, b, "sqeuclidean")),
}


@pytest.mark.parametrize("shape", PLAIN)
@given(st.integers(0, 1000), st.integers(1, 11))
def test_shapes_are_their_formulas(shape, seed, width):
    rows = (np.random.default_rng(seed).normal(size=(26, width)) / width).astype(np.float32)
    left, right = {"dense": rows[:7]}, {"dense": rows[7:]}
    kernel = Kernel("test", (Term("dense", shape, 3),))
    wanted = CONSTANT + 3 * PLAIN[shape](rows[:7], rows[7:])
    np.testing.assert_allclose(Grams(left, right)(kernel), wanted, atol=1e-4)
    own = Grams(left, left)(kernel).diagonal()
    np.testing.assert_allclose(kernel.variances(left), own, atol=1e-4)


def test_a_sparse_view_gives_what_a_dense_one_does():
    rows = sparse.random_array((20, 30), density=0.2, rng=0, dtype=np.float32, format="csr")
    points = {"dense": rows.toarray(), "words": rows}
    grams = [Grams(points, points)(Kernel("test", (Term(view, "rbf", 2),))) for view in points]
    np.testing.assert_allclose(*grams, atol=1e-5)


def test_relevance_is_much_like_the_importance_in_extra_trees():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 12)).astype(np.float32)
    X[:, 11] = 0
    labels = (2 * X[:, 0] + np.abs(X[:, 1]) * 2 + rng.normal(size=300) / 2 > 1.6).astype(np.int64)
    weights = relevance(X, labels, seed=0)
    theirs = ExtraTreesClassifier(50, random_state=0).fit(X, labels).feature_importances_
    assert np.corrcoef(weights, theirs)[0, 1] > 0.98
    assert list(np.argsort(-weights)[:2]) == [0, 1]
    assert weights[11] == 0
