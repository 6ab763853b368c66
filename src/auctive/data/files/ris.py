"""RIS, the format of reference managers and literature databases.

rispy names the tags. Its parser is not used, because it drops the second of two like tags and a
last record that is cut short.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import polars as pl
from rispy import TAG_KEY_MAPPING

from auctive.data.files import limits
from auctive.errors import AuctiveError

NAMES = {tag: name for tag, name in TAG_KEY_MAPPING.items() if tag not in ("ER", "UK")}
TAGS = {name: tag for tag, name in NAMES.items()}
PROSE = ("AB", "N2", "TI", "T1")
"""Further lines of these carry on; any other field repeats its tag for each line."""

_TAGGED = re.compile(r"\ufeff?([A-Z][A-Z0-9])(?:  -| -(?= |$)) ?(.*)")
_OUR_NOTE = re.compile(r"(auctive_\w+): ?(.*)")
_BREAK = re.compile(r"\r\n?|\n")


def read_ris(text: str) -> pl.DataFrame:
    """A row for each record and a column for each tag. Repeats of a tag are lines of one cell."""
    rows = [{name: "\n".join(v).strip() or None for name, v in r.items()} for r in _records(text)]
    if not rows:
        raise AuctiveError("it has no RIS record, which starts with a line such as 'TY  - JOUR'.")
    names = list(dict.fromkeys(name for row in rows for name in row))
    limits.check_shape(len(rows), len(names))
    first = [name for name in ("title", "primary_title", "abstract") if name in names]
    return pl.DataFrame(rows, schema=dict.fromkeys(first + names, pl.String))


def ris_bytes(frame: pl.DataFrame) -> bytes:
    """A column that has no tag becomes a note, `name: value`."""
    tags = {name: _tag(name) for name in frame.columns}
    kinds = [name for name, tag in tags.items() if tag == "TY"][:1]
    lines = []
    for row in frame.cast(pl.String).iter_rows(named=True):
        kind = row.pop(kinds[0]) if kinds else None
        lines.append(f"TY  - {' '.join((kind or 'GEN').split())}")
        for name, value in row.items():
            if tags[name] not in (None, "TY"):
                lines += _field(str(tags[name]), value) if value else []
            elif value or name.startswith("auctive_"):
                lines += _field("N1", f"{name}: {value or ''}")
        lines += ["ER  - ", ""]
    return "".join(line + "\r\n" for line in lines).encode()


def _records(text: str) -> Iterator[dict[str, list[str]]]:
    record: dict[str, list[str]] | None = None
    start, name = 0, ""
    for number, line in enumerate(_BREAK.split(text), start=1):
        tagged = _TAGGED.match(line if record is not None else line.lstrip())
        if not tagged:
            if record is not None:
                record[name].append(line.strip())
            continue
        tag, value = str(tagged[1]), tagged[2].strip()
        if record is None:
            if tag == "ER":
                continue
            record, start = defaultdict(list), number
        if tag == "TY" and NAMES["TY"] in record:
            break
        if tag == "ER":
            if NAMES["TY"] not in record:
                raise AuctiveError(f"the record at line {start} has no 'TY  - ' line. Add one.")
            yield record
            record = None
            continue
        ours = _OUR_NOTE.fullmatch(value) if tag == "N1" else None
        name, value = (ours[1], ours[2]) if ours else (NAMES.get(tag, tag), value)
        # Blank lines between fields belong to neither.
        while record[name] and not record[name][-1]:
            record[name].pop()
        record[name].append(value)
    if record is not None:
        title = "".join(record.get("title") or record.get("primary_title") or [])[:60]
        raise AuctiveError(
            f"the record at line {start}{f' ({title!r})' if title else ''} has no end. "
            "Add the line 'ER  - ' after it, or export the file again."
        )


def _tag(name: str) -> str | None:
    if name != "ER" and re.fullmatch("[A-Z][A-Z0-9]", name):
        return name
    return TAGS.get(name.strip().lower().replace(" ", "_"))


def _field(tag: str, value: str) -> list[str]:
    first, *rest = _BREAK.split(value)
    carries_on = [not line or (tag in PROSE and not _TAGGED.match(line)) for line in rest]
    others = [line if on else f"{tag}  - {line}" for line, on in zip(rest, carries_on, strict=True)]
    return [f"{tag}  - {first}", *others]
