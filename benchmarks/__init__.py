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


def print_header(*names: str, text_columns: int = 1) -> None:
    """Begin a Markdown table. Columns after the first `text_columns` hold numbers."""
    print_row(*names)
    print("|" + "---|" * text_columns + "--:|" * (len(names) - text_columns))


def print_row(*cells: object) -> None:
    """At once, since the next row may take minutes."""
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
