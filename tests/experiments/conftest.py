import numpy as np
import polars as pl
import pytest

from auctive.experiments import Dataset


@pytest.fixture(scope="session")
def make_dataset():
    """Two Gaussian classes. Each row's last column is its own number, with a half added."""

    def make(rows=120, classes=2, seed=0, name="blobs"):
        rng = np.random.default_rng(seed)
        y = np.sort(np.arange(rows) % classes)
        X = np.c_[rng.normal(y[:, None], 1.5, (rows, 3)), rng.permutation(rows) + 0.5]
        return Dataset.of(name, pl.DataFrame(X, ["a", "b", "c", "serial"], orient="row"), y)

    return make


@pytest.fixture(scope="session")
def dataset(make_dataset):
    return make_dataset()
