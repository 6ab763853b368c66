import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import roc_auc_score

from auctive.experiments import statistics
from auctive.experiments.loop import auc
from auctive.experiments.ranks import Ranking, holm
from auctive.experiments.statistics import Utilisation
from auctive.experiments.yardstick import labels_to_reach, mean_auc, saving

seeds = st.integers(0, 10_000)


@pytest.mark.parametrize(
    ("levels", "verdict"),
    [
        ([0.7, 0.7, 0.8, 0.9, 0.8], 0.8),
        ([0.6, 0, 0, -0.6, -0.7], 0),
        ([0, 0.6], 0),
        ([-0.9, 0.6], 0),
        ([-0.9, -0.7], -0.7),
    ],
)
def test_the_verdict_is_the_median_level(levels, verdict):
    assert statistics.verdict(np.array(levels)) == verdict


@given(seeds)
def test_levels_are_those_of_scipys_one_sided_paired_test(seed):
    ours, theirs = np.random.default_rng(seed).normal([[[0.3]], [[0]]], 1, (2, 7, 5))
    for level, a, b in zip(statistics.levels(ours, theirs), ours.T, theirs.T, strict=True):
        sign, side = (1, "greater") if a.mean() > b.mean() else (-1, "less")
        confidence = 1 - stats.ttest_rel(a, b, alternative=side).pvalue
        assert level == sign * max(step for step in statistics.LEVELS if step <= confidence)


def test_equal_curves_and_single_folds_are_not_significant_but_a_constant_gap_is():
    curves = np.random.default_rng(0).random((5, 3))
    assert not statistics.levels(curves, curves + 0.1 - 0.1).any()
    assert not statistics.levels(curves[:1] + 1, curves[:1]).any()
    assert (statistics.levels(curves, curves + 0.5) == -0.995).all()


def test_ranges_1_to_2_and_1_to_3_share_a_win_two_to_one():
    verdicts = np.array([[0, 0, 0.8], [0, 0, 0], [-0.8, 0, 0]])
    ranges = statistics.rank_ranges(verdicts)
    assert ranges.tolist() == [[1, 2], [1, 3], [2, 3]]
    assert statistics.rank_wins(ranges).round(2).tolist() == [0.67, 0.33, 0]


def test_a_sole_first_takes_the_win_and_a_cycle_gives_none():
    assert statistics.rank_wins(np.array([[1, 1], [2, 3], [2, 3]])).tolist() == [1, 0, 0]
    assert not statistics.rank_wins(np.full((3, 2), 2)).any()


def test_data_utilisation_and_its_bound():
    sizes = np.arange(15, 166)
    # Random's last 30 queries average 150.5 / 200, which it first reaches with 151 labels.
    random = sizes / 200
    assert statistics.utilisation(sizes, random, random) == Utilisation(151, 1, True)
    assert statistics.utilisation(sizes, sizes / 100, random) == Utilisation(76, 76 / 151, True)
    assert statistics.utilisation(sizes, random / 2, random) == Utilisation(165, 165 / 151, False)


def test_a_median_is_a_bound_only_if_a_bound_could_move_it():
    low, high = Utilisation(50, 0.5, True), Utilisation(90, 0.9, True)
    never = Utilisation(165, 1.1, False)
    assert statistics.median_ratio([never, low, high]) == (0.9, True)
    assert statistics.median_ratio([never, low, never]) == (1.1, False)


def test_area_above_random_counts_every_label_after_the_start():
    ours, random = np.array([0.9, 0.7, 0.9]), np.array([0.5, 0.6, 0.6])
    assert statistics.area_above([15, 16, 18], ours, random) == pytest.approx(0.1 + 0.2 + 0.3)


def test_alc_of_the_worked_example_of_chance_and_of_perfection():
    curves = np.array([[0.6, 0.7, 0.9], [0.5] * 3, [1] * 3])
    assert statistics.alc([1, 2, 8], curves, 16) == pytest.approx([0.575, 0, 1])


def test_intervals_are_students():
    items = np.array([0.1, 0.4, 0.2, 0.8])
    interval = stats.ttest_1samp(items, 0).confidence_interval()
    assert statistics.half_width(items) == pytest.approx((interval.high - interval.low) / 2)


@given(seeds, st.integers(2, 4))
def test_auc_is_scikit_learns_with_ties(seed, classes):
    rng = np.random.default_rng(seed)
    labels, scores = rng.permutation(np.arange(30) % classes), rng.random((30, classes)).round(1)
    each = [roc_auc_score(labels == c, scores[:, c]) for c in range(classes)]
    assert auc(labels, scores) == pytest.approx(np.mean(each))
    assert auc(labels == 1, scores[:, 1]) == pytest.approx(each[1])


def test_the_yardsticks_measures():
    sizes, peer = [10, 20, 30, 40], np.array([0.5, 0.7, 0.8, 0.9])
    assert mean_auc([10, 11, 14], np.array([0.5, 0.6, 0.9])) == pytest.approx(0.7)
    assert labels_to_reach(sizes, peer, 0.6) == pytest.approx(15)
    assert saving(sizes, np.array([0.7, 0.9, 0.9, 0.9]), peer) == pytest.approx(30 / 15)
    assert saving(sizes, peer - 0.2, peer) == 0


def test_holms_correction():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


def test_ranks_tests_and_groups_across_data_sets():
    # The first two take turns to lead, and the third is last on all ten data sets.
    lead = np.arange(1, 11) / 1000 * (-1) ** np.arange(10)
    scores = np.c_[0.9 + lead, np.full(10, 0.9), np.linspace(0.5, 0.7, 10)]
    ranking = Ranking(("a", "b", "c"), scores)
    assert ranking.mean_ranks.tolist() == [1.5, 1.5, 3]
    assert ranking.friedman() == pytest.approx((15, stats.chi2.sf(15, 2)))
    assert ranking.p_values[0, 2] == pytest.approx(3 * 2 / 2**10)
    assert ranking.groups() == [(0, 1)]


def test_methods_that_always_tie_are_one_group():
    ranking = Ranking(("a", "b", "c"), np.ones((4, 3)))
    assert ranking.friedman() is None
    assert ranking.groups() == [(0, 2)]
