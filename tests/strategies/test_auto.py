"""The default strategy, and what serves it: exploring, the short list and streams."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from auctive import ActiveLearner, AuctiveError
from auctive.models.gp.classifier import AutoTrainer
from auctive.strategies import auto, shortlist
from auctive.strategies.pairs import pairs_above_chance


def line(n, seed=0, cut=1.5):
    X = np.random.default_rng(seed).normal(size=(n, 5))
    return X, (X[:, 0] + X[:, 1] > cut).astype(int)


def started(X, y, **options):
    learner = ActiveLearner(X, random_state=0, **options)
    rows = np.union1d(np.arange(10), [y.argmax(), y.argmin()])
    learner.tell(rows, y[rows])
    return learner


def run(learner, y, batches, size=5):
    for _ in range(batches):
        rows = learner.ask(size)
        learner.tell(rows, y[rows])
    return learner


@given(st.lists(st.sampled_from([0, 0.1, 0.25, 0.5, 0.9, 1]) | st.floats(0, 1), min_size=1))
def test_the_pair_sum_is_a_loop_over_pairs_with_ties_as_half(p):
    ordered = sum(
        a * (1 - b) * (1 if a > b else 0.5 if a == b else 0)
        for i, a in enumerate(p)
        for j, b in enumerate(p)
        if i != j
    )
    by_chance = sum(p) * (len(p) - sum(p)) / 2
    assert pairs_above_chance(np.array(p, dtype=float)) == pytest.approx(
        ordered - by_chance, abs=1e-9
    )


def test_its_labels_rank_better_than_random_ones():
    missed = {"auto": 0, "random": 0}
    for seed in range(3):
        X, y = line(1000, seed)
        for strategy in missed:
            learner = run(started(X, y, strategy=strategy), y, 6)
            missed[strategy] += 1 - roc_auc_score(y, learner.scores())
    assert missed["auto"] < missed["random"] / 2


def test_with_another_model_it_takes_the_closest_rows():
    X, y = line(300)
    picks = [
        started(X, y, model=LogisticRegression(), strategy=s).ask(5) for s in ("auto", "closest")
    ]
    np.testing.assert_array_equal(*picks)


@pytest.mark.parametrize(("where", "most"), [("outside", 0.2), ("anywhere", 2)])
def test_labels_until_the_first_positive(where, most):
    counts = []
    for seed in range(10):
        X, _ = line(500, seed)
        y = np.arange(500) < 15
        X[y] *= 2.5 if where == "outside" else 1
        learner = ActiveLearner(X, random_state=seed)
        counts.append(y[learner.ask(300)].argmax() + 1)
    assert np.mean(counts) < most * 500 / 16


@pytest.mark.parametrize("strategy", ["auto", "relevance"])
def test_a_step_in_a_large_pool_scores_few_rows_and_still_finds_a_rare_class(strategy, monkeypatch):
    monkeypatch.setattr(shortlist, "FRESH", 2000)
    scored, points = [], AutoTrainer.points
    monkeypatch.setattr(
        AutoTrainer, "points", lambda self, rows: scored.append(len(rows)) or points(self, rows)
    )
    X, y = line(100_000, cut=4.2)
    learner = run(started(X, y, strategy=strategy), y, 1)
    scored.clear()
    run(learner, y, 10)
    assert sum(scored) / 10 < 15_000  # A batch of five searches five times.
    assert sum(learner.labels.values()) >= 8


@pytest.mark.parametrize("model", ["auto", LogisticRegression()])
@pytest.mark.parametrize("size", [5, 300])
def test_a_stream_spends_its_budget_on_doubtful_rows(model, size):
    X, y = line(400, cut=0)
    learner, (arriving, _) = run(started(X, y, model=model), y, 4), line(300, seed=1)
    taken = []
    for start in range(0, 300, size):
        taken += list(start + learner.consider(arriving[start : start + size], share=0.1))
        assert len(taken) <= 0.1 * (start + size) + 1e-9
    assert len(taken) >= 24
    distance = np.abs(arriving[:, 0] + arriving[:, 1])
    assert distance[taken].mean() < 0.7 * distance.mean()


def test_a_stream_works_before_any_label_and_refuses_a_bad_share():
    X, _ = line(100)
    learner = ActiveLearner(X, random_state=0)
    assert 15 <= len(learner.consider(X, share=0.2)) <= 20
    with pytest.raises(AuctiveError, match="share="):
        learner.consider(X, share=10)


def test_a_wider_search_finds_more_of_a_class_too_rare_for_one_sample(monkeypatch):
    monkeypatch.setattr(shortlist, "FRESH", 1200)
    X, y = line(200_000, cut=4.8)

    def found(searches):
        monkeypatch.setattr(auto, "MOST_SEARCHES", searches)
        learner = started(X, y)
        for _ in range(8):
            rows = learner.ask(10)
            learner.tell(rows, y[rows])
        return sum(learner.labels.values())

    assert found(4) > 1.5 * found(0)
