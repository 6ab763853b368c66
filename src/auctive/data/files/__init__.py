"""Files to frames and back: the only place that knows file formats."""

from pathlib import Path

import polars as pl


def read_table(path: str | Path, *, sheet: str | None = None) -> pl.DataFrame:
    """A file's rows. Cells of text formats stay text, as they were written."""
    if ".arff" not in Path(path).suffixes:
        return pl.read_csv(path, infer_schema=False)
    import arff

    parsed = arff.loads(Path(path).read_text())
    schema = {
        name: pl.Enum(kind) if isinstance(kind, list) else pl.Float64
        for name, kind in parsed["attributes"]
    }
    return pl.DataFrame(parsed["data"], schema=schema, orient="row")
