"""The loop, as people really use it."""

import pickle
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

from auctive import ActiveLearner, AuctiveError, NotEnoughLabelsError
from auctive.strategies.simple import Closest

pytestmark = pytest.mark.filterwarnings("error")

N = 200
X = np.random.default_rng(0).normal(size=(N, 4))
Y = (X[:, 0] + X[:, 1] / 2 > 0.3).astype(int)
STRATEGIES = ["auto", "random", "closest"]


def started(pool=X, labels=Y, n=20, **options):
    learner = ActiveLearner(pool, **{"random_state": 0} | options)
    learner.tell(range(n), labels[:n])
    return learner


def messy():
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "signal": X[:, 0],
            "gappy": np.where(rng.random(N) < 0.3, np.nan, X[:, 1]),
            "endless": np.where(rng.random(N) < 0.1, np.inf, X[:, 2]),
            "empty": None,
            "constant": 7,
            "flag": X[:, 3] > 0,
            "day": [date(2024, 1, 1) + timedelta(days=int(d)) for d in rng.integers(400, size=N)],
            "colour": rng.choice(np.array(["red", "blue", None]), N),
        }
    )


def test_picks_are_positions_of_unlabelled_rows():
    rows = started(n=10).ask(5)
    assert isinstance(rows, np.ndarray)
    assert len(set(rows)) == 5
    assert rows.min() >= 10


def test_a_frames_index_plays_no_part():
    index = np.random.default_rng(0).permutation(N) * 7 + 1000
    odd, plain = started(pd.DataFrame(X, index=index)), started(X)
    np.testing.assert_array_equal(odd.ask(5), plain.ask(5))
    np.testing.assert_allclose(odd.scores(), plain.scores())
    with pytest.raises(AuctiveError, match="not by a data frame's index"):
        odd.tell(index[:1], [1])


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("negatives", [0, 1, 30])
def test_without_both_classes_there_is_a_full_batch_and_no_score(strategy, negatives):
    learner, known = ActiveLearner(X, strategy=strategy), np.flatnonzero(Y == 0)[:negatives]
    learner.tell(known, Y[known])
    assert len(set(learner.ask(10)) - set(known)) == 10
    with pytest.raises(NotEnoughLabelsError):
        learner.scores()


def test_a_class_with_one_member():
    pool = np.random.default_rng(0).normal(size=(500, 3))
    learner = started(pool, np.arange(500) == 3)
    assert len(learner.ask(10)) == 10
    assert learner.scores()[3] > np.median(learner.scores())


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_pool_that_runs_out(strategy):
    learner = started(X[:25], strategy=strategy)
    first, second = learner.ask(3), learner.ask(10)
    assert sorted([*first, *second]) == [20, 21, 22, 23, 24]
    assert sorted(learner.ask(10)) == [20, 21, 22, 23, 24]
    learner.tell(range(20, 25), Y[20:25])
    assert len(learner.ask(10)) == 0


def test_a_released_row_comes_back_and_a_held_one_does_not():
    learner = started(strategy="closest")
    first = learner.ask(3)
    assert not set(first) & set(learner.ask(3))
    learner.release(first)
    np.testing.assert_array_equal(learner.ask(3), first)


@pytest.mark.parametrize("names", [(-1, 1), (False, True), ("no", "Yes "), (0.0, 1.0)])
def test_the_positive_class_is_inferred_where_there_is_no_doubt(names):
    learner = started(labels=np.array(names)[Y])
    assert len(learner.labels) == 20
    np.testing.assert_array_equal(learner.scores(), started().scores())


@pytest.mark.parametrize("names", [("ok", "fraud"), (1, 2), (2, 1)])
def test_otherwise_it_must_be_named(names):
    labels = np.array(names)[Y]
    with pytest.raises(AuctiveError, match="positive="):
        started(labels=labels)
    learner = started(labels=labels, positive=names[1])
    model = learner.model_
    assert list(model.classes_) == sorted(names)
    deployed = model.predict_proba(X)[:, list(model.classes_).index(names[1])]
    np.testing.assert_allclose(deployed, started().scores(), atol=1e-5)


def test_the_model_follows_an_unasked_label_and_a_changed_one():
    learner = started()
    scores = [learner.scores()[150]]
    for label in (1, 0):
        learner.tell(150, label)
        scores.append(learner.scores()[150])
    assert scores[2] < scores[0] < scores[1]
    assert learner.labels[150] == 0


def test_a_third_label_is_named_and_nothing_of_that_call_is_kept():
    learner = started()
    with pytest.raises(AuctiveError, match="'maybe'"):
        learner.tell([50, 51], [1, "maybe"])
    assert len(learner.labels) == 20


def test_a_blank_label_changes_nothing():
    learner = started()
    learner.tell([0, 50, 51], [None, np.nan, ""])
    assert learner.labels == started().labels


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("labelled", [0, 20])
def test_a_batch_takes_one_of_many_copies(strategy, labelled):
    best = started(n=labelled, strategy=strategy).ask(1)[0]
    pool = np.vstack([X, np.tile(X[best], (50, 1))])
    rows = started(pool, n=labelled, strategy=strategy).ask(30)
    assert len(np.unique(pool[rows], axis=0)) == 30


def test_copies_are_offered_once_nothing_else_is_left():
    assert sorted(ActiveLearner(np.tile(X[:2], (5, 1))).ask(10)) == list(range(10))


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_messy_table(strategy):
    learner = started(messy(), n=30, strategy=strategy)
    assert len(learner.ask(5)) == 5
    assert roc_auc_score(Y, learner.scores()) > 0.85
    assert learner.left_out.keys() == {"empty", "constant"}


