from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from skactiveml.classifier import ParzenWindowClassifier
from skactiveml.pool import CoreSet, SubSamplingWrapper, UncertaintySampling
from sklearn.datasets import load_iris, make_classification
from sklearn.linear_model import LogisticRegression

from auctive import ActiveLearner, AuctiveError, compare
from auctive.interop import AuctiveSampling, FromSkactiveml

X, Y = make_classification(80, 5, random_state=0)
PARTLY = np.where(np.arange(80) < 12, Y, np.nan)


def started(strategy, model="auto", rows=X):
    learner = ActiveLearner(rows, model, strategy, random_state=0)
    learner.tell(range(12), Y[:12])
    return learner


def test_ours_picks_what_the_learner_would():
    sampling = AuctiveSampling("closest", LogisticRegression())
    expected = started("closest", LogisticRegression()).ask(4)
    assert sampling.query(X, PARTLY, batch_size=4).tolist() == expected.tolist()


@pytest.mark.parametrize("candidates", [None, np.arange(30, 40), X[30:40] + 0.1])
def test_ours_keeps_to_the_candidates_and_reports_utilities(candidates):
    picks, utilities = AuctiveSampling(random_state=0).query(X, PARTLY, candidates, 3, True)
    own_rows = np.ndim(candidates) == 2
    offered = range(10) if own_rows else range(12, 80) if candidates is None else candidates
    assert utilities.shape == (3, 10 if own_rows else 80)
    assert np.nanargmax(utilities, axis=1).tolist() == picks.tolist()
    for turn in range(3):
        assert set(np.flatnonzero(~np.isnan(utilities[turn]))) == set(offered) - set(picks[:turn])


def test_ours_runs_from_no_labels_to_three_named_classes():
    rows, codes = load_iris(return_X_y=True)
    truth, y = np.array(["a", "b", "c"])[codes], np.full(150, "?")
    sampling = AuctiveSampling(missing_label="?", random_state=0)
    for _ in range(4):
        picks = sampling.query(rows, y, batch_size=4)
        y[picks] = truth[picks]
    assert (y != "?").sum() == 16
    assert set(y) == {"a", "b", "c", "?"}
    sampling.set_params(strategy="relevance", positive="a")
    assert set(truth[sampling.query(rows, y, batch_size=5)]) == {"a"}


def test_ours_works_inside_their_wrappers():
    wrapped = SubSamplingWrapper(AuctiveSampling(random_state=0), max_candidates=20, random_state=0)
    assert np.isnan(PARTLY[wrapped.query(X, PARTLY, batch_size=3)]).tolist() == [True] * 3


@pytest.mark.parametrize("rows", [X, [f"w{a:.0f} v{b:.1f} u{c:.1f}" for a, b, c in X[:, :3] + 9]])
def test_their_margin_sampling_on_our_model_is_closest(rows):
    theirs = FromSkactiveml("UncertaintySampling", method="margin_sampling")
    assert (
        started(theirs, rows=rows).ask(3).tolist() == started("closest", rows=rows).ask(3).tolist()
    )


@pytest.mark.parametrize(
    "strategy",
    [
        FromSkactiveml(CoreSet()),
        FromSkactiveml("Badge"),
        FromSkactiveml("Clue", cluster_algo_dict={"random_state": 0}),
        FromSkactiveml("ProbabilisticAL", clf=ParzenWindowClassifier(classes=[0, 1])),
        FromSkactiveml(SubSamplingWrapper(UncertaintySampling(), max_candidates=10)),
    ],
    ids=repr,
)
def test_theirs_pick_unlabelled_rows_repeatably(strategy):
    picks = started(strategy).ask(3).tolist()
    assert len(set(picks) - set(range(12))) == 3
    assert started(strategy).ask(3).tolist() == picks


def test_their_error_reduction_refits_our_model_as_our_own_does():
    theirs = FromSkactiveml("MonteCarloEER", method="log_loss")
    picks = [started(s, LogisticRegression(), X[:24]).ask(1)[0] for s in (theirs, "ers")]
    assert picks[0] == picks[1]


def test_theirs_work_in_compare():
    strategies = {"theirs": FromSkactiveml("UncertaintySampling"), "ours": "closest"}
    comparison = compare((X, Y), LogisticRegression(), strategies, budget=14, repeats=2, jobs=1)
    assert "theirs" in str(comparison)


@pytest.mark.parametrize(
    ("strategy", "options", "message"),
    [
        ("Coreset", {}, "Did you mean 'CoreSet'"),
        ("QueryByCommittee", {}, "needs ensemble="),
        ("UncertaintySampling", {"methd": 1}, "Did you mean 'method'"),
        (LogisticRegression(), {}, "pool strategies"),
    ],
)
def test_mistakes_are_named(strategy, options, message):
    with pytest.raises(AuctiveError, match=message):
        FromSkactiveml(strategy, **options)


def test_the_example_notebook_runs(tmp_path):
    notebook = nbformat.read(Path(__file__).parents[2] / "examples" / "tour.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert "CoreSet" in str(notebook.cells[-1].outputs)
