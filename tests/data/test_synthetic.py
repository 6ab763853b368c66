import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.metrics import roc_auc_score

from auctive.data.synthetic import GAUSSIANS, Gaussians


@pytest.mark.parametrize("source", GAUSSIANS.values(), ids=GAUSSIANS)
def test_the_posterior_is_bayes_rule_and_reaches_the_best_auc(source):
    X, y = source.sample(10_000, seed=1)
    positive, negative = (
        multivariate_normal(np.full(10, centre), source.sigma**2).pdf(X)
        for centre in (0, source.shift)
    )
    assert y.sum() == 5000
    np.testing.assert_allclose(source.posterior(X), positive / (positive + negative))
    assert roc_auc_score(y, source.posterior(X)) == pytest.approx(source.best_auc, abs=0.01)


def test_only_sigma_of_twelve_and_a_half_fits_the_published_aucs():
    assert [round(source.best_auc, 2) for source in GAUSSIANS.values()] == [0.81, 0.96]
    assert Gaussians(5, sigma=12.5**0.5).best_auc > 0.999
