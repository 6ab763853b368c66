"""What kind of thing each column holds."""

import re
from typing import cast, get_args

import numpy as np
import polars as pl

from auctive.arrays import Floats
from auctive.data import cells, spellings
from auctive.data.categories import flags, levels_of
from auctive.data.remarks import remark
from auctive.data.survey import Measured, Survey, Written
from auctive.data.table import UNSEEN, Column, Kind
from auctive.errors import AuctiveError, unknown

CHOICES = (
    *get_args(Kind),
    *(f"{kind}:{way}" for kind, ways in spellings.WAYS.items() for way in ways),
)
"""What a user can say that a column is."""
ROWS_TO_TELL_AN_ID = 20
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$)|[a-z]I[dD]$")
NUMBERING_NAME = re.compile(
    r"(?i)^(index|row|key|#|column_1|unnamed: 0)$|(^|[\W_])(no|nr|number|code|ref|pmid)\.?$"
)
MEASUREMENT_NAME = re.compile(
    r"(?i)(^|[\W_])(age|year|month|week|day|hour|time|count|size|score|rank|price|amount)s?($|[\W_])"
)
DATE_NAME = re.compile(r"(?i:(^|[\W_])(date|datum|dob)($|[\W_])|_(at|on)$)|[a-z]Date")
RECENT_SERIALS = (36_526, 49_310)
"""A spreadsheet's numbers for the years from 2000 to 2034."""
BOOLEAN_LEVELS = ("false", "true")


def chosen(choice: str) -> tuple[Kind, str]:
    """One of `CHOICES` as a kind and a spelling."""
    plain = str(choice).strip().lower()
    if plain not in CHOICES:
        raise unknown("kind of column", choice, CHOICES)
    kind, _, way = plain.partition(":")
    return cast(Kind, kind), way


def describe(
    series: pl.Series, survey: Survey, kind: Kind | None = None, way: str = "", prune: bool = False
) -> Column:
    """How to read a column: as `kind` where the user says so, or else by what it holds.

    With `prune`, a column that can teach nothing is an id or a constant.
    """
    name = series.name
    if kind == "boolean" and (odd := flags(survey) == UNSEEN).any():
        row = int(odd.argmax())
        raise AuctiveError(
            f"Column {name!r} cannot be read as yes or no: it has {series[row]!r} in row "
            f"{row + 1}. Give it another kind."
        )
    if isinstance(survey, Measured):
        said, kind = kind, kind or ("date" if _is_numbered_dates(name, survey) else survey.kind)
        if prune and (reason := reason_to_leave_out(name, survey.values, series, kind)):
            return Column(name, reason)
        if not said and kind == "number" and series.dtype == pl.String:
            _remark_on_serials(name, survey.values)
        levels = BOOLEAN_LEVELS if kind == "boolean" else ()
        return Column(name, kind, levels, spellings.proven(survey, kind) or way)
    if prune and (len(survey.entries) == 1 or not survey.known.any()):
        return Column(name, "constant")
    kind = kind or (_kind_of(survey) if series.dtype == pl.String else "category")
    if kind == "category" and prune and _seldom_repeats(name, survey):
        kind = "text" if _is_phrases(survey) else "id"
    if kind == "category":
        declared = series.dtype.categories if isinstance(series.dtype, pl.Enum) else None
        return Column(name, kind, levels_of(survey) if declared is None else tuple(declared))
    if kind in spellings.WAYS:
        return _measured_column(name, survey, kind, way)
    return Column(name, kind, BOOLEAN_LEVELS if kind == "boolean" else ())


def reason_to_leave_out(
    name: str, values: Floats, series: pl.Series | None = None, kind: Kind = "number"
) -> Kind | None:
    """Whether a column that was read as floats is constant or an id."""
    # The first rows clear nearly every column, which spares a pass over a long one.
    head = values[:200]
    if _is_constant(head) and _is_constant(values):
        return "constant"
    if kind != "number" or (series is not None and series.dtype.is_temporal()):
        return None
    head = head[~np.isnan(head)]
    # Floats cannot tell long digit strings apart.
    repeats = len(set(head.tolist())) <= len(head) / 4 and (np.abs(head) < 2**53).all()
    if repeats or (head != head.round()).any():
        return None
    known = values[~np.isnan(values)]
    if len(known) < 5 or (known != known.round()).any():
        return None
    distinct = len(np.unique(known)) if series is None else series.drop_nulls().n_unique()
    if ID_NAME.search(name) and distinct > len(known) / 2:
        return "id"
    if len(known) < ROWS_TO_TELL_AN_ID or distinct < 0.95 * len(known):
        return None
    if MEASUREMENT_NAME.search(name):
        return None
    running = np.ptp(known) + 1 <= 1.1 * distinct and distinct == len(known)
    coded = series is not None and series.dtype == pl.String and _are_digit_codes(series)
    return "id" if running or coded or NUMBERING_NAME.search(name) else None