@pytest.mark.parametrize("wrap", [pl.DataFrame, pa.table, pd.DataFrame])
def test_every_kind_of_frame_gives_the_scores_of_the_array(wrap):
    frame = wrap({f"c{j}": column for j, column in enumerate(X.T)})
    np.testing.assert_allclose(started(frame).scores(), started().scores(), atol=1e-6)


def test_a_sparse_matrix_and_a_list_of_texts():
    texts = [f"this is {'good' if y else 'poor'} thing number{i}" for i, y in enumerate(Y)]
    for pool in (sparse.csr_array(X), texts):
        assert roc_auc_score(Y, started(pool, n=30).scores()) > 0.9


def test_a_new_category_is_scored_as_unknown():
    learner = started(messy())
    green, pink = (learner.scores(messy().assign(colour=c)) for c in ("green", "pink"))
    np.testing.assert_array_equal(green, pink)
    assert roc_auc_score(Y, green) > 0.8


def test_ids_are_left_out_and_reported_but_prose_is_not():
    frame = pd.DataFrame(X).assign(
        code=[f"A-{i * 37:05}" for i in range(N)], number=range(1, N + 1)
    )
    learner = started(frame)
    assert learner.left_out == {"code": "id", "number": "id"}
    assert "code, number" in repr(learner)
    np.testing.assert_allclose(learner.scores(), started().scores(), atol=1e-6)
    notes = [f"the caller asked about invoice {i} again" for i in range(N)]
    assert "note" not in ActiveLearner(frame.assign(note=notes)).left_out


def test_the_error_of_a_users_estimator_reaches_them():
    class Broken(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            raise ZeroDivisionError("mine")

    with pytest.raises(ZeroDivisionError, match="mine"):
        started(model=Broken()).ask(1)


@pytest.mark.parametrize("model", ["auto", RandomForestClassifier(5)])
def test_the_same_seed_and_calls_give_the_same_picks_even_across_a_pickle(model):
    first, second = (ActiveLearner(X, model, random_state=3) for _ in range(2))
    for _ in range(4):
        second = pickle.loads(pickle.dumps(second))
        rows = first.ask(6)
        np.testing.assert_array_equal(second.ask(6), rows)
        first.tell(rows, Y[rows])
        second.tell(rows, Y[rows])


def test_any_classifier_gets_features_and_a_pipeline_gets_the_columns():
    columns = make_column_transformer((OneHotEncoder(), ["flag"]), ("passthrough", ["signal"]))
    frame = messy()
    for model in (LinearSVC(), make_pipeline(columns, LogisticRegression())):
        learner = started(frame, n=40, model=model)
        assert roc_auc_score(Y, learner.scores()) > 0.8
        np.testing.assert_array_equal(learner.model_.predict(frame), learner.scores() > 0.5)
        assert not hasattr(model, "classes_")


def test_added_rows_follow_the_earlier_ones():
    frame = messy()
    learner = started(frame[:150])
    held = learner.ask(3)
    assert list(learner.add(frame[150:][frame.columns[::-1]])) == list(range(150, N))
    np.testing.assert_allclose(learner.scores(), started(frame).scores(), atol=1e-6)
    assert not set(held) & set(learner.ask(N - 23))


def test_the_deployed_model_does_not_carry_the_pool():
    sizes = []
    for rows in (5000, 20_000):
        pool = np.vstack([X, np.random.default_rng(0).normal(size=(rows, 4))])
        sizes.append(len(pickle.dumps(started(pool).model_)))
    assert sizes[1] < 1.2 * sizes[0]


def test_a_users_strategy_is_used_and_checked():
    class Last:
        def pick(self, query, n):
            return query.available[-n:]

    class Careless:
        def pick(self, query, n):
            return np.arange(n)

    assert list(started(strategy=Last()).ask(2)) == [N - 2, N - 1]
    with pytest.raises(AuctiveError, match=r"Careless\.pick"):
        started(strategy=Careless()).ask(2)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: ActiveLearner(X, model="c54"), "Did you mean 'c45'"),
        (lambda: ActiveLearner(X, strategy="closet"), "Did you mean 'closest'"),
        (lambda: ActiveLearner(X, model=LogisticRegression), "scikit-learn classifier"),
        (lambda: ActiveLearner("rows.csv"), "read_table"),
        (lambda: ActiveLearner(X[:0]), "needs rows"),
        (lambda: ActiveLearner(X, model=LinearRegression()), "is a regressor"),
        (lambda: ActiveLearner(X, Y), "Labels go to tell"),
        (lambda: ActiveLearner(X, model="logistic-regression"), "Did you mean 'logistic'"),
        (lambda: ActiveLearner(X, strategy=Closest), "an object with pick"),
        (lambda: ActiveLearner(X, strategy="relevance", classes=[1, 0]), "one positive class"),
        (lambda: ActiveLearner(X, random_state=-1), "random_state="),
        (lambda: started().tell({50, 51}, [1, 0]), "no order"),
        (lambda: started().tell([50, 51], {50: 1, 51: 0}), None),
        (lambda: started().ask(-1), "whole number"),
        (lambda: started().tell([1, 2], [1]), "2 rows but 1 labels"),
        (lambda: started().tell([True], [1]), "positions"),
        (lambda: started().scores(X[:, :2]), "2 features"),
    ],
)
def test_mistakes_get_a_clear_message(mistake, message):
    with pytest.raises(AuctiveError, match=message):
        mistake()
