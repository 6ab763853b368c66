import numpy as np
import polars as pl

from auctive.experiments.datasets import Dataset
from auctive.models.partitions import EqualFrequencyDiscretiser
from benchmarks.cuts import cut


def test_numbers_become_intervals_and_all_else_stays():
    X = {"size": [1.5, 2.5, None, 8.5, 9.5, 0.5, 7.5], "colour": list("rgrgrgr")}
    dataset = Dataset.of("made", pl.DataFrame(X), [0, 0, 0, 1, 1, 0, 1])
    table = cut(lambda: dataset, EqualFrequencyDiscretiser(2)).table
    assert table.schema.arity.tolist() == [2, 2]
    np.testing.assert_array_equal(table.values[:, 0], [0, 0, np.nan, 1, 1, 0, 1])
    np.testing.assert_array_equal(table.values[:, 1], dataset.table.values[:, 1])
