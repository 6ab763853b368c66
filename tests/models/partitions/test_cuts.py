import numpy as np
import pandas as pd
import pytest

from auctive.models.partitions import (
    EqualFrequencyDiscretiser,
    EqualWidthDiscretiser,
    MDLDiscretiser,
    MODLDiscretiser,
    MODLGrouper,
)
from tests.models.reference import DATASETS, SIZES, part, stored


@pytest.mark.parametrize("dataset", DATASETS[:3])
def test_mdl_cuts_are_wekas(shared, dataset):
    for size in (*SIZES, "all"):
        table, labels = part(dataset, size)
        fitted = zip(
            table.schema.columns, MDLDiscretiser().fit(table, labels).partitions_, strict=True
        )
        cuts = {column.name: found.cuts.tolist() for column, found in fitted if found is not None}
        assert cuts == stored("cuts")[dataset][str(size)]["weka_mdl"]


def test_equal_width():
    fitted = EqualWidthDiscretiser(n_bins=4).fit([[0.0], [1.0], [np.nan], [8.0]])
    found = fitted.transform([[-5.0], [2.0], [2.1], [np.nan], [99.0]])
    np.testing.assert_array_equal(found.ravel(), [0, 0, 1, np.nan, 3])


def test_equal_frequency_keeps_equal_values_together():
    X = np.c_[np.arange(12.0) ** 3, [0] * 8 + [1, 2, 3, 4], np.full(12, np.nan)]
    found = EqualFrequencyDiscretiser(n_bins=4).fit_transform(X)
    assert found[:, 0].tolist() == np.repeat(range(4), 3).tolist()
    assert found[:, 1].tolist() == [0] * 8 + [1, 2, 2, 2]
    assert np.isnan(found[:, 2]).all()


@pytest.mark.parametrize("discretiser", [MDLDiscretiser, MODLDiscretiser])
def test_neighbouring_floats_are_told_apart(discretiser):
    low = np.nextafter(1, 2)
    y = np.arange(40) % 2
    X = np.where(y, np.nextafter(low, 2), low)[:, None]
    assert discretiser().fit_transform(X, y).ravel().tolist() == y.tolist()


def test_each_transformer_leaves_the_other_kind_of_column():
    X = pd.DataFrame({"size": np.arange(80) / 2, "town": np.repeat([*"acbd"], 20)})
    y = np.arange(80) >= 40
    cut = MODLDiscretiser().set_output(transform="pandas").fit_transform(X, y)
    grouped = MODLGrouper().set_output(transform="pandas").fit_transform(X, y)
    assert cut["size"].tolist() == y.tolist()
    assert cut["town"].tolist() == np.repeat([0, 2, 1, 3], 20).tolist()
    assert grouped["size"].equals(X["size"])
    assert grouped["town"].tolist() in (y.tolist(), (~y).tolist())
