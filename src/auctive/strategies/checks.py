"""How strategies refuse settings and tasks that they cannot work with."""

from numbers import Integral

from auctive.errors import AuctiveError
from auctive.strategies.query import Query


def check_count(option: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise AuctiveError(f"{option}= takes a whole number, {least} or more, not {value!r}.")


def check_two_classes(name: str, query: Query) -> None:
    if query.labelled.n_classes > 2:
        raise AuctiveError(
            f"{name} needs one positive class, but there are {query.labelled.n_classes} classes. "
            "Name the class to rank first with positive=, or use a strategy such as closest."
        )
