"""The time that each command takes as a whole process, as the rows grow."""

import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

from benchmarks import STORE, machine, print_header, print_row

NUMBERS, CATEGORIES, LABELS = 30, 6, 100
SIZES = (1_000, 100_000, 1_000_000)
ENVIRONMENT = {"PYTHONPYCACHEPREFIX": str(STORE / "bytecode")} | {
    name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"
}
"""Bytecode is kept, as in any installation, even where this shell has turned that off."""


def invented(n_rows: int, first: int = 0) -> tuple[pl.DataFrame, np.ndarray]:
    rng = np.random.default_rng(first)
    numbers = rng.normal(size=(n_rows, NUMBERS)).round(4)
    levels = pl.Series([f"level_{letter}" for letter in "abcdefgh"])
    frame = pl.DataFrame(numbers, [f"number_{j}" for j in range(NUMBERS)]).with_columns(
        **{f"kind_{j}": levels.gather(rng.integers(8, size=n_rows)) for j in range(CATEGORIES)},
        id=pl.int_range(first, first + n_rows),
    )
    return frame, np.where(numbers[:, :3].sum(axis=1) + rng.normal(size=n_rows) > 1, "yes", "no")


def run(folder: Path, line: str) -> tuple[float, float, float]:
    """Seconds on the clock, seconds of CPU, and the most megabytes in use."""
    start, command = time.perf_counter(), [sys.executable, "-m", "auctive", *line.split()]
    with (folder / "said.txt").open("w+") as said:
        process = subprocess.Popen(command, cwd=folder, stdout=said, stderr=said, env=ENVIRONMENT)
        _, code, usage = os.wait4(process.pid, 0)
        process.returncode = code
    if code:
        raise RuntimeError(f"auctive {line}: {(folder / 'said.txt').read_text()}")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def write_files(folder: Path, n_rows: int) -> np.ndarray:
    frame, labels = invented(n_rows)
    frame.write_csv(folder / "data.csv")
    frame.write_parquet(folder / "data.parquet")
    invented(n_rows // 10, first=n_rows)[0].write_csv(folder / "more.csv")
    return labels


def timings(folder: Path, n_rows: int) -> dict[str, tuple[float, float, float]]:
    # In another process, since a command's peak memory starts from that of the one that runs it.
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        labels = pool.submit(write_files, folder, n_rows).result()

    def fill_in() -> None:
        todo = pl.read_csv(folder / "todo.csv", infer_schema=False)
        filled = labels[todo["auctive_row"].cast(int)]
        todo.with_columns(auctive_label=filled).write_csv(folder / "todo.csv")

    found = {"init": run(folder, "init data.csv -o p.auctive --id id")}
    found[f"ask -n {LABELS}, no labels yet"] = run(folder, f"ask p.auctive -n {LABELS} -o todo.csv")
    fill_in()
    found["tell"] = run(folder, "tell p.auctive todo.csv")
    found["ask -n 20"] = run(folder, "ask p.auctive -n 20 -o todo.csv")
    fill_in()
    run(folder, "tell p.auctive todo.csv")
    return found | {
        name: run(folder, line)
        for name, line in {
            "undo": "undo p.auctive",
            "status": "status p.auctive",
            "rank": "rank p.auctive -o ranked.csv",
            "rank --explain --top 1000": "rank p.auctive --explain --top 1000 -o why.csv",
            "rank --data, Parquet": "rank p.auctive --data data.parquet -o ranked.parquet",
            "export": "export p.auctive -o labelled.csv",
            "add, a tenth more": "add p.auctive more.csv",
        }.items()
    }


def main(sizes: tuple[int, ...] = SIZES, cpu: bool = False, warm_up: bool = True) -> None:
    """Time each command on invented tables of 30 numbers, 6 categories and an id.

    Parameters
    ----------
    cpu
        Give CPU seconds, for a machine that is busy with other work.
    warm_up
        Run the commands once first, so that compiling is not counted.
    """
    columns = []
    for n_rows in (*[1000] * warm_up, *sizes):
        with TemporaryDirectory() as folder:
            columns.append(timings(Path(folder), n_rows))
    columns = columns[warm_up:]
    print(f"{'CPU s' if cpu else 'S'}econds as a whole process, and peak memory. {machine()}.\n")
    print_header("Command", *(f"{n_rows:,} rows" for n_rows in sizes))
    for name in columns[0]:
        cells = [f"{column[name][cpu]:.1f} s, {column[name][2]:,.0f} MB" for column in columns]
        print_row(f"`{name}`", *cells)
