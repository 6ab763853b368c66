"""Finding columns by their names as people type them."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence

import polars as pl

from auctive.errors import AuctiveError, unknown


def find_column(frame: pl.DataFrame, name: str) -> str:
    """The frame's own spelling of `name`, regardless of letter case and stray spaces."""
    return find_names(frame.columns, [name])[0]


def find_names(names: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """`find_column` for many names at once."""
    found = matching_names(names, wanted)
    for name in wanted:
        if name not in found:
            raise unknown("column", name, names)
    return [found[name] for name in wanted]


def matching_names(names: Sequence[str], wanted: Sequence[str]) -> dict[str, str]:
    """For each of `wanted` that is among `names`, its spelling there."""
    exact = set(names) & set(wanted)
    found = {name: name for name in exact}
    if len(exact) == len(wanted):
        return found
    alike = defaultdict(list)
    for name in names:
        if name not in exact:
            alike[_folded(name)].append(name)
    for name in wanted:
        matches = [] if name in exact else alike.pop(_folded(name), [])
        if len(matches) > 1:
            raise AuctiveError(f"Column {name!r} could be any of {matches}. Spell it exactly.")
        if matches:
            found[name] = matches[0]
    return found


def check_names(names: Sequence[str]) -> None:
    """Polars takes a name such as ^a$ for a pattern, and then finds no such column."""
    for name in names:
        if name.startswith("^") and name.endswith("$"):
            raise AuctiveError(f"A column cannot be named {name!r}. Take off the ^ or the $.")


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
