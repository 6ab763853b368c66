"""Text cells to blanks, numbers, dates and booleans.

A number or a date is read both ways that people write it, into two columns: with a decimal point
and with a decimal comma, or day first and month first. A way that a cell rules out gives NaN.
"""

import numpy as np
import polars as pl

from auctive.arrays import Floats

BLANKS = ["", "?", "na", "n/a", "nan", "null", "#n/a", "<na>", "\\n"]
BLANKS += ["#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"]
NO_VALUE = ["-", "--", "–", "—", ".", "..", "n.a.", "nat", "nil", "none", "missing", "unknown"]
"""Blanks among numbers and dates, though each can be a category of its own."""
TRUE = ["true", "t", "yes", "y"]
FALSE = ["false", "f", "no", "n"]
EITHER_NUMBER = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"
"""A thousand and some to one reader, and a little over one to another."""
SPREADSHEET_EPOCH = 25_569
"""The serial number that spreadsheets give 1 January 1970."""

_PADDING = " \t\r\n\v\f\0\u200b\ufeff"
_CURRENCY = r"(?:[a-z]{0,2}\$|\p{Sc}|usd|eur|gbp|chf|cad|aud|jpy|inr|sek|nok|dkk|pln|kr\.?|zł)"
_LAKHS = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name[:length]: number
    for number, name in enumerate(_MONTHS.split(), start=1)
    for length in range(3, len(name) + 1)
}
_PART = r"[0-9]{1,4}|[a-z]{3,9}"
_DATE = (
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?<a>{_PART})(?:st|nd|rd|th)?(?<mark>[-/., ]+)(?<b>{_PART})(?:st|nd|rd|th)?"
    r"(?:[-/., ]+(?<c>[0-9]{1,4}))?\.?"
    r"(?:(?:t|,? +|,? at )(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])"
    r"(?::(?<second>[0-6][0-9](?:\.[0-9]+)?))? ?(?:(?<half>[ap])\.?m\.?)? ?(?:z|utc|gmt)?"
    r"(?:(?<sign>[-+])(?<zone_hour>[0-9]{2}):?(?<zone_minute>[0-9]{2})?)?)?$"
)


def tidy(cells: pl.Series) -> pl.Series:
    """Text in one Unicode form without the spaces around it, and null where it spells a blank."""
    text = pl.first().cast(pl.String).str.normalize("NFKC").str.strip_chars(_PADDING)
    blank = pl.first().str.head(10).str.to_lowercase().is_in(BLANKS)
    return cells.to_frame().select(text).select(pl.when(~blank).then(pl.first())).to_series()


def booleans(cells: pl.Series) -> Floats:
    """Tidy cells as 1, 0, or NaN where they say neither."""
    spelt = dict.fromkeys([*TRUE, "1", "1.0"], 1.0) | dict.fromkeys([*FALSE, "0", "0.0"], 0.0)
    short = cells.str.head(6).str.to_lowercase()
    return short.replace_strict(spelt, default=None, return_dtype=pl.Float64).to_numpy()


def numbers(cells: pl.Series) -> Floats:
    """Tidy cells as numbers, by point and by comma. 5% is 0.05, and 1:30 is 5,400 seconds."""
    plain = cells.cast(pl.Float64, strict=False)
    read = np.repeat(plain.to_numpy()[:, None], 2, axis=1)
    read[_matching(cells, r"\."), 1] = np.nan
    dressed = cells.str.contains(r"^[^0-9]{0,6}[0-9].{0,40}$") & plain.is_null()
    dressed &= ~cells.str.contains(r"^[A-Za-z]+[-_][0-9]|[0-9][-/:][0-9]")
    at = np.flatnonzero((dressed | cells.str.contains(f"^{EITHER_NUMBER}$")).fill_null(False))
    if len(at):
        read[at] = _dressed_numbers(cells.gather(at))
    if len(at := _matching(cells, r"^[0-9]{1,3}(:[0-5][0-9]){1,2}$")):
        parts = cells.gather(at).str.split_exact(":", 2).struct.unnest().cast(pl.Float64)
        read[at] = parts.fill_null(0).to_numpy() @ [[3600], [60], [1]]
    return read


def dates(cells: pl.Series) -> Floats:
    """Tidy cells as days since 1970 in UTC, by day first and by month first."""
    read = np.full((len(cells), 2), np.nan)
    if len(at := _matching(cells, r"^[\w, ]{1,20}[-/., ].{0,40}[0-9].{0,20}$")):
        parts = cells.gather(at).str.to_lowercase().str.extract_groups(_DATE).struct.unnest()
        read[at] = _calendar_days(parts) + _share_of_day(parts)[:, None]
    return read


