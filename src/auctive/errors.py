"""The errors that a user can cause and mend."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_LISTED = 40


class AuctiveError(ValueError):
    """Bad input. The message says what is wrong, where, and what to do."""


class NotEnoughLabelsError(AuctiveError):
    """Nothing can be ranked until two classes have been seen."""


def unknown(what: str, name: object, choices: Iterable[object]) -> AuctiveError:
    """The error for a name that is not among `choices`: it lists them and suggests the nearest."""
    names = [str(choice) for choice in choices]
    folded = {choice.casefold(): choice for choice in names}
    wanted = str(name).casefold()
    nearest = get_close_matches(wanted, folded, n=1) or [
        c for c in folded if len(c) > 3 and c in wanted
    ]
    hint = f" Did you mean {folded[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(names[:MOST_LISTED])
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return AuctiveError(f"There is no {what} {name!r}.{hint} Choose from: {listed}{more}.")
