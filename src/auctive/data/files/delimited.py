"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import polars as pl
import polars.selectors as cs

from auctive.data.files import grid, limits
from auctive.errors import AuctiveError

DELIMITERS = [",", ";", "\t", "|"]
NO_DELIMITER = "\x1f"
SAMPLE = 30_000
BATCH_CELLS = 1_000_000

_FORMULA = r"'*[=+\-@\t\r]"
_NEGATIVE = r"-\p{Sc}?[0-9., ]*([eE][-+]?[0-9]+)? ?[%\p{Sc}]?"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True
    spaced: bool = False
    """Whether a space follows each delimiter."""


@dataclass(frozen=True)
class Record:
    fields: list[str]
    line: int
    end: int
    """The place in the text where the next record starts."""


def read_delimited(text: str) -> pl.DataFrame:
    dialect = _sniffed(text)
    try:
        return _read(text, dialect)
    except AuctiveError:
        # Many programs write tabs with no quoting at all. Then every line is one whole row.
        if dialect.delimiter == "\t" and len({s.count("\t") for s in text.split("\n") if s}) == 1:
            return _read(text, replace(dialect, quoted=False))
        raise


def delimited_bytes(frame: pl.DataFrame, delimiter: str) -> bytes:
    """An apostrophe goes before any text that a spreadsheet would run. Reading takes it off."""
    names = pl.DataFrame({"name": frame.columns}, schema={"name": pl.String})
    safe = frame.with_columns(_guarded(cs.string()))
    safe.columns = names.select(_guarded(pl.first())).to_series().to_list()
    safe.write_csv(buffer := io.BytesIO(), separator=delimiter)
    return buffer.getvalue()


def _guarded(text: pl.Expr) -> pl.Expr:
    return (
        pl.when(text.str.contains(f"^{_FORMULA}") & ~text.str.contains(f"^{_NEGATIVE}$"))
        .then(text.str.replace("^", "'"))
        .otherwise(text)
    )


def _sniffed(text: str) -> Dialect:
    if stated := re.match(r'"?sep=([,;\t|])', text):
        return Dialect(stated[1])
    # Left to itself, the sniffer splits lists such as a;b;c and takes the header for a title.
    even = [delimiter for delimiter in DELIMITERS if _splits_evenly(text, delimiter)]
    if len(even) == 1:
        return Dialect(even[0])
    from clevercsv import Sniffer  # Slow to import, and a tidy file has no need of it.

    sample, choices = text[:SAMPLE].replace("\0", ""), even or DELIMITERS
    whole_lines = sample[: sample.rfind("\n") + 1] if len(text) > SAMPLE else sample
    found = Sniffer().sniff(whole_lines or sample, delimiters=choices)
    return Dialect((found and found.delimiter) or max(choices, key=sample.count))


def _splits_evenly(text: str, delimiter: str) -> bool:
    """Whether the first line has several fields, and so have nearly all the next ones."""
    records = islice(_records(text, Dialect(delimiter)), grid.HEAD)
    widths = (len(record.fields) for record in records if record.fields)
    try:
        first = next(widths, 0)
        same = [width == first for width in widths] if first > 1 else [False]
    except AuctiveError:
        return False
    return sum(same) >= 0.8 * len(same)


def _read(text: str, dialect: Dialect) -> pl.DataFrame:
    head = list(islice(_records(text, replace(dialect, spaced=True)), grid.HEAD))
    if dialect.delimiter != NO_DELIMITER and _is_one_column(text, head, dialect.delimiter):
        return _read(text, replace(dialect, delimiter=NO_DELIMITER))
    start, named = grid.find_header([record.fields for record in head])
    grid.remark_on_title([record.fields for record in head[:start]])
    top, offset = head[start], head[start - 1].end if start else 0
    limits.check_shape(0, width := len(top.fields))
    spaces = text.count(dialect.delimiter + " ", offset, top.end)
    dialect = replace(dialect, spaced=spaces >= max(1, width - 1))
    rest = text[top.end if named else offset :]
    body = _regular_body(rest, dialect, width)
    if body is None:
        body = _any_body(_records(rest, dialect, top.line + named), width)
    header = [re.sub(f"^'({_FORMULA})", r"\1", name) for name in top.fields] if named else None
    if re.search(f"'{_FORMULA}", rest):
        body = body.select(pl.all().str.replace(f"^'({_FORMULA})", "$1"))
    return grid.table_from(header, body)


