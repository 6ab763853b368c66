"""What holds for every pair of a model and a strategy."""

import pickle
from dataclasses import fields
from functools import cache

import numpy as np
import polars as pl
import pytest
from joblib import parallel_config
from sklearn.linear_model import LogisticRegression

from auctive import ActiveLearner, AuctiveError, make_model, make_strategy
from auctive.data.reading import as_table
from auctive.models.names import MODELS
from auctive.models.repairs import Bagged, Binned
from auctive.strategies.names import STRATEGIES

OTHERS = {
    "foreign": LogisticRegression(),
    "bagged": Bagged(members=2),
    "binned": Binned("svm", bins=3),
}
TWO_CLASSES_ONLY = {"relevance", "ranc", "rasp"}
SMALL = {"candidates": 2, "members": 2}
N_LABELLED, N_DISTINCT = 12, 16
"""After the labelled rows come four others, each three times over."""

every_model = pytest.mark.parametrize("model", [*MODELS, *OTHERS])
every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)


@pytest.fixture(autouse=True)
def one_thread():
    """On so small a table, starting threads would take longer than the refits."""
    with parallel_config(backend="sequential"):
        yield


@cache
def messy():
    rng = np.random.default_rng(0)
    signal = np.arange(N_DISTINCT) % 3 + rng.normal(size=N_DISTINCT) / 2
    frame = pl.DataFrame(
        {
            "amount": np.where(np.arange(N_DISTINCT) % 7 == 6, np.nan, 1e6 * signal),
            "colour": ["red", "green", None, "red"] * 3 + ["red", "blue", "green", None],
            "paid": signal > 1,
            "day": [f"2020-03-{day:02}" for day in rng.integers(1, 29, N_DISTINCT)],
            "constant": 1,
        }
    )
    return as_table(frame[np.r_[:N_LABELLED, np.tile(np.arange(N_LABELLED, N_DISTINCT), 3)]])


def started(model, strategy, classes=None):
    names = {field.name for field in fields(make_strategy(strategy))}
    learner = ActiveLearner(
        messy(),
        OTHERS[model] if model in OTHERS else make_model(model),
        make_strategy(strategy, **{name: SMALL[name] for name in names & SMALL.keys()}),
        classes=classes,
        random_state=0,
    )
    thirds = np.arange(N_LABELLED) % 3
    learner.tell(range(N_LABELLED), np.array(classes)[thirds] if classes else thirds == 2)
    return learner


@every_strategy
@every_model
def test_a_batch_holds_unlabelled_rows_and_no_copies(model, strategy):
    learner = started(model, strategy)
    before = learner.scores()
    batch = learner.ask(3)
    assert batch.dtype == np.int64
    assert batch.min() >= N_LABELLED
    assert len(set(batch % (N_DISTINCT - N_LABELLED))) == 3
    np.testing.assert_allclose(learner.scores(), before, atol=1e-6, err_msg="asking moved scores")


@every_strategy
@every_model
def test_many_classes_work_or_are_refused(model, strategy):
    # No label is ever "d".
    learner = started(model, strategy, ["c", "a", "b", "d"])
    if strategy in TWO_CLASSES_ONLY:
        with pytest.raises(AuctiveError, match=f"{strategy} needs one positive class"):
            learner.ask(1)
    else:
        assert learner.ask(1)[0] >= N_LABELLED
        assert learner.scores().shape == (len(messy()), 4)
        np.testing.assert_allclose(learner.scores().sum(axis=1), 1, atol=1e-5)


@every_model
def test_scores_are_probabilities_that_the_deployed_model_repeats(model):
    learner = started(model, "closest")
    scores, rows = learner.scores(), messy().original()
    assert 0 <= scores.min() <= scores.max() <= 1
    np.testing.assert_allclose(learner.scores(rows), scores, atol=1e-5)
    deployed = pickle.loads(pickle.dumps(learner.model_))
    np.testing.assert_allclose(deployed.predict_proba(rows)[:, 1], scores, atol=1e-5)


@every_model
def test_looking_ahead_gives_the_same_in_threads(model):
    rows = np.arange(N_LABELLED, N_DISTINCT)
    fit = started(model, "closest")._fitted()
    alone = fit.look_ahead(rows, rows).what_if(np.arange(4))
    with parallel_config(backend="threading"):
        together = fit.look_ahead(rows, rows).what_if(np.arange(4))
    assert alone.probabilities.shape == (4, 2, 1, 4)
    np.testing.assert_allclose(alone.chances.sum(axis=1), 1, atol=1e-6)
    np.testing.assert_allclose(together.probabilities, alone.probabilities, atol=1e-6)


@every_strategy
@pytest.mark.parametrize("model", ["svm", "naive-bayes"])
def test_a_seed_repeats_the_picks_until_the_pool_runs_out(model, strategy):
    runs = []
    for learner in (started(model, strategy), started(model, strategy)):
        held = learner.ask(2).tolist()
        rest = learner.ask(100).tolist()
        assert sorted(held + rest) == list(range(N_LABELLED, len(messy())))
        learner.tell(held + rest[1:], [True] * (len(held) + len(rest) - 1))
        assert learner.ask(5).tolist() == rest[:1]
        runs.append(held + rest)
    assert runs[0] == runs[1]


@every_strategy
def test_a_strategy_is_a_value_with_a_stable_name(strategy):
    made = make_strategy(strategy)
    assert {made} == {pickle.loads(pickle.dumps(made))}
    assert " at 0x" not in repr(made)