def _is_numbered_dates(name: str, survey: Measured) -> bool:
    """Whether a column that is called a date holds 20240131, or a spreadsheet's serial numbers."""
    if survey.kind != "number" or not DATE_NAME.search(name):
        return False
    known = survey.values[~np.isnan(survey.values)]
    return len(known) > 0 and not np.isnan(cells.numbered_dates(known)).any()


def _remark_on_serials(name: str, values: Floats) -> None:
    low, high = RECENT_SERIALS
    if len(values) < ROWS_TO_TELL_AN_ID or values[0] < low or values[0] > high:
        return
    known = values[~np.isnan(values)]
    if len(known) and ((known >= low) & (known <= high) & (known == known.round())).all():
        remark(
            f"Column {name!r} is read as numbers, but {known[0]:.0f} and the rest could be a "
            "spreadsheet's dates. Give its kind as date or number to say which."
        )


def _is_constant(values: Floats) -> bool:
    return bool((values == values[:1]).all() or np.isnan(values).all())


def _are_digit_codes(series: pl.Series) -> bool:
    """Nobody pads a measurement with zeros, or takes it to fifteen whole digits."""
    return bool(series.head(1000).str.contains(r"^(0[0-9]+|[0-9]{15,})$").any())


def _kind_of(survey: Written) -> Kind:
    known, vocabulary = survey.known, survey.vocabulary
    if not known.any():
        return "category"
    if not np.isnan(vocabulary.booleans[survey.entries[known]]).any():
        spelt = {text.lower() for text in survey.texts(known)}
        # The letters y and t are two codes, not two ways to say yes.
        if any(map(str.isalpha, spelt)) and not (spelt & {"t", "f"} and spelt & {"y", "n"}):
            return "boolean"
    if _mostly(survey, "number"):
        dated = (
            spellings.strays(survey, "number").any() and not spellings.strays(survey, "date").any()
        )
        return "date" if dated else "number"
    if _mostly(survey, "date"):
        return "date"
    rows = survey.counts[known].sum()
    varied = known.sum() >= min(0.5 * rows, 200)
    return "text" if varied and _words_a_cell(survey) >= 2.5 else "category"


def _mostly(survey: Written, kind: Kind) -> bool:
    """Whether the cells are numbers (or dates) but for a few strays, rather than codes."""
    stray = spellings.strays(survey, kind)
    read = survey.valued & ~stray
    if not read.any() or not stray.any():
        return bool(read.any())
    rare = survey.counts[stray].sum() <= 0.05 * survey.counts.sum() and read.sum() >= max(
        2, stray.sum() / 2
    )
    # 1, 2, 3, 4 and "more", each many times over, are the levels of a category.
    varied = read.sum() > min(12, survey.counts[read].sum() / 2) and read.sum() >= 4 * stray.sum()
    if not (rare or varied):
        return False
    coded = sum(bool(re.fullmatch(r"[A-Za-z]+-?[0-9][\w.]*", t)) for t in survey.texts(stray))
    return coded < max(3, stray.sum() / 2)


def _measured_column(name: str, survey: Written, kind: Kind, way: str) -> Column:
    stray, shown = spellings.strays(survey, kind), spellings.proofs(survey, kind)
    if stray.any() and not (survey.valued & ~stray).any():
        raise AuctiveError(
            f"Column {name!r} cannot be read as {kind}s: it has {survey.first(stray)}. "
            "Give it another kind."
        )
    if way and shown and way not in shown:
        raise AuctiveError(
            f"Column {name!r} has {survey.first(*shown.values())}, which cannot have "
            f"{spellings.MEANINGS[way]}. Give its kind as {kind} alone."
        )
    per_cent = "%" if (survey.vocabulary.per_cent[survey.entries] & ~stray).any() else ""
    spelling = (way or spellings.proven(survey, kind)) + per_cent
    return Column(name, kind, tuple(sorted(set(survey.texts(stray)))), spelling)


def _seldom_repeats(name: str, survey: Written) -> bool:
    known = survey.known
    rows, distinct = survey.counts[known].sum(), known.sum()
    if ID_NAME.search(name) and rows >= 5 and distinct > rows / 2:
        return True
    return bool(rows >= ROWS_TO_TELL_AN_ID and distinct >= 0.95 * rows)


def _words_a_cell(survey: Written) -> float:
    known = survey.known
    words = survey.vocabulary.words[survey.entries[known]]
    return float(np.average(words, weights=survey.counts[known]))


def _is_phrases(survey: Written) -> bool:
    """Whether cells that seldom repeat are short texts, rather than codes or people's names."""
    if _words_a_cell(survey) < 1.5:
        return False
    some = survey.vocabulary.tidy.gather(survey.entries)
    return bool(some.str.contains(r"^\p{Lu}\S+ \p{Lu}\S+$").sum() < len(some) / 2)
