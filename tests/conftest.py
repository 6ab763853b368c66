import os

import pytest
from hypothesis import settings

from benchmarks import SHARED

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def absent():
    """Call with the reason that a test cannot run: it skips, but fails in CI."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session")
def shared(absent):
    if not (SHARED / "data").is_dir():
        absent(f"the public data sets are not in {SHARED}")
    return SHARED
