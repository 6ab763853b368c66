"""Columns of text that are plain numbers, in formats that have numbers of their own."""

from collections.abc import Callable

import polars as pl

from auctive.data.cells import EITHER_NUMBER

PLAIN_NUMBER = r"^-?(0|[1-9][0-9]{0,14})(\.[0-9]+([eE][-+]?[0-9]{1,2})?|e[-+][0-9]{2})?$"
"""Leaves out 007, long digit strings and codes such as 12E3, which a number would not keep."""


def is_plain_numbers(series: pl.Series) -> bool:
    return series.dtype == pl.String and series.str.contains(PLAIN_NUMBER).all()


def is_doubtful(series: pl.Series) -> bool:
    """Whether every cell with a point is like 1.234, which in some countries is over a thousand."""
    pointed = series.filter(series.str.contains(".", literal=True))
    return len(pointed) > 0 and pointed.str.contains(f"^{EITHER_NUMBER}$").all()


def undoubted(frame: pl.DataFrame, were_numbers: Callable[[pl.Series], bool]) -> pl.DataFrame:
    """Floats for any column that the file held as numbers, but would be in doubt as text."""
    return frame.with_columns(
        series.cast(pl.Float64)
        for series in frame.get_columns()
        if is_doubtful(series) and is_plain_numbers(series) and were_numbers(series)
    )
