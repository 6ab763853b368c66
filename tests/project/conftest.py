import numpy as np
import polars as pl
import pytest

from auctive import Project

QUICK = {"model": "naive-bayes", "strategy": "closest"}


@pytest.fixture(scope="session")
def claims():
    """Invented claims, as text. Whether one is a fraud follows from its amount, with noise."""
    rng, n = np.random.default_rng(0), 300
    amount = rng.normal(50, 10, n)
    return pl.DataFrame(
        {
            "claim": [f"{row:05d}" for row in range(n)],
            "amount": [f"{value:.2f}" for value in amount],
            "age": rng.integers(18, 80, n).astype(str),
            "region": rng.choice(["north", "south", "east"], n),
            "opened": (np.datetime64("2024-01-01") + rng.integers(0, 365, n)).astype(str),
            "fraud": np.where(amount + rng.normal(0, 6, n) > 55, "yes", "no"),
        }
    )


@pytest.fixture
def make(tmp_path, claims):
    """Makes projects, by default of the claims without their labels, and closes them after."""
    made = []

    def make(data=None, **options):
        data = claims.drop("fraud") if data is None else data
        made.append(Project.create(tmp_path / f"{len(made)}.auctive", data, **QUICK | options))
        return made[-1]

    yield make
    for project in made:
        project.close()


@pytest.fixture
def project(make):
    return make()


@pytest.fixture
def started(project, claims):
    """A project in which the first 60 rows have their labels."""
    project.tell(range(60), claims["fraud"][:60], who="first")
    return project


@pytest.fixture
def filled(project, claims):
    """A to-do table of 12 rows, with their true labels."""
    rows = project.ask(12)
    return project.todo(rows).with_columns(auctive_label=claims["fraud"][rows])
