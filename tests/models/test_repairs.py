import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from auctive import AuctiveError, make_model
from auctive.data.synthetic import Gaussians
from auctive.models.repairs import Bagged, Binned, _bin

X, Y = Gaussians(5).sample(400)


def test_binning_predicts_each_bins_share_of_positives():
    x = np.arange(12.0)[:, None] ** 1.1
    y = np.array([0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 0])
    found = Binned(LogisticRegression(), bins=3).fit(x, y).predict_proba(np.r_[x, [[-9], [99]]])
    np.testing.assert_allclose(found[:, 1], [*np.repeat([1, 2, 3], 4) / 4, 0.25, 0.75], atol=1e-5)
    assert (np.diff(found[:12, 1]) > 0).all()


def test_rows_with_the_same_score_share_a_bin():
    x, y = np.array([[0.5]] * 5 + [[1.5]] * 3), np.array([0, 0, 0, 0, 1, 0, 1, 1])
    found = Binned(LogisticRegression(), bins=20).fit(x, y).predict_proba(x[[0, -1]])
    np.testing.assert_allclose(found[:, 1], [1 / 5, 2 / 3], atol=1e-5)


@given(st.integers(0, 999), st.integers(1, 40), st.integers(1, 50))
def test_bins_end_at_the_first_gap_from_each_even_cut(seed, n, bins):
    rng = np.random.default_rng(seed)
    scores, positive = rng.integers(1, 20, n) / 20, rng.random(n) < 0.5
    ordered = np.sort(scores)
    gaps = [i for i in range(1, n) if ordered[i] > ordered[i - 1]]
    cuts = {next((i for i in gaps if i >= k * n // bins), None) for k in range(1, bins)} - {None}
    wanted = [(ordered[i - 1] + ordered[i]) / 2 for i in sorted(cuts)]
    edges, shares = _bin(scores, positive, bins)
    assert list(edges) == wanted
    assert list(shares) == [
        positive[edges.searchsorted(scores) == k].mean() for k in range(len(shares))
    ]


def test_bagging_averages_different_members_and_so_tempers_naive_bayes():
    bag = Bagged("naive-bayes").fit(X[:40], Y[:40])
    table = bag._table_to_score(X)
    members = np.array([member.probabilities(table) for member in bag.predictor_.members])
    assert len(np.unique(members[:, 0, 0])) == 10
    np.testing.assert_allclose(bag.predict_proba(X), members.mean(axis=0))
    plain = make_model("naive-bayes").fit(X[:40], Y[:40]).predict_proba(X[40:])
    assert log_loss(Y[40:], bag.predict_proba(X[40:])) < log_loss(Y[40:], plain)


@pytest.mark.parametrize("model", [Bagged(members=0), Binned(bins=2.5), Binned("naive")])
def test_bad_settings_are_refused(model):
    with pytest.raises(AuctiveError, match=r"whole number|no model"):
        model.fit(X, Y)
