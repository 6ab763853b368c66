from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from auctive import AuctiveError
from auctive.experiments.loop import learning_curve
from auctive.experiments.methods import Active, Passive
from auctive.experiments.peers import PEER_NAMES
from auctive.experiments.protocols import PROTOCOLS, make_protocol, trials_of
from auctive.experiments.yardstick import SIZES
from auctive.models.classifier import TableClassifier


def splits(dataset, name="yardstick", **settings):
    return [trial.split for trial in trials_of(make_protocol(name, **settings), [dataset])]


class Spy(TableClassifier):
    """Records the rows of every pool that it is shown."""

    pools = None

    def trainer(self, pool):
        Spy.pools.append(set(pool.values[:, -1]))
        return super().trainer(pool)

    def train(self, table, labels, n_classes):
        return self

    def probabilities(self, table):
        return np.full((len(table), 2), 0.5)


@pytest.mark.parametrize("name", PROTOCOLS)
def test_pool_and_test_are_apart_and_both_hold_each_class(dataset, name):
    for split in splits(dataset, name, repeats=2):
        assert not set(split.pool) & set(split.test)
        assert set(dataset.labels[split.pool]) == set(dataset.labels[split.test]) == {0, 1}
        assert len(set(split.start)) == split.sizes[0] < split.sizes[-1] <= len(split.pool)


@pytest.mark.parametrize("name", PROTOCOLS)
def test_test_labels_change_nothing_but_the_scoring(dataset, name):
    split, method = splits(dataset, name, budget=20)[0], Active.of(LogisticRegression(), "closest")
    labels = dataset.labels.copy()
    labels[split.test] = 1 - labels[split.test]
    reversed_curve = learning_curve(replace(dataset, labels=labels), split, method)
    assert reversed_curve == pytest.approx(1 - learning_curve(dataset, split, method))


def test_the_yardsticks_sizes(make_dataset):
    (split,) = splits(make_dataset(rows=6000), repeats=1)
    assert (len(split.pool), len(split.test), split.sizes) == (1500, 1500, SIZES)


def test_cross_validation_tests_every_row_once_and_goes_repeat_by_repeat(dataset):
    trials = trials_of(make_protocol("auc-study", repeats=2, folds=3, budget=18), [dataset])
    assert [(t.repeat, t.fold) for t in trials] == [(r, f) for r in range(2) for f in range(3)]
    assert sorted(np.concatenate([t.split.test for t in trials[:3]])) == list(range(120))
    first, again = trials[0].split, trials[3].split
    assert first.sizes == (15, 16, 17, 18)
    assert set(first.test) == set(again.test)
    assert set(first.pool[first.start]) != set(again.pool[again.start])


def test_few_labels_starts_from_a_positive_and_shows_no_unlabelled_row(dataset, monkeypatch):
    monkeypatch.setattr(Spy, "pools", [])
    (split,) = splits(dataset, "few-labels", repeats=1)
    assert split.sizes == (1, 2, 4, 8, 16, 32, 60)
    assert dataset.labels[split.pool[split.start]] == [1]
    assert learning_curve(dataset, split, Passive.of(Spy(), "random"))[0] == 0.5
    assert [len(rows) for rows in Spy.pools][-4:] == [8, 16, 32, 60]
    assert Spy.pools[-1] == set(dataset.table.values[split.pool, -1])


def test_flipped_labels_are_a_tenth_of_the_pool_and_reach_the_learner(make_dataset):
    dataset, peer = make_dataset(rows=303), PEER_NAMES["logistic-margin"]
    (plain,), (noisy,) = (splits(dataset, repeats=1, budget=50, flipped=f) for f in (0, 0.1))
    assert (noisy.answers != dataset.labels[noisy.pool]).sum() == 20
    assert learning_curve(dataset, noisy, peer)[-1] != learning_curve(dataset, plain, peer)[-1]


@pytest.mark.parametrize(
    ("settings", "asked"),
    [
        ({"budget": 14}, [2, 2]),
        ({"budget": 14, "batch": 1}, [1, 1, 1, 1]),
        ({"budget": 70, "batch": 50}, [50, 10]),
        ({"budget": 14, "from_nothing": True}, [10, 2, 2]),
    ],
)
def test_the_batches_of_each_variant(dataset, settings, asked):
    counts = []

    class Counting:
        needs_model = False

        def pick(self, query, n):
            counts.append(n)
            return query.available[:n]

    (split,) = splits(dataset, repeats=1, **settings)
    learning_curve(dataset, split, Active.of(LogisticRegression(), Counting()))
    assert counts == asked


@pytest.mark.parametrize(
    "method", [Active.of(LogisticRegression(), "closest"), PEER_NAMES["rbf-svm-margin"]]
)
def test_many_classes_before_all_have_been_seen(make_dataset, method):
    dataset = make_dataset(classes=5)
    curve = learning_curve(dataset, splits(dataset, "auc-study", start=3, budget=25)[0], method)
    assert curve[-1] > 0.6


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("yardstik", {}, "Did you mean 'yardstick'"),
        ("yardstick", {"folds": 3}, "no setting 'folds'"),
        ("yardstick", {"repeats": 0}, "repeats is a whole number"),
        ("yardstick", {"flipped": "some"}, "flipped is a number from 0 to 1"),
        ("yardstick", {"budget": 10}, "nothing to ask for"),
        ("auc-study", {"start": 115}, "nothing to ask for"),
        ("auc-study", {"folds": 70}, "70 or more rows of each class"),
    ],
)
def test_bad_settings(dataset, name, settings, message):
    with pytest.raises(AuctiveError, match=message):
        splits(dataset, name, **settings)
