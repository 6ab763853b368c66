"""The table within a grid of cells that was laid out for people: titles, units, totals, gaps."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from auctive.data import cells
from auctive.data.names import check_names
from auctive.data.remarks import remark
from auctive.errors import AuctiveError

HEAD = 60
"""The rows that are looked at to find the header."""

Row = Sequence[str | None]

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_UNIT = re.compile(r"-|units?:?|\(.*\)|\[.*\]", re.IGNORECASE)
_TOTAL = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totaal|totale) ?:?", re.IGNORECASE)


def find_header(head: Sequence[Row]) -> tuple[int, bool]:
    """The row where the table starts, and whether it holds names rather than the first values."""
    filled = [_filled(row) for row in head]
    widths = sorted(len(row) for row in filled if row)
    if not widths:
        raise AuctiveError("it is empty. Export it again.")
    usual = widths[round(0.75 * (len(widths) - 1) - 0.01)]
    full = next(i for i, row in enumerate(filled) if len(row) >= usual)
    start = next(i for i in range(full + 1) if i == full or not _is_title(filled[i:full], usual))
    below = [row for row in head[start + 1 :] if _filled(row)]
    if not _is_values(head[start], below):
        grouped = below and len(set(filled[start])) <= usual / 2 and _is_names(below[0], usual)
        return (start + 1 if grouped and filled[start + 1] else start), True
    return (start - 1, True) if start and filled[start - 1] else (start, False)


def remark_on_title(above: Sequence[Row]) -> None:
    if title := _shown([cell for row in above for cell in row]):
        remark(f"What stands above the header is left out: {title}.")


def table_from(header: Row | None, body: pl.DataFrame) -> pl.DataFrame:
    """Named columns of text, without empty rows, unnamed empty columns, units or totals."""
    if header is None:
        remark("The first row holds values, not names, so the columns are named by their place.")
    given = [(name or "").strip() for name in header or ()]
    given += [""] * (body.width - len(given))
    check_names(given)
    taken, columns = set(given), {}
    for j, (name, series) in enumerate(zip(given, body.get_columns(), strict=True)):
        if name or series.str.strip_chars().str.len_bytes().sum():
            if not name or name in columns:
                name = f"{name or 'column'}_{j + 1}"
                while name in taken:
                    name += "_"
            columns[name] = series
    frame = _without_empty_rows(pl.DataFrame(columns))
    if len(frame) > 3 and _is_units(frame.row(0), frame.slice(1, 20).rows()):
        remark(f"The row below the header is left out, as units: {_shown(frame.row(0))}.")
        frame = frame.slice(1)
    if len(frame) > 2 and _ends_with_totals(frame):
        remark(f"The last row is left out, as totals: {_shown(frame.row(-1))}.")
        frame = frame.head(-1)
    return frame


def is_number(cell: str | None) -> bool:
    return bool(cell and _NUMBER.fullmatch(cell.strip()))


def _filled(row: Row) -> list[str]:
    return [cell.strip() for cell in row if cell and cell.strip()]


def _shown(row: Row) -> str:
    return ", ".join(_filled(row))[:80]


def _is_title(rows: list[list[str]], usual: int) -> bool:
    """Whether the first of the thin rows at the top is a title or a note, and not the header."""
    return len(rows[0]) <= usual / 2 or not all(rows) or rows[0][0].endswith(":")


def _is_names(row: Row, usual: int) -> bool:
    return len(set(_filled(row))) >= usual and not any(map(is_number, row))


def _numeric_columns(rows: Sequence[Row], width: int) -> list[int]:
    columns = (_filled([row[j] for row in rows[:20] if j < len(row)]) for j in range(width))
    return [j for j, column in enumerate(columns) if column and all(map(is_number, column))]


def _is_values(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row has numbers wherever those below do, and they are no series such as years."""
    numbers = [float(cell.replace(",", ".")) for cell in _filled(row) if is_number(cell)]
    if not numbers:
        return False
    above = _filled([row[j] for j in _numeric_columns(below, len(row))])
    if not above or not all(map(is_number, above)):
        return False
    return not _is_series(numbers, alone=len(_filled(row)) == 1)


def _is_series(numbers: list[float], alone: bool) -> bool:
    """Whether numbers could name columns, as years, positions and wavelengths do."""
    steps = np.diff(numbers)
    ordered = bool((steps > 0).all() or (steps < 0).all())
    if len(numbers) >= 6 or all(number in range(1900, 2101) for number in numbers):
        return ordered
    if len(numbers) > 2:
        return ordered and len(set(steps)) == 1
    return numbers == [0, 1] or (alone and numbers == [0])


def _is_units(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row has words above columns of numbers, and nothing that an item would have."""
    numeric = _numeric_columns(below, len(row))
    above = [cell.lower() for cell in _filled([row[j] for j in numeric])]
    others = _filled([cell for j, cell in enumerate(row) if j not in numeric])
    if any(re.search(r"^\d|\d\d", cell) for cell in above) or not all(map(_UNIT.fullmatch, others)):
        return False
    units = [cell for cell in above if cell not in cells.BLANKS]
    if len(numeric) < len(row):
        return bool(units)
    return sum(unit not in cells.NO_VALUE for unit in units) >= 2


def _ends_with_totals(frame: pl.DataFrame) -> bool:
    """A firm can be called Total, so some column has to add up as well."""
    if not any(_TOTAL.fullmatch(cell) for cell in _filled(frame.row(-1))):
        return False
    for series in frame.get_columns():
        read = cells.numbers(cells.tidy(series))
        sums = np.nansum(read[:-1], axis=0)
        if (np.isclose(sums, read[-1], rtol=1e-3) & (sums != 0)).any():
            return True
    return False


def _without_empty_rows(frame: pl.DataFrame) -> pl.DataFrame:
    empty = pl.Series(np.arange(len(frame)))
    for series in frame.get_columns():
        empty = empty.filter(series.gather(empty).str.strip_chars().fill_null("") == "")
        if empty.is_empty():
            return frame
    return frame[np.setdiff1d(np.arange(len(frame)), empty, assume_unique=True)]
