import numpy as np
import polars as pl
import pytest
from scipy.special import expit

from auctive.data.reading import as_table
from auctive.models import explain
from auctive.models.explain import Explainer, importance


class Linear:
    """Log odds that are a weighted sum, plus 3 for the word "urgent". It counts the rows scored."""

    def __init__(self, weights):
        self.weights, self.rows = np.asarray(weights, dtype=float), 0

    def probabilities(self, table):
        self.rows += len(table)
        odds = np.nan_to_num(table.values) @ self.weights
        if table.texts is not None:
            odds = odds + 3 * table.texts["note"].str.contains("urgent").to_numpy()
        return np.column_stack([expit(-odds), expit(odds)])


def numbers(n_rows, width):
    return as_table(np.random.default_rng(0).normal(size=(n_rows, width)))


def test_a_linear_models_effects_are_its_weights_times_the_distance_from_the_median():
    table, weights = numbers(99, 3), [2, -1, 0]
    explainer = Explainer.of(Linear(weights), table, len(table))
    expected = (table.values - np.median(table.values, axis=0)) * weights
    assert explainer.effects(table, np.ones(99, dtype=int)) == pytest.approx(expected)
    assert explainer.effects(table, np.zeros(99, dtype=int)) == pytest.approx(-expected)


def test_reasons_name_categories_and_texts_and_leave_out_what_has_no_effect():
    notes = ["this is urgent", "no hurry"] * 20
    frame = pl.DataFrame(
        {"note": notes, "idle": np.arange(40) / 7, "desk": ["a", "b", "b", "a"] * 10}
    )
    table, model = as_table(frame, columns={"note": "text"}), Linear([0, 2])
    reasons = Explainer.of(model, table, 40).reasons(table, np.ones(40, dtype=int))
    assert reasons[:2].to_list() == ["note (raises); desk (lowers)", "desk (raises)"]
    assert set(importance(model, table)) == {"note", "desk"}


def test_the_few_columns_that_matter_are_found_among_thousands():
    weights = np.zeros(2000)
    weights[[1234, 7, 1999]] = 4, 1.5, 0.5
    shares = importance(model := Linear(weights), numbers(100, 2000))
    assert list(shares) == ["x1234", "x7", "x1999"]
    assert sum(shares.values()) == pytest.approx(1)
    assert model.rows < 100 * 500


def test_a_large_pool_costs_no_more_and_gets_only_the_columns_that_matter_most():
    small, large = Linear(np.arange(20) / 20), Linear(np.arange(20) / 20)
    importance(small, numbers(500, 20))
    explainer = Explainer.of(large, numbers(50_000, 20), n_rows=10**7)
    assert large.rows == small.rows
    assert len(explainer.columns) == explain.FEWEST_TRIED
    assert min(explainer.columns) >= 10
