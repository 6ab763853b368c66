"""Text cells to blanks, numbers, dates and booleans."""

import polars as pl

BLANKS = ["", "?", "na", "n/a", "nan", "null", "#n/a"]
TRUE = ["true", "t", "yes", "y"]
FALSE = ["false", "f", "no", "n"]


def tidy(cells: pl.Series) -> pl.Series:
    """Text without the spaces around it, and null where it spells a blank."""
    text = cells.cast(pl.String).str.strip_chars()
    return text.set(text.str.to_lowercase().is_in(BLANKS).fill_null(False), None)


def number_spelling(cells: pl.Series) -> str | None:
    """How tidy cells spell numbers, or None where they are not numbers."""
    return "." if numbers(cells, ".").null_count() == cells.null_count() else None


def numbers(cells: pl.Series, spelling: str) -> pl.Series:
    return cells.cast(pl.Float64, strict=False)


def date_spelling(cells: pl.Series) -> str | None:
    """How tidy cells spell dates, or None where they are not dates."""
    return "%Y-%m-%d" if dates(cells, "%Y-%m-%d").null_count() == cells.null_count() else None


def dates(cells: pl.Series, spelling: str) -> pl.Series:
    return cells.str.to_datetime(spelling or "%Y-%m-%d", strict=False)


def booleans(cells: pl.Series) -> pl.Series:
    spelt = dict.fromkeys(TRUE, True) | dict.fromkeys(FALSE, False)
    return cells.str.to_lowercase().replace_strict(spelt, default=None, return_dtype=pl.Boolean)
