"""The columns of a literature export."""

import polars as pl

TITLES = ("title", "primary_title", "article title", "document title", "subject", "headline")
ABSTRACTS = ("abstract", "notes_abstract", "abstract note")
KEYWORDS = ("keywords", "author keywords", "index keywords")
RIS_TYPE = "type_of_reference"


def are_papers(frame: pl.DataFrame) -> bool:
    """Whether the rows are references, with something that says what each is about."""
    marked = any(name.casefold() in (*ABSTRACTS, RIS_TYPE) for name in frame.columns)
    return marked and any(frame[name].drop_nulls().n_unique() > 1 for name in _topic(frame))


def off_topic(frame: pl.DataFrame) -> list[str]:
    """A paper's page numbers say nothing of its topic, and its notes may hold a decision."""
    kept = _topic(frame)
    return [name for name in frame.columns if name not in kept] if are_papers(frame) else []


def _topic(frame: pl.DataFrame) -> list[str]:
    return [name for name in frame.columns if name.casefold() in (*TITLES, *ABSTRACTS, *KEYWORDS)]
