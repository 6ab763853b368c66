from datetime import date, timedelta

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import ndtri
from scipy.stats import rankdata

from auctive.data.copies import fingerprints
from auctive.data.features import DENSE_LEVELS, Encoding
from auctive.data.reading import as_table, read_as


def encoded(X):
    table = as_table(X, prune=False)
    return Encoding(table)(table)


@given(st.integers(0, 1000), st.sampled_from([0, 1, 8]))
def test_a_number_is_the_mean_of_its_gaussian_rank_and_its_clipped_z_score(seed, decimals):
    x = np.random.default_rng(seed).lognormal(size=400).round(decimals)
    plain = ndtri((rankdata(x) - 0.5) / len(x)) + ((x - x.mean()) / x.std()).clip(-4, 4)
    plain = (plain - plain.mean()) / plain.std()
    np.testing.assert_allclose(encoded(x[:, None]).dense[:, 0], plain, atol=0.04)


def test_units_and_huge_numbers_change_nothing():
    x = np.random.default_rng(0).normal(size=(100, 1))
    np.testing.assert_allclose(encoded(x * 1e200).dense, encoded(x).dense, atol=1e-5)


def test_a_blank_is_the_mean_with_an_indicator():
    dense = encoded(np.array([[1.0], [2.0], [3.0], [np.nan]])).dense
    np.testing.assert_allclose(dense[3], [0, 0.75], atol=1e-6)


def test_a_category_is_one_hot_and_an_unseen_one_is_none_of_them():
    table = as_table(pl.DataFrame({"colour": ["red", "blue", "red", "blue"]}))
    new = read_as(table.schema, pl.DataFrame({"colour": ["blue", "red", "green"]}))
    signs = np.sign(Encoding(table)(new).dense)
    np.testing.assert_array_equal(signs, [[1, -1], [-1, 1], [-1, -1]])


def test_a_category_with_thousands_of_values_stays_narrow_and_keeps_them_apart():
    features = encoded(pl.DataFrame({"shop": [f"s{i % 3000}" for i in range(9000)]}))
    assert features.dense.shape[1] == DENSE_LEVELS
    assert features.rare.nnz == 9000 - 3 * DENSE_LEVELS


def test_a_date_carries_its_weekday():
    days = [date(2024, 1, 1) + timedelta(days=i) for i in range(70)]
    dense = encoded(pl.DataFrame({"day": days})).dense
    weekly = np.isclose(dense[:-7], dense[7:], atol=1e-4).all(axis=0) & (dense.std(axis=0) > 0.5)
    assert weekly.sum() == 2


def test_copies_and_only_copies_share_a_fingerprint():
    rows = np.array([[1.0, np.nan], [1.0, -np.nan], [0.0, 2.0], [-0.0, 2.0], [2.0, 0.0]])
    for X in (
        rows,
        sparse.csr_array(np.nan_to_num(rows)),
        ["a b c", "a b c", "d e f", "d e f", "g"],
    ):
        a, b, c, d, e = fingerprints(as_table(X))
        assert a == b != c == d != e