def numbered_dates(values: Floats) -> Floats:
    """Dates that were saved as 20240131 or as a spreadsheet's serial number, or else NaN."""
    values = np.where(np.isfinite(values), values, np.nan)
    compact = _days(values // 10_000, values // 100 % 100, values % 100)
    serial = np.where((values > 10_000) & (values < 80_000), values - SPREADSHEET_EPOCH, np.nan)
    return np.where(values > 1e7, compact, serial)


def _matching(cells: pl.Series, pattern: str) -> "np.ndarray":
    return cells.str.contains(pattern).arg_true().to_numpy()


def _dressed_numbers(cells: pl.Series) -> Floats:
    """Numbers with thousands separators, currency, a per cent sign or an accountant's minus."""
    text = pl.first()
    bare = text.str.to_lowercase().str.replace_all("[−–]", "-")
    bare = bare.str.replace(rf" ?{_CURRENCY} ?", "").str.replace(" ?%", "")
    bare = bare.str.replace(r"^\((.+)\)$", "-$1").str.replace(r"^([^-]+?) ?-$", "-$1")
    scale = pl.when(text.str.contains("%", literal=True)).then(100).otherwise(1)
    readings = []
    for decimal, groups in (".", "[, '’]"), (",", "[. '’]"):
        grouped = rf"[1-9][0-9]{{0,2}}(?:{groups}[0-9]{{3}})+"
        whole = rf"(?:[0-9]*|{grouped}|{_LAKHS})"
        valid = text.str.contains(rf"^[-+]? ?{whole}(?:[{decimal}][0-9]*)?(?:e[-+]?[0-9]+)?$")
        number = text.str.replace_all(groups, "").str.replace(",", ".", literal=True)
        number = number.cast(pl.Float64, strict=False) / pl.col("scale")
        readings.append(pl.when(valid).then(number).alias(decimal))
    return cells.to_frame("text").select(bare, scale=scale).select(readings).to_numpy()


def _calendar_days(parts: pl.DataFrame) -> Floats:
    a, b, c = (parts[name].cast(pl.Float64, strict=False).to_numpy() for name in "abc")
    wide_a, wide_b, wide_c = (parts[name].str.len_bytes().to_numpy() for name in "abc")
    month_a, month_b = (
        parts[name].replace_strict(_MONTH_NUMBERS, default=None, return_dtype=pl.Float64).to_numpy()
        for name in "ab"
    )
    dotted = parts["mark"].str.starts_with(".").fill_null(False).to_numpy()
    marked = parts["mark"].is_in(["-", "/"]).fill_null(False).to_numpy()
    # A short year comes last. Two digits throughout tell 01.02.24 from version 1.2.24.
    short = (wide_c == 2) & (~dotted | (wide_a + wide_b >= 4))
    year = np.where(wide_c == 4, c, np.where(short, c + np.where(c < 69, 2000, 1900), np.nan))
    month_only = np.isnan(c) & marked & (wide_b >= 2) & (a >= 1900) & (a <= 2100)
    forms = [
        _days(
            a, np.fmax(b, month_b), np.where(month_only, 1, np.where(marked | dotted, c, np.nan))
        ),
        _days(year, month_b, a),
        _days(year, month_a, b),
        _days(np.where(np.isnan(c), b, np.nan), month_a, 1),
        _days(np.where(dotted, year, np.nan), b, a),  # Dots go with the day first.
    ]
    certain, year = np.fmax.reduce(forms), np.where(marked | dotted, year, np.nan)
    either = np.column_stack([_days(year, b, a), _days(year, a, b)])
    return np.where(np.isnan(certain)[:, None], either, certain[:, None])


def _share_of_day(parts: pl.DataFrame) -> Floats:
    hour, minute, second, zone_hour, zone_minute = (
        pl.col(name).cast(pl.Float64).fill_null(0)
        for name in ("hour", "minute", "second", "zone_hour", "zone_minute")
    )
    hour = (hour % 12 + 12 * (pl.col("half") == "p")).fill_null(hour)
    zone = (60 * zone_hour + zone_minute) * pl.when(sign="-").then(-1).otherwise(1)
    return parts.select((60 * hour + minute - zone) * 60 + second).to_series().to_numpy() / 86_400


def _days(year: Floats, month: Floats, day: Floats | int) -> Floats:
    """Days since 1970, or NaN where the calendar has no such day."""
    valid = (year >= 1000) & (year <= 9999) & (month >= 1) & (month <= 12) & (day >= 1)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64)
    first, after = ((months + k).astype("M8[M]").astype("M8[D]").astype(np.int64) for k in (0, 1))
    return np.where(valid & (day <= after - first), first + day - 1, np.nan)
