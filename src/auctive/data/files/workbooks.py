"""Writing xlsx workbooks."""

import io
from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Any

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from auctive.data.files.digits import is_doubtful, is_plain_numbers
from auctive.errors import AuctiveError

MOST_ROWS = 1_048_575
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
WIDEST = 60
"""In characters. A to-do sheet wraps longer text."""

Cell = tuple[Any, str]
"""A value, and the format that shows it."""


def workbook_bytes(frame: pl.DataFrame, choices: Sequence[str] | None = None) -> bytes:
    """With `choices`, the first column is to be filled in with them."""
    _check_size(frame)
    buffer, todo = io.BytesIO(), choices is not None
    with Workbook(
        buffer, {"constant_memory": True, "use_zip64": len(frame) * frame.width > 2e7}
    ) as book:
        sheet = book.add_worksheet("To do" if todo else "Rows")

        @cache
        def style(shown: str, to_fill: bool = False) -> Any:
            layout = {"text_wrap": True, "valign": "top"} if todo else {}
            fill = {"bg_color": "#FFF8DC", "border": 1, "border_color": "#D9D9D9"}
            return book.add_format({"num_format": shown, **layout, **(fill if to_fill else {})})

        heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#EEEEEE"})
        for j, series in enumerate(frame.get_columns()):
            sheet.set_column(j, j, _width(series))
            sheet.write_string(0, j, series.name, heading)
        sheet.freeze_panes(1, int(todo))
        sheet.autofilter(0, 0, len(frame), max(0, frame.width - 1))
        if choices:
            _offer(book, sheet, len(frame), choices)
        makers = [_cell_maker(series) for series in frame.get_columns()]
        for i, row in enumerate(frame.iter_rows(), start=1):
            for j, (value, make) in enumerate(zip(row, makers, strict=True)):
                value, shown = (None, "General") if value is None else make(value)
                # `write` would turn text into formulas and links.
                write = sheet.write_string if isinstance(value, str) else sheet.write
                if value is not None or (todo and j == 0):
                    write(i, j, value, style(shown, todo and j == 0))
    return buffer.getvalue()


def _check_size(frame: pl.DataFrame) -> None:
    advice = "Write CSV or Parquet instead."
    for count, most, what in (
        (len(frame), MOST_ROWS, "rows"),
        (frame.width, MOST_COLUMNS, "columns"),
    ):
        if count > most:
            raise AuctiveError(f"A workbook holds {most:,} {what}, not {count:,}. {advice}")
    for series in frame.select(pl.col(pl.String)):
        if len(long := (series.str.len_chars() > MOST_CHARACTERS).arg_true()):
            raise AuctiveError(
                f"A workbook's cell holds {MOST_CHARACTERS:,} characters, and column "
                f"{series.name!r} has more in row {long[0] + 1}. {advice}"
            )


def _width(series: pl.Series) -> int:
    lengths = [len(str(cell)) for cell in series.head(200).drop_nulls()]
    return min(WIDEST, max(len(series.name) + 3, 6, *lengths) + 2)


def _offer(book: Workbook, sheet: Worksheet, rows: int, choices: Sequence[str]) -> None:
    source: Any = list(choices)
    if len(",".join(choices)) > 255 or any(set(choice) & set(',"=+@') for choice in choices):
        # A list within the rule itself is short, has no escapes, and is entered as if typed.
        listed = book.add_worksheet("Choices")
        for i, choice in enumerate(choices):
            listed.write_string(i, 0, choice)
        listed.hide()
        source = f"=Choices!$A$1:$A${len(choices)}"
    rule = {"validate": "list", "source": source, "error_type": "warning"}
    sheet.data_validation(1, 0, max(1, rows), 0, rule)


def _cell_maker(series: pl.Series) -> Any:
    if series.dtype != pl.String:
        return _typed
    if is_plain_numbers(series) and not is_doubtful(series):
        return _number
    days = series.str.to_date("%Y-%m-%d", strict=False)
    if days.cast(pl.String).equals(series):
        return lambda text: _typed(date.fromisoformat(text))
    return _text


def _number(text: str) -> Cell:
    """12.50 is a number that still shows as 12.50."""
    places = text.partition(".")[2]
    if places.endswith("0") and places.isdigit():
        return float(text), "0." + "0" * min(30, len(places))
    return float(text), "0" if text.lstrip("-").isdigit() else "General"


def _text(text: str) -> Cell:
    """Among words, only a negative number is a number, and only if it reads back the same."""
    if text[:1] == "-" and text[1:].replace(".", "", 1).isdecimal() and text != "-0":
        return (float(text), "General") if f"{float(text):.15g}" == text else (text, "@")
    # The text format keeps 007 and =A1 as text when they are edited, but hides long cells.
    return text, "@" if len(text) < 255 else "General"


def _typed(value: Any) -> Cell:
    if isinstance(value, bool):
        return value, "General"
    if isinstance(value, int):
        return (value, "0") if abs(value) < 1e15 else (str(value), "@")
    if isinstance(value, float):
        return (
            value if abs(value) < float("inf") else None if value != value else str(value)
        ), "General"
    if isinstance(value, date) and value.year > 1900 and not getattr(value, "tzinfo", None):
        return value, "yyyy-mm-dd" if type(value) is date else "yyyy-mm-dd hh:mm:ss"
    return str(value), "@"
