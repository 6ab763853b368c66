"""The strategies that do not look ahead, on a model whose scores are given."""

import numpy as np
import pytest
from scipy.special import entr
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.pipeline import make_pipeline

from auctive import ActiveLearner, AuctiveError, make_model, make_strategy
from auctive.data.reading import as_table
from auctive.data.synthetic import Gaussians
from auctive.models.fit import Labelled
from auctive.strategies.query import Query

CLIMBING = "0.9+ 0.8? 0.7- 0.6? 0.5+ 0.4? 0.1-"
SAMPLING = "0.95+ 0.89? 0.73+ 0.65- 0.58? 0.51- 0.43? 0.32? 0.25+ 0.19- 0.05?"


class Given(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        return np.c_[1 - X[:, 0], X[:, 0]]


def picks(strategy, case, n=1, seed=0):
    scores = np.array([float(item[:-1]) for item in case.split()])
    labels = [{"+": 1, "-": 0, "?": None}[item[-1]] for item in case.split()]
    learner = ActiveLearner(scores[:, None], make_pipeline(Given()), strategy, random_state=seed)
    learner.tell(range(len(scores)), labels)
    return scores[learner.ask(n)].tolist()


def draws(strategy, case):
    return {picks(strategy, case, seed=seed)[0] for seed in range(25)}


def test_rank_climbing_worked_case():
    assert picks("ranc", CLIMBING) == [0.6]
    assert picks("ranc", CLIMBING, n=3) == [0.6, 0.8, 0.4]


def test_rank_climbing_takes_the_highest_when_none_is_above():
    assert picks("ranc", "0.9+ 0.9? 0.7? 0.6- 0.2?") == [0.9]
    assert picks("ranc", "0.9+ 0.7? 0.6- 0.2?") == [0.7]


def test_rank_sampling_worked_case():
    assert draws("rasp", SAMPLING) == {0.58, 0.43, 0.32}
    assert picks("rasp", SAMPLING, n=5)[3:] in ([0.89, 0.05], [0.05, 0.89])


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("0.9? 0.8+ 0.6? 0.5? 0.3- 0.1?", {0.6, 0.5}),
        ("0.95? 0.9+ 0.8? 0.7- 0.6+ 0.5? 0.4- 0.1?", {0.8, 0.5}),
        ("0.9? 0.7- 0.6+ 0.1?", {0.9, 0.1}),
        ("0.8+ 0.8? 0.5? 0.3? 0.3-", {0.5}),
    ],
    ids=["separated", "widened", "past both ends", "strictly between"],
)
def test_rank_sampling_ranges(case, expected):
    assert draws("rasp", case) == expected


def test_closest_relevance_and_the_control():
    assert picks("closest", SAMPLING, n=3) == [0.43, 0.58, 0.32]
    assert picks("relevance", SAMPLING, n=3) == [0.89, 0.58, 0.43]
    assert draws(make_strategy("random-cs", candidates=2), SAMPLING) == {0.43, 0.58}


def test_the_committee_picks_by_vote_entropy():
    X, y = Gaussians(5).sample(80)
    pool, rest = as_table(X), np.arange(20, 80)
    labelled, trainer = (
        Labelled(np.arange(20), y[:20], np.arange(2)),
        make_model("svm").trainer(pool),
    )
    rng = np.random.default_rng(1)
    votes = [trainer.fit(labelled.resampled(rng)).predict(rest).scores[0] > 0 for _ in range(10)]
    entropy = entr(np.mean(votes, axis=0)) + entr(1 - np.mean(votes, axis=0))
    rng = np.random.default_rng(1)
    query = Query(pool, labelled, rest, rest, rest[:0], rng, lambda: trainer.fit(labelled))
    chosen = make_strategy("committee").pick(query, 20) - 20
    assert np.ptp(entropy[chosen]) > 0
    np.testing.assert_allclose(entropy[chosen], np.sort(entropy)[::-1][:20])


def test_a_bootstrap_sample_keeps_every_class():
    labelled = Labelled(np.arange(10, 40), (np.arange(30) == 7) * 2, np.arange(3))
    sample = labelled.resampled(np.random.default_rng(0))
    assert sample.rows[sample.labels == 2].tolist() == [17]
    assert 10 < len(set(sample.rows)) < len(sample) == 30


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("estauc", {"candidates": 0}, "1 or more"),
        ("ers", {"rows": 2.5}, "whole number"),
        ("ers", {"loss": "logs"}, "Did you mean 'log'"),
        ("rar", {"ties": "coin"}, "estauc, margin"),
        ("rar", {"oracle": len}, "posterior"),
        ("committee", {"members": 1}, "2 or more"),
        ("ranc", {"candidates": 5}, "does not take"),
    ],
)
def test_bad_options_are_refused(name, options, words):
    with pytest.raises(AuctiveError, match=words):
        make_strategy(name, **options)
