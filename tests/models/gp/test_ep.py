import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import ndtr

from auctive.models.gp import ep

seeds = st.integers(0, 10_000)


def problem(seed, n, amplitude=2.0):
    """A kernel over n labelled rows and one more, a prior mean, and labels."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n + 1, 3))
    gram = 1 + amplitude * np.exp(-np.abs(X[:, None] - X).sum(axis=-1) / 2)
    return gram, rng.normal(size=n) / 2, rng.choice([-1.0, 1.0], n)


def fit(prior, lean, signs, start=None):
    start = np.zeros((2, len(signs))) if start is None else start
    return ep.propagate(prior, lean, signs, start, tolerance=1e-6)


def belief(posterior, cross, variance):
    return cross @ posterior.alpha, variance - ((cross @ posterior.root) ** 2).sum(axis=-1)


def integrate(gram, lean, signs):
    """The evidence, and the last row's mean and variance, by Gauss-Hermite quadrature."""
    n = len(signs)
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    grid = np.array(np.meshgrid(*[nodes] * n)).reshape(n, -1)
    mass = np.prod(np.meshgrid(*[weights / weights.sum()] * n), axis=0).ravel()
    latent = np.linalg.cholesky(gram[:n, :n]) @ grid
    mass = mass * ndtr(signs[:, None] * (latent + lean[:, None])).prod(axis=0)
    slope = np.linalg.solve(gram[:n, :n], gram[n, :n])
    mean = np.average(slope @ latent, weights=mass)
    spread = np.average((slope @ latent - mean) ** 2, weights=mass)
    return np.log(mass.sum()), mean, spread + gram[n, n] - slope @ gram[n, :n]


@given(seeds, st.integers(1, 3))
def test_agrees_with_numerical_integration(seed, n):
    gram, lean, signs = problem(seed, n)
    log_evidence, mean, variance = integrate(gram, lean, signs)
    posterior = fit(ep.Exact(gram[:n, :n]), lean, signs)
    our_mean, our_variance = belief(posterior, gram[n, :n], gram[n, n])
    # One label is matched exactly; with more, the method is an approximation.
    tolerance = 1e-4 if n == 1 else 0.02
    assert posterior.log_evidence == pytest.approx(log_evidence, abs=tolerance)
    assert our_mean == pytest.approx(mean, abs=tolerance)
    assert our_variance == pytest.approx(variance, rel=tolerance)


@given(seeds)
def test_the_start_does_not_change_the_end(seed):
    gram, lean, signs = problem(seed, 30)
    cold = fit(ep.Exact(gram[:30, :30]), lean, signs)
    start = np.pad(fit(ep.Exact(gram[:20, :20]), lean[:20], signs[:20]).sites, ((0, 0), (0, 10)))
    warm = fit(ep.Exact(gram[:30, :30]), lean, signs, start)
    np.testing.assert_allclose(warm.alpha, cold.alpha, atol=1e-4)


@given(seeds, st.sampled_from([10, 40]))
def test_low_rank_is_the_exact_fit_of_its_own_kernel(seed, rank):
    gram, lean, signs = problem(seed, 40)
    basis, cross = gram[:rank, :rank], gram[:, :rank]
    implied = cross @ np.linalg.solve(basis, cross.T)
    np.fill_diagonal(implied, gram.diagonal())
    exact = fit(ep.Exact(implied[:40, :40]), lean, signs)
    low = fit(ep.LowRank(basis, cross[:40], gram.diagonal()[:40]), lean, signs)
    assert low.log_evidence == pytest.approx(exact.log_evidence, abs=0.01)
    np.testing.assert_allclose(low.sites, exact.sites, atol=0.003)
    np.testing.assert_allclose(
        belief(low, cross[40], gram[40, 40]),
        belief(exact, implied[40, :40], gram[40, 40]),
        atol=0.003,
    )


def test_a_broken_kernel_is_an_error():
    with pytest.raises(ValueError, match="could not be fitted"):
        fit(ep.Exact(-10 * np.eye(3)), np.zeros(3), np.ones(3))
