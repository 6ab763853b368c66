"""Recognising cells and rows that a project already has."""

from typing import TYPE_CHECKING

import polars as pl

from auctive.project.rows import as_text

if TYPE_CHECKING:
    from auctive.data.table import Table


def plain(column: pl.Series) -> pl.Series:
    """Cells without what a spreadsheet changes in passing: spaces, and a number's format."""
    text = as_text(column).fill_null("").str.replace_all(r"^'|\s+", "")
    number = text.str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)
    # Floats cannot tell long strings of digits apart, and 1E5 may well be a code.
    number = number.set(text.str.contains(r"^[0-9]{13,}$|^[0-9]+[eE][0-9]+$"), None)
    return number.round_sig_figs(12).cast(pl.String).fill_null(text).alias(column.name)


def comparable(table: "Table", names: list[str]) -> pl.DataFrame:
    """These columns, with numbers and dates as they were read, so that spelling does not count."""
    schema = table.schema
    measured = {c.name: j for j, c in enumerate(schema.attributes) if not schema.arity[j]}
    return pl.DataFrame(
        [
            pl.Series(name, table.values[:, measured[name]]).round_sig_figs(12)
            if name in measured
            else plain(table.source[name])
            for name in names
        ]
    )


def id_keys(ours: pl.Series, theirs: pl.Series) -> tuple[pl.Series, pl.Series] | None:
    """Both columns of ids in one spelling, or None where they do not name each row once."""
    texts = [as_text(column).str.strip_chars().replace("", None) for column in (ours, theirs)]
    unpadded = [text.str.replace(r"^'?0*([0-9]+?)(\.0+)?$", "$1") for text in texts]
    for keys in (unpadded, texts):
        if not any(key.has_nulls() for key in keys) and keys[0].is_unique().all():
            return keys[0], keys[1]
    return None


def places(ours: pl.Series, theirs: pl.Series) -> pl.Series:
    """For each of their keys, the row of ours with it, or null. Copies pair off in order."""
    left, right = (
        keys.to_frame("key").with_columns(copy=pl.int_range(pl.len()).over("key"))
        for keys in (theirs, ours)
    )
    found = left.join(right.with_row_index(), on=["key", "copy"], how="left", maintain_order="left")
    return found["index"].cast(pl.Int64)
