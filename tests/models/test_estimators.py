"""The contract that every classifier and transformer keeps."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from auctive import ActiveLearner, AuctiveError, make_model
from auctive.data.reading import as_table, read_as
from auctive.data.table import UNSEEN
from auctive.models import attributes, partitions
from auctive.models.names import FEW_LABELS_STUDY, MODELS

# The last name of each class, and the Khiops variant that shares no step with that one.
CHECKED = [*{path: name for name, (path, _) in MODELS.items()}.values(), "nb-width-basic"]
TRANSFORMERS = [getattr(partitions, name) for name in partitions.__all__]
classic = pytest.mark.parametrize("name", FEW_LABELS_STUDY)


def people(n_rows=150, n_classes=2):
    rng = np.random.default_rng(0)
    y = rng.permutation(n_rows) % n_classes
    homes = np.array(["lives in own house", "rents from the council", "stays with the family"])
    X = pd.DataFrame(
        {
            "income": np.where(rng.random(n_rows) < 0.1, np.nan, rng.normal(3 * y)),
            "home": homes[np.where(rng.random(n_rows) < 0.8, y, rng.integers(3, size=n_rows))],
            "member": pd.Categorical(rng.choice(["gold", "plain", None], n_rows)),
            "joined": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(rng.integers(99, size=n_rows), "D"),
            "empty": np.nan,
        }
    )
    return X, y


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.filterwarnings("ignore:invalid value encountered in cast:RuntimeWarning:sklearn")
@pytest.mark.parametrize("estimator", CHECKED + TRANSFORMERS)
def test_scikit_learn_checks(estimator):
    made = make_model(estimator) if isinstance(estimator, str) else estimator()
    results = check_estimator(made, on_fail=None)
    assert not {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}


@classic
@pytest.mark.parametrize("n_classes", [2, 3])
def test_learns_from_a_frame_as_it_comes(name, n_classes):
    X, codes = people(300, n_classes)
    y = np.array(["low", "mid", "high"])[codes]
    model = make_model(name).fit(X[:200], y[:200])
    assert model.score(X[200:], y[200:]) > 0.8
    blank = model.predict_proba(X[:5].assign(home=None, member=None))
    np.testing.assert_allclose(blank.sum(axis=1), 1)
    if "nb-" not in name:
        unknown = model.predict_proba(X[:5].assign(home="boat", member="new"))
        np.testing.assert_array_equal(unknown, blank)


@classic
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("y", [[0], [0, 1], [1, 1], [0, 1, 2], [0] * 9, [0, 1] * 3])
def test_fits_the_least_data(name, y):
    X = people()[0]
    p = make_model(name).fit(X[: len(y)], y).predict_proba(X[:20])
    assert p.shape == (20, len(set(y)))
    assert (p >= 0).all()
    np.testing.assert_allclose(p.sum(axis=1), 1)


@classic
@pytest.mark.filterwarnings("error")
def test_in_the_loop_with_a_class_not_yet_seen(name):
    X, y = people()
    learner = ActiveLearner(X, model=name, strategy="closest", classes=[0, 7, 1], random_state=0)
    learner.tell(np.arange(60), y[:60])
    rows = learner.ask(5)
    learner.tell(rows, y[rows])
    assert (np.array([0, 7, 1])[learner.scores().argmax(axis=1)] == y).mean() > 0.8
    np.testing.assert_allclose(learner.model_.predict_proba(X)[:, [0, 2, 1]], learner.scores())


@pytest.mark.parametrize("name", [name for name in CHECKED if name in FEW_LABELS_STUDY])
def test_in_a_search_after_each_transformer(name):
    steps = make_pipeline(TRANSFORMERS[0](), make_model(name))
    grid = {steps.steps[0][0]: [transformer() for transformer in TRANSFORMERS]}
    search = GridSearchCV(steps, grid, scoring="roc_auc", cv=2, error_score="raise").fit(*people())
    assert search.cv_results_["mean_test_score"].min() > 0.75


@classic
def test_trains_on_rows_with_levels_that_the_schema_lacks(name):
    X, y = people()
    table = read_as(as_table(X[:2], columns={"home": "category"}, prune=False).schema, X)
    assert (table.values == UNSEEN).any()
    p = make_model(name).train(table, y, 2).probabilities(table)
    assert (p.argmax(axis=1) == y).mean() > 0.8


def test_a_pipeline_in_the_loop():
    X, y = people()
    model = make_pipeline(partitions.MODLDiscretiser(), make_model("c45"))
    learner = ActiveLearner(X, model=model, strategy="closest", random_state=0)
    learner.tell(np.arange(60), y[:60])
    assert ((learner.scores() > 0.5) == y).mean() > 0.8


@classic
def test_the_unit_of_a_number_does_not_matter(name):
    X, y = people()
    X = X[["income"]].to_numpy()
    expected = make_model(name).fit(X, y).predict_proba(X)
    for scale in (2.0**-40, 2.0**60):
        found = make_model(name).fit(X * scale, y).predict_proba(X * scale)
        np.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_sparse_matrix_is_read_as_dense_up_to_a_limit(monkeypatch):
    X, y = sparse.random_array((40, 6), density=0.5, rng=0, format="csr"), np.arange(40) % 2
    expected = make_model("vfi").fit(X.toarray(), y).predict_proba(X.toarray())
    np.testing.assert_array_equal(make_model("vfi").fit(X, y).predict_proba(X), expected)
    monkeypatch.setattr(attributes, "MOST_SPARSE_CELLS", 239)
    with pytest.raises(AuctiveError, match="40 by 6 is over its limit"):
        make_model("vfi").fit(X, y)


@pytest.mark.parametrize("estimator", [make_model("c45"), partitions.MDLDiscretiser()])
def test_free_text_is_refused(estimator):
    notes = [f"the customer rang about order number {i} and was put through" for i in range(60)]
    with pytest.raises(AuctiveError, match="'notes' holds free text"):
        estimator.fit(pl.DataFrame({"n": range(60), "notes": notes}), np.arange(60) % 2)


@pytest.mark.parametrize(
    ("name", "options", "y", "message"),
    [
        ("forest-10", {"n_trees": 0}, [0, 1], "n_trees is a whole number, 1 or more"),
        ("c45", {"confidence": 25}, [0, 1], "confidence is a number"),
        ("nb-modl-modl", {"numbers": "with"}, [0, 1], "Did you mean 'width'"),
        ("c45", {}, [0, 1, 0], "2 rows but y has 3"),
        ("c45", {}, ["yes", None], "blank in row 1"),
    ],
)
def test_bad_input_is_named(name, options, y, message):
    with pytest.raises(AuctiveError, match=message):
        make_model(name, **options).fit([[0.0], [1.0]], y)


@pytest.mark.parametrize(
    ("name", "message"), [("svm", "Did you mean 'gamma'"), ("naive-bayes", "has no options")]
)
def test_an_unknown_option_is_named(name, message):
    with pytest.raises(AuctiveError, match=message):
        make_model(name, gama=1)
