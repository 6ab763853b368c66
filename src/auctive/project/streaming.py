"""Ranking a Parquet file that need not fit in memory.

Each block of rows is scored, sorted and put aside on disk as a run. The runs are then cut at the
same scores, so that the pieces between two cuts fit in memory and can be sorted together.
"""

import shutil
import sys
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import polars as pl

from auctive.data import files
from auctive.errors import AuctiveError
from auctive.phrases import needs_extra
from auctive.project.ranking import Report, Scorer, joined
from auctive.project.words import SCORE

BLOCK_BYTES = 64_000_000
MOST_ROWS_A_BLOCK = 500_000
STREAMED = (".csv", ".parquet")
"""The formats that are written piece by piece. Any other is put together in memory."""


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        reason = str(error).splitlines()[0]
        raise AuctiveError(f"{path} cannot be read as a Parquet file: {reason}.") from None


class Blocks:
    """A Parquet file, a block of rows at a time."""

    def __init__(self, path: Path) -> None:
        # Opened here so that a missing file says so, and a name is never taken for an address.
        path.open("rb").close()
        self._path, self._scan = path, pl.scan_parquet(path.resolve(), glob=False)
        with _reading(path):
            self.n_rows: int = self._scan.select(pl.len()).collect().item()
            head = self._scan.head(1000).collect()
        if not self.n_rows:
            raise AuctiveError(f"{path} has no rows.")
        each = head.estimated_size() / len(head) + 8 * head.width
        self.step = int(np.clip(BLOCK_BYTES / each, 1, MOST_ROWS_A_BLOCK))

    def __iter__(self) -> Iterator[pl.DataFrame]:
        for start in range(0, self.n_rows, self.step):
            with _reading(self._path):
                block = self._scan.slice(start, self.step).collect()
            yield block


def rank_file(
    scorer: Scorer,
    source: Blocks,
    output: Path | None,
    top: int | None,
    scheduler: Any,
    report: Report | None,
) -> None:
    # Beside the output, since the system's own temporary folder may be held in memory.
    with TemporaryDirectory(prefix=".auctive-", dir=output and output.parent) as name:
        folder, runs = Path(name), list[Path]()
        for run in _scored(scorer, source, top, scheduler):
            runs.append(folder / f"run-{len(runs)}.parquet")
            run.write_parquet(runs[-1], compression="lz4", row_group_size=source.step // 64 + 1)
            np.save(runs[-1].with_suffix(".npy"), -run[SCORE].to_numpy())
            if report:
                report(min(len(runs) * source.step, source.n_rows), source.n_rows)
        _write(_first(merged(runs, source.step), top or source.n_rows), output, folder)


def _scored(
    scorer: Scorer, source: Blocks, top: int | None, scheduler: Any
) -> Iterator[pl.DataFrame]:
    if scheduler is None:
        yield from (joined(block, *scorer.best_of(block, top)) for block in source)
        return
    with _client(scheduler) as client:
        # Blocks are sent, so workers need not see the file; only a few are under way at a time.
        shared, waiting = client.scatter(scorer, hash=False), deque[tuple[pl.DataFrame, Any]]()
        for block in source:
            sent = client.scatter([block], hash=False)[0]
            waiting.append((block, client.submit(Scorer.best_of, shared, sent, top, pure=False)))
            if len(waiting) > sum(client.nthreads().values()):
                block, future = waiting.popleft()
                yield joined(block, *future.result())
        yield from (joined(block, *future.result()) for block, future in waiting)


@contextmanager
def _client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise AuctiveError(needs_extra("A scheduler", "dask")) from None
    try:
        client = Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise AuctiveError(f"There is no Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            raise AuctiveError(f"The Dask scheduler at {address} has no workers. Start some.")
        yield client


def merged(runs: list[Path], step: int) -> Iterator[pl.DataFrame]:
    """Sorted runs as one, in pieces of at most about twice `step` rows. Earlier runs win ties."""
    gap = max(1, step // len(runs))
    keys = (np.load(run.with_suffix(".npy"), mmap_mode="r") for run in runs)
    marks = np.concatenate([_marks(key, run, gap) for run, key in enumerate(keys)])
    cuts = marks[np.lexsort(marks.T[::-1])][len(runs) :: len(runs)]
    ends = []
    for run, path in enumerate(runs):
        key = np.load(path.with_suffix(".npy"))
        ties = [key.searchsorted(cuts[:, 0], side) for side in ("right", "left")]
        places = np.select([run < cuts[:, 1], run > cuts[:, 1]], ties, cuts[:, 2].astype(int))
        ends.append([0, *places.tolist(), len(key)])
    for starts, stops in pairwise(zip(*ends, strict=True)):
        pieces = [
            pl.scan_parquet(path, glob=False).slice(start, stop - start).collect()
            for path, start, stop in zip(runs, starts, stops, strict=True)
            if stop > start
        ]
        yield pl.concat(pieces).sort(SCORE, descending=True, maintain_order=True)


def _marks(key: Any, run: int, gap: int) -> Any:
    """Every `gap`th row of a run, as its key, run and place: an order in which none tie."""
    places = np.arange(0, len(key), gap)
    return np.column_stack([key[places], np.full(len(places), run), places])


def _first(pieces: Iterable[pl.DataFrame], n_rows: int) -> Iterator[pl.DataFrame]:
    for piece in pieces:
        yield piece.head(n_rows)
        if (n_rows := n_rows - len(piece)) <= 0:
            return


def _write(pieces: Iterator[pl.DataFrame], output: Path | None, folder: Path) -> None:
    if output is None:
        sys.stdout.flush()
        _write_csv(pieces, sys.stdout.buffer, marked=False)
        return
    suffix, draft = output.suffix.lower(), folder / "draft"
    if suffix not in STREAMED:
        files.write_table(pl.concat(pieces), output)
        return
    if suffix == ".csv":
        with draft.open("wb") as file:
            _write_csv(pieces, file, marked=True)
    else:
        parts = list[Path]()
        for piece in pieces:
            parts.append(folder / f"part-{len(parts)}.parquet")
            piece.write_parquet(parts[-1], compression="lz4")
        pl.scan_parquet(parts, glob=False).sink_parquet(draft)
    shutil.move(draft, output)


def _write_csv(pieces: Iterator[pl.DataFrame], file: Any, marked: bool) -> None:
    """Only the first piece keeps its header, and any byte-order mark if `marked`."""
    for number, piece in enumerate(pieces):
        data = files.table_bytes(piece, ".csv")
        if number or not marked:
            data = data.removeprefix(BOM_UTF8)
        if number:
            data = data.removeprefix(
                files.table_bytes(piece.clear(), ".csv").removeprefix(BOM_UTF8)
            )
        file.write(data)
