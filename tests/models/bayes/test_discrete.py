import numpy as np
import polars as pl
import pytest

from auctive import make_model
from auctive.models.bayes import selection
from auctive.models.bayes.discrete import weighted_model
from auctive.models.counts import Counts
from auctive.models.partitions.parts import Groups, Intervals, recode, recoded_arity
from tests.models.reference import CASES, mixed, part, stored, theirs


def as_partition(column, found):
    if not column.levels:
        return Intervals(np.array(found["bounds"], dtype=float), blank=0)
    groups = {value: g for g, values in enumerate(found["groups"]) for value in values}
    by_code = [groups.get(value, found["default_group"]) for value in (*column.levels, None, "?")]
    return Groups(np.array(by_code, dtype=float))


@pytest.mark.parametrize(("dataset", "size"), CASES)
def test_predicts_as_khiops_given_its_parts_and_weights(shared, dataset, size):
    table, labels = part(dataset, size)
    found = [
        stored("cuts")[dataset][str(size)]["khiops_modl"][c.name] for c in table.schema.columns
    ]
    partitions = list(map(as_partition, table.schema.columns, found))
    arity = recoded_arity(partitions, table.schema.arity)
    counts = Counts.of(recode(partitions, table.values), arity, labels, 2)
    model = weighted_model(partitions, counts, np.array([f["snb_weight"] for f in found]))
    p = model.probabilities(part(dataset, "test")[0])[:, 1]
    np.testing.assert_allclose(p, theirs("khiops_snb", dataset, size), atol=1e-6)


# On colic at 256 rows we find better groups than Khiops, so the weights do not compare.
@pytest.mark.parametrize(("dataset", "size"), [case for case in CASES if case != ("colic", 256)])
def test_some_order_gives_khiops_weights(shared, dataset, size):
    table, labels = part(dataset, size)
    khiops = stored("cuts")[dataset][str(size)]["khiops_modl"]
    expected = [khiops[column.name]["snb_weight"] for column in table.schema.columns]
    fits = (make_model("snb-modl-modl", random_state=s).train(table, labels, 2) for s in range(20))
    assert any(np.allclose(fit.weights, expected, atol=0.02) for fit in fits)


def test_the_running_cost_is_that_of_the_model():
    values, arity, labels = mixed(0, 900, 3)
    codes, arity = values[:, arity > 0].copy(), arity[arity > 0]
    counts = Counts.of(codes, arity, labels, 3)
    cells = np.ascontiguousarray((codes + counts.starts).T, dtype=np.int32)
    evidence = counts.log_likelihoods(1 / 901)
    search = selection._Search(cells, labels, counts, evidence, np.ones(3))
    for k, step in ((0, 1.0), (2, 0.5), (0, -0.25)):
        search.attempt(k, step, np.exp(step * evidence), margin=-np.inf)
    assert search.weights == [0.75, 0, 0.5]

    odds = counts.sizes * np.exp(0.75 * evidence[cells[0]] + 0.5 * evidence[cells[2]])
    p = odds[np.arange(900), labels] / odds.sum(axis=1)
    prior = np.log(2 * 2.86511) + 0.75**0.95 + 0.5**0.95
    assert search.cost == pytest.approx(-np.log((900 * p + 0.5 / 3) / 900.5).sum() + 0.1 * prior)


@pytest.mark.parametrize("numbers", ["width", "frequency", "modl"])
def test_selection_counts_copies_once_and_noise_hardly(numbers):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=2000)
    signal = rng.normal(1.5 * y)
    X = np.c_[signal, signal, signal, rng.normal(size=2000)]
    weights = make_model(f"snb-{numbers}-basic").fit(X, y).predictor_.weights
    assert weights[:3].sum() == pytest.approx(1, abs=0.1)
    assert weights[3] < 0.5


def test_a_value_that_no_row_had_tells_nothing():
    X = pl.DataFrame({"colour": pl.Series([*"rrrrrggb"], dtype=pl.Enum([*"rgb"]))})
    model = make_model("nb-width-basic").fit(X[:7], [0] * 5 + [1] * 2)
    assert model.predict_proba(X[7:])[0, 1] == pytest.approx((2 / 7 + 1 / 32) / (1 + 1 / 16))
