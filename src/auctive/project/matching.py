"""Recognising cells and rows that a project already has."""

import polars as pl

from auctive.project.rows import as_text


def plain(column: pl.Series) -> pl.Series:
    """Cells without what a spreadsheet changes in passing: case, spaces, and a number's format."""
    text = as_text(column).fill_null("").str.to_lowercase().str.replace_all(r"^'|\s+", "")
    number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    return number.round_sig_figs(12).cast(pl.String).fill_null(text).alias(column.name)


def read_like(schema, frame):  # type: ignore[no-untyped-def]
    from auctive.data.reading import read_as

    return read_as(schema, frame)
