"""How strategies refuse tasks that they cannot work with."""

from auctive.errors import AuctiveError
from auctive.strategies.query import Query


def check_two_classes(name: str, query: Query) -> None:
    if query.labelled.n_classes > 2:
        raise AuctiveError(
            f"{name} needs one positive class, but there are {query.labelled.n_classes} classes. "
            "Name the class to rank first with positive=, or use a strategy such as closest."
        )
