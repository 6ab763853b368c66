import math
from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import gammaln, stirling2

from auctive.models.partitions import MODLDiscretiser, MODLGrouper, search
from auctive.models.partitions.cuts import runs
from auctive.models.partitions.modl import MODL, _log_bell
from tests.models.reference import DATASETS, SIZES, part, stored

LOGS = gammaln(np.arange(5000) + 1)


def parts_cost(counts):
    cost = 0
    for row in np.asarray(counts).tolist():
        ways = math.factorial(sum(row)) // math.prod(map(math.factorial, row))
        cost += math.log(math.comb(sum(row) + len(row) - 1, len(row) - 1) * ways)
    return cost


@pytest.mark.parametrize("dataset", DATASETS)
@pytest.mark.parametrize("size", [*SIZES, "all"])
def test_cost_is_khiops_or_lower(shared, dataset, size):
    table, labels = part(dataset, size)
    modl = MODL(labels, 2, table.shape[1])
    for column, values in zip(table.schema.columns, table.values.T, strict=True):
        khiops = stored("cuts")[dataset][str(size)]["khiops_modl"][column.name]
        found = modl.groups(values, len(column.levels)) if column.levels else modl.intervals(values)
        counts = np.zeros((len(found), 2), dtype=int)
        np.add.at(counts, (found.parts(values).astype(int), labels), 1)
        cost, target = math.log(2) + found.cost + parts_cost(counts), sum(khiops["cost"].values())
        assert cost <= target * (1 + 1e-5), column.name
        # Khiops skips granularities, which costs it something on categories alone.
        if not column.levels:
            assert cost == pytest.approx(target, rel=1e-5)
            assert counts.tolist() == khiops["counts"]
        elif cost == pytest.approx(target, rel=1e-5):
            assert sorted(counts.tolist()) == sorted(khiops["counts"])
            assert (
                counts[int(found.by_code[-1])].tolist() == khiops["counts"][khiops["default_group"]]
            )


@pytest.mark.parametrize("seed", range(6))
def test_few_cells_are_cut_as_by_trying_every_way(seed):
    counts = np.random.default_rng(seed).integers(12, size=(8, 2 + seed % 2))
    below, shapes = np.vstack([0 * counts[0], counts.cumsum(axis=0)]), 0.5 * np.arange(8)
    ways = [[0, *cuts, 8] for n in range(1, 8) for cuts in combinations(range(1, 8), n)]
    least = min(shapes[len(way) - 2] + parts_cost(np.diff(below[way], axis=0)) for way in ways)
    edges, cost = search.best_edges(below, shapes, LOGS, np.inf)
    assert cost == pytest.approx(least)
    assert shapes[len(edges) - 2] + parts_cost(np.diff(below[edges], axis=0)) == pytest.approx(
        least
    )


def test_many_cells_are_cut_nearly_as_well_as_exactly(monkeypatch):
    gaps = []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        x = rng.random(500)
        below = runs(x, 1 * (rng.random(500) < 0.5 + 0.45 * np.sin((3 + 3 * seed) * x)), 2)[1]
        shapes = math.log(500) * np.arange(500) - LOGS[:500]
        quick = search.best_edges(below, shapes, LOGS, math.log(500) + 1)[1]
        with monkeypatch.context() as patch:
            patch.setattr(search, "MOST_EXACT", 500)
            gaps.append(quick / search.best_edges(below, shapes, LOGS, np.inf)[1] - 1)
    assert -1e-12 < min(gaps) <= max(gaps) < 0.005


@pytest.mark.parametrize("seed", range(4))
def test_groups_are_as_by_trying_every_way(seed):
    rng = np.random.default_rng(seed)
    counts = rng.multinomial(30, rng.dirichlet(np.ones(2 + seed % 2), 5))
    shapes = _log_bell(5)
    ways = [np.array(way) for way in product([0], *(range(n) for n in range(2, 6))) if any(way)]
    totals = [[counts[way == g].sum(axis=0) for g in set(way)] for way in ways]
    least = min(shapes[len(total) - 1] + parts_cost(total) for total in totals)
    assert search.best_groups(counts, shapes, LOGS)[1] == pytest.approx(least)


@pytest.mark.parametrize("n_values", [2, 7, 90])
def test_bell_numbers(n_values):
    ways = np.cumsum([stirling2(n_values, k, exact=True) for k in range(1, n_values + 1)])
    np.testing.assert_allclose(_log_bell(n_values), list(map(math.log, ways[:64])), atol=1e-10)


def test_finds_many_intervals_a_narrow_one_and_telling_blanks():
    x = np.arange(6000.0)
    fit = MODLDiscretiser().fit
    assert len(fit(x[:, None], x // 40 % 2).partitions_[0]) == 150
    assert fit(x[:, None], abs(x - 2010) < 9).partitions_[0].cuts.tolist() == [2001.5, 2018.5]
    blanked = np.where(x % 3, x, np.nan)[:, None]
    assert fit(blanked, x % 3 > 0).transform([[np.nan], [-1e9]]).tolist() == [[0], [1]]
    assert len(fit(x[:, None], np.random.default_rng(1).integers(2, size=6000)).partitions_[0]) == 1


@pytest.mark.parametrize("n_classes", [2, 3])
def test_groups_hundreds_of_values(n_classes):
    rng = np.random.default_rng(0)
    codes = rng.integers(210, size=9000)
    y = np.where(rng.random(9000) < 0.9, codes, rng.integers(6, size=9000)) % n_classes
    groups = MODLGrouper().fit_transform([[f"v{code}"] for code in codes], y).ravel()
    assert len(set(groups)) == len(set(zip(groups, codes % n_classes, strict=True))) == n_classes