def _is_one_column(text: str, head: list[Record], delimiter: str) -> bool:
    """Under a lone name, commas belong to sentences or decimals unless a header follows."""
    rows = [record for record in head if any(map(str.strip, record.fields))]
    if len(rows) < 2 or len(rows[0].fields) > 1:
        return False
    wide = [record for record in rows if len(record.fields) > 1]
    if not wide:
        return True
    lines = text[: head[-1].end]
    if f'"{delimiter}' in lines or f'{delimiter}"' in lines:
        return False
    if any(len(record.fields) == 1 for record in rows[rows.index(wide[0]) : -1]):
        return 2 * len(wide) <= len(rows) or lines.count(delimiter + " ") >= len(wide)
    adjoining = wide[0].line == rows[0].line + 1
    numbers = len(wide[0].fields) == 2 and all(map(grid.is_number, wide[0].fields))
    sentences = lines.count(delimiter + " ") == lines.count(delimiter)
    recurs = any(set(wide[0].fields) & set(record.fields) - {""} for record in wide[1:])
    return len(wide) == 1 or numbers or (adjoining and (sentences or recurs))


def _records(text: str, dialect: Dialect, first_line: int = 1) -> Iterator[Record]:
    end = 0

    def lines() -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(text):
            end = line.end()
            yield line[0]

    csv.field_size_limit(max(csv.field_size_limit(), limits.MOST_CHARACTERS))
    reader = csv.reader(
        lines(),
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_MINIMAL if dialect.quoted else csv.QUOTE_NONE,
        skipinitialspace=dialect.spaced,
        strict=True,
    )
    line = first_line
    try:
        for fields in reader:
            yield Record(fields, line, end)
            line = first_line + reader.line_num
    except csv.Error as error:
        if "limit" in str(error):
            raise AuctiveError(
                f"line {line} has an unclosed quote, or a cell past the limit of "
                f"{limits.MOST_CHARACTERS:,} characters. Close the quote or shorten the cell."
            ) from error
        raise AuctiveError(
            f"line {line} has a quote that is not closed where its cell ends. Close it, and write "
            'any quote within the cell twice ("").'
        ) from error


def _regular_body(text: str, dialect: Dialect, width: int) -> pl.DataFrame | None:
    """The rows by Polars, which is fast, where they keep to every rule. Otherwise None."""
    limits.check_shape(text.count("\n") if '"' not in text else 0, width)
    if dialect.spaced or not dialect.quoted or not (text := text.rstrip("\r\n")):
        return None
    mark = dialect.delimiter
    if '"' in text or "\r" in text:
        field = f'(?:"(?:[^"]|"")*"|[^"{mark}\r\n]*)'
        if not pl.Series([text]).str.contains(rf"^{field}(?:(?:[{mark}\n]|\r\n){field})*$").item():
            return None
    names = {f"c{j}": pl.String for j in range(width)}
    try:
        body = pl.read_csv(
            (text + "\n").encode(), has_header=False, separator=mark, schema=names, null_values=""
        )
    except pl.exceptions.PolarsError:
        return None
    marks = text.count(mark)
    if '"' in text:
        marks -= sum(body.select(pl.all().str.count_matches(mark, literal=True).sum()).row(0))
    # Polars fills out a short row without a word.
    return body if marks == len(body) * (width - 1) else None


def _any_body(records: Iterator[Record], width: int) -> pl.DataFrame:
    names = {f"c{j}": pl.String for j in range(width)}
    rows, batches = (_fitted(r, width) for r in records if any(map(str.strip, r.fields))), []
    while batch := list(islice(rows, BATCH_CELLS // width + 1)):
        batches.append(
            pl.DataFrame(dict(zip(names, zip(*batch, strict=True), strict=True)), schema=names)
        )
        limits.check_shape(sum(map(len, batches)), width)
    return pl.concat([pl.DataFrame(schema=names), *batches]).select(pl.all().replace("", None))


def _fitted(record: Record, width: int) -> list[str]:
    """Blank cells may be missing from the end of a row, or follow it. More than that is a fault."""
    fields = record.fields
    if len(fields) == width:
        return fields
    if any(map(str.strip, fields[width:])) or len(fields) <= width / 2:
        raise AuctiveError(
            f"line {record.line} has {len(fields)} field{'s' * (len(fields) > 1)}, but the header "
            f"has {width}. Mend or remove the line; a cell that holds the separator or a line "
            "break needs quotes around it."
        )
    return (fields + [""] * width)[:width]
