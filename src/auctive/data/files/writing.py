"""A frame to a file, whole or not at all."""

import codecs
import gzip
import io
import json
import os
import secrets
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from auctive.data.files.contents import suffix_of
from auctive.data.files.delimited import delimited_bytes
from auctive.data.files.jsonl import jsonl_bytes
from auctive.data.files.ris import ris_bytes
from auctive.data.files.workbooks import workbook_bytes
from auctive.data.names import find_column
from auctive.errors import AuctiveError

WRITTEN = (".csv", ".tsv", ".xlsx", ".parquet", ".jsonl", ".ris")


def write_table(frame: pl.DataFrame, path: str | Path | None) -> None:
    """Write in the format that the suffix names, or as CSV to standard output for None."""
    if path is not None:
        _replace(Path(path), table_bytes(frame, Path(path).name))
        return
    data = delimited_bytes(_flat(frame), ",")
    sys.stdout.flush()
    if hasattr(sys.stdout, "buffer"):
        sys.stdout.buffer.write(data)
    else:
        sys.stdout.write(data.decode())
    sys.stdout.flush()


def write_todo(
    frame: pl.DataFrame, path: str | Path | None, label_column: str, choices: Sequence[object]
) -> None:
    """As `write_table`, with the label column first. A workbook offers `choices` in a drop-down."""
    label = find_column(frame, label_column)
    frame = frame[[label, *(name for name in frame.columns if name != label)]]
    if path is None or Path(path).suffix.lower() != ".xlsx":
        write_table(frame, path)
    else:
        _replace(Path(path), workbook_bytes(_flat(frame), [str(choice) for choice in choices]))


def table_bytes(frame: pl.DataFrame, suffix: str) -> bytes:
    """The contents of a file with that suffix: `csv`, `.xlsx` or `.jsonl.gz`, say."""
    kind = suffix_of(Path(f"rows.{suffix}"))
    if kind not in WRITTEN:
        raise AuctiveError(
            f"Cannot tell what to write from {suffix!r}. End the name in {', '.join(WRITTEN)}."
        )
    if kind == ".parquet":
        frame.write_parquet(buffer := io.BytesIO())
        data = buffer.getvalue()
    elif kind in (".csv", ".tsv"):
        data = delimited_bytes(_flat(frame), "," if kind == ".csv" else "\t")
        # Without the mark, Excel takes UTF-8 for the local code page.
        data = data if data.isascii() else codecs.BOM_UTF8 + data
    elif kind == ".jsonl":
        data = jsonl_bytes(_flat(frame, keep_nested=True))
    else:
        data = (workbook_bytes if kind == ".xlsx" else ris_bytes)(_flat(frame))
    return gzip.compress(data, compresslevel=4, mtime=0) if suffix.lower().endswith(".gz") else data


def _flat(frame: pl.DataFrame, keep_nested: bool = False) -> pl.DataFrame:
    """The frame with text for every type that a cell cannot hold."""

    def flat(series: pl.Series) -> pl.Series:
        dtype = series.dtype
        if dtype.is_nested() and not keep_nested:
            cells = [
                c if c is None else json.dumps(c, default=str, ensure_ascii=False)
                for c in series.to_list()
            ]
            return pl.Series(series.name, cells, pl.String)
        if dtype == pl.Binary:
            return series.bin.encode("hex")
        if dtype == pl.Duration:
            return series.dt.to_string("iso")
        return (
            series.cast(pl.String)
            if dtype in (pl.Enum, pl.Categorical, pl.Null, pl.Decimal)
            else series
        )

    return pl.DataFrame([flat(series) for series in frame.get_columns()])


def _replace(path: Path, data: bytes) -> None:
    """Write beside the file and then swap, so that a failure leaves any earlier file as it was."""
    target = path.expanduser().resolve()
    draft = target.with_name(f".auctive-{secrets.token_hex(6)}.tmp")
    try:
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise AuctiveError(
            f"Cannot write {path}: {error.strerror or error}. Check that its folder exists and has "
            "room, and that no other program has the file open."
        ) from error
