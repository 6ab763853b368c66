"""Whether labels survive: writers killed at random, many at once, and a disk that fills up.

Writers are forked from this process, so that hundreds of them cost little. They touch only SQLite.
"""

import os
import random
import resource
import signal
import sqlite3
import time
import warnings
from collections.abc import Callable
from contextlib import closing
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from auctive import AuctiveError, Project
from benchmarks import print_header, print_row

ROWS, BATCH = 2000, 5


def new_project(folder: Path, name: str) -> Path:
    Project.create(folder / name, np.random.default_rng(0).normal(size=(ROWS, 3))).close()
    return folder / name


def writer(path: Path, who: str, batches: int | None, before: Callable[[], None] = lambda: None):
    """Fork a process that tells batches, and writes a line to a pipe as each is acknowledged."""
    out, into = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()
    if pid:
        os.close(into)
        return pid, os.fdopen(out)
    try:
        before()
        with Project(path) as project:
            os.write(into, b"open\n")
            for batch in count() if batches is None else range(batches):
                rows = random.Random(f"{who} {batch}").sample(range(ROWS), BATCH)
                project.tell(
                    rows, ["yes" if row % 3 else "no" for row in rows], who=f"{who} {batch}"
                )
                os.write(into, f"{who} {batch}\n".encode())
    except AuctiveError as error:
        os.write(into, f"error: {error}\n".encode())
    finally:
        os._exit(0)


def finish(pid: int, pipe) -> list[str]:
    with pipe:
        lines = pipe.read().splitlines()
    os.waitpid(pid, 0)
    return [line for line in lines if line != "open"]


def faults(path: Path, acknowledged: list[str]) -> int:
    """The batches that are missing, partly stored or on the wrong rows; and 1 for a broken file."""
    stored: dict[str, list] = {batch: [] for batch in acknowledged}
    with Project(path) as project:
        for entry in project.history():
            stored.setdefault(entry.who, []).append((entry.row, entry.label))
    with closing(sqlite3.connect(path)) as db:
        broken = db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]
    drawn = {batch: random.Random(batch).sample(range(ROWS), BATCH) for batch in stored}
    return broken + sum(
        stored[batch] != [(row, "yes" if row % 3 else "no") for row in rows]
        for batch, rows in drawn.items()
    )


def killed(folder: Path, times: int) -> tuple[int, int, int]:
    """Labels acknowledged, faults, and the kills that left a write half done."""
    rng, total, found, torn = random.Random(0), 0, 0, 0
    for turn in range(times):
        if turn % 25 == 0:
            path, acknowledged = new_project(folder, f"killed-{turn}.auctive"), []
        pid, pipe = writer(path, f"writer {turn}", None)
        pipe.readline()
        start, first = time.perf_counter(), pipe.readline().strip()
        # Anywhere in the next two writes, however fast this disk is.
        time.sleep(rng.uniform(0, 2) * (time.perf_counter() - start))
        os.kill(pid, signal.SIGKILL)
        acknowledged += (batches := [first, *finish(pid, pipe)])
        torn += Path(f"{path}-journal").exists()
        total, found = total + BATCH * len(batches), found + faults(path, acknowledged)
    return total, found, torn


def together(folder: Path, processes: int, batches: int) -> tuple[int, int]:
    """Labels acknowledged, and faults."""
    path = new_project(folder, "together.auctive")
    writers = [writer(path, f"writer {number}", batches) for number in range(processes)]
    acknowledged = [line for started in writers for line in finish(*started)]
    return BATCH * len(acknowledged), faults(path, acknowledged)


def filled(folder: Path, limit: bool) -> tuple[int, int, str]:
    """Labels acknowledged before a write failed, faults, and the error.

    With `limit`, a limit on the size of a file stands in for a small disk.
    """
    path = new_project(folder, "full.auctive")
    most = path.stat().st_size + 8192

    def restrict() -> None:
        if limit:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

    *acknowledged, error = finish(*writer(path, "writer", None, restrict))
    return BATCH * len(acknowledged), faults(path, acknowledged), error.replace(f"{folder}/", "")


def main(kills: int = 200, processes: int = 8, small_disk: Path | None = None) -> None:
    """Count the labels lost.

    Parameters
    ----------
    small_disk
        A folder on a disk of about a megabyte, to be filled. Without one, a size limit stands in.
    """
    print_header("Trial", "Labels acknowledged", "Batches lost or torn", "Remark")
    with TemporaryDirectory() as folder, TemporaryDirectory(dir=small_disk) as small:
        labels, found, torn = killed(Path(folder), kills)
        print_row(f"A writer killed {kills} times", f"{labels:,}", found, f"{torn} in mid-write")
        labels, found = together(Path(folder), processes, 100)
        print_row(f"{processes} processes at once", f"{labels:,}", found, "")
        labels, found, error = filled(Path(small), limit=small_disk is None)
        print_row("A full disk", f"{labels:,}", found, error)
