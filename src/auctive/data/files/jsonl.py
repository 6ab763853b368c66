"""JSON Lines: an object a line."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import polars as pl

from auctive.data.files import limits
from auctive.data.files.digits import is_doubtful, is_plain_numbers, undoubted
from auctive.errors import AuctiveError


class Digits(str):
    """A JSON number, as it was written."""


def read_jsonl(text: str) -> pl.DataFrame:
    """Cells as text. A nested object gives columns such as `user.name`, and a list stays JSON."""
    decoder = json.JSONDecoder(parse_float=Digits, parse_int=Digits, parse_constant=Digits)
    columns: dict[str, list[str | None]] = defaultdict(list)
    rows, quoted = 0, set()
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            record = decoder.decode(line)
            if not isinstance(record, dict):
                raise ValueError
            fields = dict(_fields(record, ""))
        except (ValueError, RecursionError) as error:
            raise AuctiveError(
                f"line {number} is not one whole JSON object. Write one object to a line."
            ) from error
        for name, value in fields.items():
            column = columns[name]
            column += [None] * (rows - len(column))
            column.append(value if isinstance(value, str) or value is None else _json(value))
            if value is not None and type(value) is not Digits:
                quoted.add(name)
        rows += 1
        limits.check_shape(rows, len(columns))
    try:
        frame = pl.DataFrame(
            pl.Series(name, cells + [None] * (rows - len(cells)), pl.String)
            for name, cells in columns.items()
        )
    except UnicodeError as error:
        raise AuctiveError("a text has half of a \\u escape pair. Mend that cell.") from error
    return undoubted(frame, lambda series: series.name not in quoted)


def jsonl_bytes(frame: pl.DataFrame) -> bytes:
    """A column of plain numbers is written as numbers, digit for digit."""
    members = []
    for j, series in enumerate(frame.get_columns()):
        if is_plain_numbers(series) and not is_doubtful(series):
            value = pl.nth(j).fill_null("null")
        else:
            value = pl.struct(v=pl.nth(j)).struct.json_encode().str.slice(len('{"v":')).str.head(-1)
        members += [pl.lit("{,"[j > 0] + json.dumps(series.name, ensure_ascii=False) + ":"), value]
    return frame.select(pl.concat_str(*members, pl.lit("}\n")).str.join()).item().encode()


def _fields(record: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _json(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_json, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_json(k)}: {_json(v)}" for k, v in value.items()) + "}"
    return value if isinstance(value, Digits) else json.dumps(value, ensure_ascii=False)
