"""The columns that auctive adds to a user's files, and small turns of phrase."""

from collections.abc import Sequence

OWN = "auctive_"
ROW = "auctive_row"
CHECK = "auctive_check"
LABEL = "auctive_label"
NOTE = "auctive_note"
SCORE = "auctive_score"
CLASS = "auctive_class"
WHY = "auctive_why"

NOTHING = "Nothing was recorded."


def printable(text: str) -> str:
    """Without the characters that a terminal would obey, or that cannot be stored."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def listed(items: Sequence[str], most: int = 10, last: str = "and") -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    shown = list(items) if len(items) <= most else [*items[:most], f"{len(items) - most:,} more"]
    return printable(f" {last} ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]])))
