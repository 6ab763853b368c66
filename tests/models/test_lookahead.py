"""The fast look-aheads of naive Bayes and the SVM, against refitting from nothing."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from auctive import AuctiveError, make_model, make_strategy
from auctive.data.reading import as_table
from auctive.experiments.datasets import Dataset
from auctive.models.bayes import lookahead as bayes
from auctive.models.bayes.gaussian import Statistics
from auctive.models.fit import Fit, Labelled, LookAhead
from auctive.models.repairs import Bagged, Binned
from auctive.models.svm import SVM, space
from auctive.models.svm import lookahead as svm
from auctive.models.svm.trainer import SVMFit

MODELS = {
    "naive-bayes": make_model("naive-bayes"),
    "svm": SVM(),
    "study svm": SVM(C=10, per_label=True, gamma=0.1, scaling="minmax"),
}


class Refits(LookAhead):
    """Only the grid, or the scaling, is carried over from the fit."""

    def _refit(self, row, label):
        fit, more = self.fit, self.fit.labelled.plus(row, label)
        if isinstance(fit, SVMFit):
            cold = np.zeros((len(fit.shares), len(more)))
            return SVMFit(fit.trainer, more, fit.predictor.space, fit.kernel, cold).predict(
                self.rows
            )
        pool, grid = fit.trainer.pool, fit.predictor.grid
        values, arity = pool.values[more.rows], pool.schema.arity
        statistics = Statistics.of(values, arity, more.labels, more.n_classes, grid)
        return Fit(fit.trainer, more, statistics).predict(self.rows)


def messy(seed, n_labels, n_classes):
    """Blanks, copies with other labels, skew, a column that is nearly constant, a rare level."""
    rng = np.random.default_rng(seed)
    n = n_labels + 30
    y = rng.integers(n_classes, size=n)
    y[:2] = 0, 1
    frame = pl.DataFrame(
        {
            "near": np.where(rng.random(n) < 0.2, np.nan, rng.normal(y)),
            "far": 1e6 + rng.normal(y),
            "skewed": rng.lognormal(y, 2).round(),
            "seldom": (rng.random(n) < 0.1) * rng.normal(size=n),
            "kind": rng.choice(["a", "b", "c", None], n, p=[0.5, 0.3, 0.05, 0.15]).tolist(),
        }
    )
    pool = as_table(frame[rng.integers(n, size=n)], prune=False)
    return pool, Labelled(np.arange(n_labels), y[:n_labels], np.arange(n_classes))


def assert_same_outcomes(fast, slow):
    which = np.arange(len(fast.candidates))[::-1]
    found, wanted = fast.what_if(which), slow.what_if(which)
    np.testing.assert_allclose(found.chances, wanted.chances, atol=1e-9)
    np.testing.assert_allclose(found.probabilities, wanted.probabilities, atol=1e-4)
    if found.scores is not None:
        np.testing.assert_allclose(found.scores, wanted.scores, atol=1e-5)


@pytest.mark.parametrize("name", MODELS)
@given(seed=st.integers(0, 999), n_labels=st.integers(2, 80), n_classes=st.integers(2, 4))
def test_outcomes_are_those_of_refitting(name, seed, n_labels, n_classes):
    pool, labelled = messy(seed, n_labels, n_classes)
    fit, rows = MODELS[name].trainer(pool).fit(labelled), np.arange(n_labels, len(pool))
    wanted = fit.predictor.probabilities(pool.take(rows))
    np.testing.assert_allclose(fit.predict(rows).chances, wanted, atol=1e-8)
    fast, slow = fit.look_ahead(rows[:4], rows), Refits(fit, rows[:4], rows)
    fast.what_if(np.arange(1))
    if seed % 2:
        fast.assume(0)
        slow.assume(0)
    assert_same_outcomes(fast, slow)


@pytest.mark.parametrize("name", MODELS)
def test_large_pools_go_in_blocks_to_the_same_outcomes(name, monkeypatch):
    monkeypatch.setattr(bayes, "SMALL_POOL", 100)
    monkeypatch.setattr(space, "MOST_CACHED_ROWS", 0)
    monkeypatch.setattr(space, "BLOCK_CELLS", 300)
    monkeypatch.setattr(svm, "MOST_HELD", 0)
    pool, labelled = messy(0, 30, 2)
    fit, rows = MODELS[name].trainer(pool).fit(labelled), np.arange(59, 20, -1)
    wanted = fit.predictor.probabilities(pool.take(rows))
    np.testing.assert_allclose(fit.predict(rows).chances, wanted, atol=1e-8)
    assert_same_outcomes(fit.look_ahead(rows[:4], rows), Refits(fit, rows[:4], rows))


def test_naive_bayes_refuses_more_than_it_can_hold(monkeypatch):
    monkeypatch.setattr(bayes, "MOST_HELD", 100)
    pool, labelled = messy(0, 30, 2)
    with pytest.raises(AuctiveError, match="rows=20 or fewer"):
        MODELS["naive-bayes"].trainer(pool).fit(labelled).look_ahead(np.arange(2), np.arange(60))


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize("repair", [Bagged(members=3), Binned(), Binned("svm", bins=3)])
def test_a_repair_looks_ahead_through_its_inner_model(repair, n_classes):
    pool, labelled = messy(1, 20, n_classes)
    fit, rows = repair.trainer(pool).fit(labelled), np.arange(20, 50)
    assert_same_outcomes(fit.look_ahead(rows[:4], rows), LookAhead(fit, rows[:4], rows))


@pytest.mark.parametrize("table", ["kr-vs-kp", "colic", "ionosphere"])
@pytest.mark.parametrize("name", MODELS)
def test_utilities_and_picks_on_real_tables(shared, table, name):
    data = Dataset.read(shared / "data" / "tables" / f"{table}.csv.gz")
    # A copy of a row on the margin ties with every other row there, and rounding would order them.
    _, distinct = np.unique(np.nan_to_num(data.table.values, nan=-1), axis=0, return_index=True)
    known, rows = np.split(np.random.default_rng(0).permutation(distinct)[:600], [60])
    fit = MODELS[name].trainer(data.table).fit(Labelled(known, data.labels[known], np.arange(2)))
    which = np.arange(12)
    fast, slow = fit.look_ahead(rows[which], rows), Refits(fit, rows[which], rows)
    outcomes = slow.what_if(which)
    slow.what_if = lambda some: outcomes
    for strategy in map(make_strategy, ["ers", "ers-01", "estauc", "rar"]):
        found, wanted = strategy.utilities(fast, which), strategy.utilities(slow, which)
        np.testing.assert_allclose(found, wanted, atol=0.002 * np.ptp(wanted))
        assert found.argmax() == wanted.argmax()
