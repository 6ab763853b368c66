"""Cells to the levels of a category, and levels to codes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence

import numpy as np

from auctive.arrays import Floats
from auctive.data.labels import label_key
from auctive.data.survey import Measured, Survey, Written
from auctive.data.table import UNSEEN

SLIPS = 0.05
"""The share of a short code's cells that can be in another case by mistake, if more than one."""

_WHOLE = re.compile(r"(?<=\d)\.0+$")
_WORD = re.compile(r"[^\W\d_]{3}")


def levels_of(survey: Written) -> tuple[str, ...]:
    """The values of a column, each by its commonest spelling.

    `Basic`, `BASIC` and `basic.` are one level, unless the column tells short codes apart by their
    case, as with `Aa` and `AA`.
    """
    counts: Counter[str] = Counter()
    known = survey.known
    for text, count in zip(survey.texts(known), survey.counts[known].tolist(), strict=True):
        counts[text] += count
    groups = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], len(text), text.isupper(), text)):
        groups[_folded(text)].append(text)
    for key, (usual, *others) in groups.items():
        recased = sum(counts[text] for text in others if text.casefold() == usual.casefold())
        wordy = _WORD.search(key) and (" " in key or not any(map(str.isdigit, key)))
        if recased > max(SLIPS * counts[usual], counts[usual] >= 3) and not wordy:
            return tuple(sorted(counts))
    return tuple(sorted(spellings[0] for spellings in groups.values()))


def codes(survey: Written, levels: Sequence[str]) -> Floats:
    """Each row's place among `levels`, NaN for a blank, or `UNSEEN`."""
    exact = {level: code for code, level in enumerate(levels)}
    # As written first, since a declared level may be spelt like a blank.
    found = [exact.get(cell) for cell in survey.vocabulary.raw.gather(survey.entries).to_list()]
    known = survey.known
    if missed := [k for k in np.flatnonzero(known) if found[k] is None]:
        texts = survey.texts()
        # The last of these finds 007 from 7, and yes from True.
        for key in (str, _folded, label_key):
            loose = _by_key(levels, key)
            for k in missed:
                found[k] = loose.get(key(texts[k]))
            missed = [k for k in missed if found[k] is None]
            if not missed:
                break
    read = np.array(found, dtype=np.float64)
    read[missed] = UNSEEN
    return read[survey.rows]


def flags(survey: Survey) -> Floats:
    """Each row as 1 or 0, NaN for a blank, or `UNSEEN`."""
    if isinstance(survey, Measured):
        values = survey.values
        return np.where((values == 0) | (values == 1) | np.isnan(values), values, UNSEEN)
    read = survey.vocabulary.booleans[survey.entries]
    return np.where(np.isnan(read) & survey.known, UNSEEN, read)[survey.rows]


def _folded(text: str) -> str:
    return " ".join(_WHOLE.sub("", text).casefold().rstrip(".").split())


def _by_key(levels: Sequence[str], key: Callable[[str], Hashable]) -> dict[Hashable, int]:
    """The code for each key, or nothing where the levels differ in ways that `key` ignores."""
    keyed = {key(level): code for code, level in enumerate(levels)}
    return keyed if len(keyed) == len(levels) else {}
