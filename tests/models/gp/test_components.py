import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from auctive.models.gp.components import ALONE, SHARED, Components


def centred(X):
    return (X - X.mean(axis=0)).astype(np.float32)


@given(st.integers(0, 1000), st.integers(1, 12))
def test_weights_are_shared_as_by_the_matrix_of_correlations(seed, width):
    rng = np.random.default_rng(seed)
    X = centred(rng.normal(size=(200, width)) + rng.normal(size=(200, 1)) * rng.random(width))
    weights = rng.exponential(size=width)
    squared = np.atleast_2d(np.corrcoef(X.T)) ** 2 - np.eye(width)
    gaps = (squared * (weights - weights[:, None])).sum(axis=1)
    wanted = weights + SHARED * gaps / (squared.sum(axis=1) + ALONE)
    np.testing.assert_allclose(Components(X).shared(weights), wanted, atol=1e-3)


def test_a_copy_gains_weight_and_a_stranger_does_not():
    X = centred(np.random.default_rng(0).normal(size=(2000, 2))[:, [0, 0, 1]])
    first, copy, stranger = Components(X).shared(np.array([1.0, 0, 0]))
    assert first > copy > 0.4
    assert stranger < 0.02


def test_two_clusters_hidden_in_mixed_noise_come_out_as_one_source():
    rng = np.random.default_rng(0)
    cluster = rng.choice([-1.0, 1.0], 2000)
    causes = np.c_[cluster + rng.normal(size=2000) / 4, rng.normal(size=(2000, 7))]
    X = centred(causes @ rng.normal(size=(8, 8)))
    components = Components(X)
    sources = components.sources(X @ components.whitening)
    np.testing.assert_allclose(np.cov(sources.T), np.eye(8), atol=0.01)
    assert np.abs(cluster @ sources).max() / len(X) > 0.95
