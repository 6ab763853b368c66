"""A file to a frame, by whichever reader its format needs."""

import io
import re
from pathlib import Path

import polars as pl

from auctive.data.files import limits
from auctive.data.files.contents import decoded, suffix_of, unpacked
from auctive.data.files.delimited import read_delimited
from auctive.data.files.jsonl import read_jsonl
from auctive.data.files.research import read_arff, read_challenge
from auctive.data.files.ris import read_ris
from auctive.data.files.sheets import read_workbook
from auctive.errors import AuctiveError

WORKBOOK, PARQUET, JSONL, RIS, ARFF = "a workbook", "Parquet", "JSON Lines", "RIS", "ARFF"
DELIMITED, CHALLENGE = "CSV", "a table of numbers"
FORMATS = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), DELIMITED),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), WORKBOOK),
    **dict.fromkeys((".parquet", ".pq"), PARQUET),
    **dict.fromkeys((".jsonl", ".ndjson"), JSONL),
    ".ris": RIS,
    ".arff": ARFF,
    ".data": CHALLENGE,
}
SIGNATURES = {
    WORKBOOK: rb"PK\x03\x04.*(xl/|\[Content_Types|_rels/|docProps/|opendocument)|\xd0\xcf\x11\xe0",
    PARQUET: rb"PAR1\x15",
    "a zip archive": rb"PK\x03\x04",
    "a PDF": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "an SQLite database, such as a project": rb"SQLite format 3\x00",
    "compressed with something other than gzip": rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf",
    "a web page or XML": rb"(?i)\s*<(!doctype|html|\?xml|table)",
    JSONL: rb'\s*\{\s*"[^"\n]*"\s*:',
    "a JSON list": rb"\s*\[\s*\{",
    RIS: rb"([^\n,;\t]*\n){0,10}TY  - ",
    ARFF: rb"(?i)(\s*%[^\n]*\n)*\s*@relation\s",
}
"""How each kind of file starts."""


def read_table(path: str | Path, *, sheet: str | None = None) -> pl.DataFrame:
    """A file's rows. Cells of text formats and workbooks are text, as they were written.

    `sheet` names a workbook's sheet. docs/files.md lists the formats.
    """
    path = Path(path).expanduser()
    try:
        frame = _read(path, sheet)
        limits.check_frame(frame)
    except FileNotFoundError as error:
        raise AuctiveError(f"There is no file {path}. Check its name and folder.") from error
    except OSError as error:
        raise AuctiveError(f"Cannot read {path}: {error.strerror or error}.") from error
    except AuctiveError as error:
        raise AuctiveError(f"Cannot read {path}: {error}") from error
    return frame


def _read(path: Path, sheet: str | None) -> pl.DataFrame:
    data = unpacked(path)
    if not data or data.isspace():
        raise AuctiveError("it is empty. Export it again.")
    kind = _format(data, suffix_of(path))
    if kind == WORKBOOK:
        return read_workbook(data, sheet)
    if sheet is not None:
        raise AuctiveError(f"it is {kind}, which has no sheets. Leave out the sheet's name.")
    if kind == PARQUET:
        return _read_parquet(data)
    text = decoded(data)
    del data
    if text.count("\0", 0, 4096) > min(len(text), 4096) / 5:
        raise AuctiveError(
            "it is not text, or is UTF-16 with no byte-order mark. Save it as UTF-8."
        )
    # The UCI repository gives the same suffix to files with commas.
    if kind == CHALLENGE and "," not in text[:1000]:
        stem = path.name[: path.name.lower().rindex(".data")]
        beside = [path.with_name(stem + end) for end in (".label", ".label.gz")]
        return read_challenge(
            text, next((decoded(unpacked(p)) for p in beside if p.exists()), None)
        )
    return {JSONL: read_jsonl, RIS: read_ris, ARFF: read_arff}.get(kind, read_delimited)(text)


def _format(data: bytes, suffix: str) -> str:
    """The format by the suffix, which the contents must not gainsay; or else by the contents."""
    start, named = data[:4096].removeprefix(b"\xef\xbb\xbf"), FORMATS.get(suffix)
    seen = next((k for k, sign in SIGNATURES.items() if re.match(sign, start, re.DOTALL)), None)
    if seen is None and named in (WORKBOOK, PARQUET):
        raise AuctiveError(
            f"it is not {named}, though its name ends in {suffix}. If it is text, name it .csv."
        )
    if seen is None or seen == named or (seen, named) == ("a zip archive", WORKBOOK):
        return named or DELIMITED
    proper = [ending for ending, kind in FORMATS.items() if kind == seen]
    if not proper:
        raise AuctiveError(f"it is {seen}. Give CSV, a workbook, Parquet, JSON Lines, RIS or ARFF.")
    if named:
        raise AuctiveError(f"it is {seen}, though its name ends in {suffix}. Name it {proper[0]}.")
    return seen


def _read_parquet(data: bytes) -> pl.DataFrame:
    try:
        rows = pl.scan_parquet(io.BytesIO(data))
        limits.check_shape(
            count := rows.select(pl.len()).collect().item(), len(rows.collect_schema())
        )
        some = rows.head(100).collect()
        limits.check_bytes(int(some.estimated_size() * count / max(1, len(some))))
        return rows.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise AuctiveError("its Parquet data is cut short or damaged. Copy it again.") from error
