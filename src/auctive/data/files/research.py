"""The formats of published benchmarks: Weka's ARFF, and the Active Learning Challenge's."""

import re

import arff
import numpy as np
import polars as pl

from auctive.data.files import limits
from auctive.errors import AuctiveError

_DATE_ATTRIBUTE = re.compile(
    r"""^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*$""", re.IGNORECASE | re.MULTILINE
)


def read_arff(text: str) -> pl.DataFrame:
    """A nominal attribute keeps its declared values, in their order."""
    # The library knows no dates. As text, they are read like those of any other file.
    text = _DATE_ATTRIBUTE.sub(r"\1string", re.sub(r"\r\n?", "\n", text))
    # It would also round the values of an integer attribute, which Weka does not.
    text = re.sub(r"(?im)^(\s*@attribute\s.*\s)integer[ \t]*$", r"\1numeric", text)
    try:
        parsed = arff.loads(text)
    except (arff.ArffException, ValueError) as error:
        raise AuctiveError(f"it is not valid ARFF. {_reason(error)} Mend that line.") from error
    schema = {name: _dtype(kind) for name, kind in parsed["attributes"]}
    return pl.DataFrame(parsed["data"], schema=schema, orient="row")


def read_challenge(text: str, labels: str | None) -> pl.DataFrame:
    """Numbers between spaces with no header, and their labels a line each."""
    lines = pl.Series(text.rstrip().split("\n")).str.extract_all(r"\S+")
    widths = lines.list.len().to_numpy()
    limits.check_shape(len(widths), width := int(widths[0]))
    if len(ragged := np.flatnonzero(widths != width)) or not width:
        line = int(ragged[0]) if width else 0
        raise AuctiveError(
            f"line {line + 1} has {widths[line]} values, but a .data file has the same number on "
            "every line, between spaces."
        )
    flat = lines.explode()
    frame = pl.DataFrame(flat.gather_every(width, j).alias(f"x{j + 1}") for j in range(width))
    if labels is None:
        return frame
    if len(given := labels.split()) != len(frame):
        raise AuctiveError(
            f"it has {len(frame):,} rows, but the .label file beside it has {len(given):,}. "
            "Give one label a row."
        )
    return frame.with_columns(label=pl.Series(given))


def _reason(error: Exception) -> str:
    try:
        return str(error)
    except (TypeError, ValueError):  # The library formats its message with the user's own % signs.
        return f"See line {getattr(error, 'line', '?')}."


def _dtype(kind: str | list[str]) -> pl.DataType:
    if isinstance(kind, list):
        return pl.Enum(list(dict.fromkeys(value for value in kind if value is not None)))
    return pl.String() if kind == "STRING" else pl.Float64()
