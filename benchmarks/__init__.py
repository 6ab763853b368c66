"""Measurements against peers: `python -m benchmarks NAME`."""

import os
import platform
from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = Path(os.environ.get("AUCTIVE_SHARED", ROOT.parent / "shared"))
"""The public data and reference files, which are not part of the repository."""
STORE = ROOT / ".benchmarks"
"""Finished runs, kept so that a long benchmark can resume."""


def machine() -> str:
    return f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
