"""The one table of strategy names."""

from pkgutil import resolve_name
from typing import Any

from auctive.errors import AuctiveError, unknown

# A class is named, not imported, so that listing the choices costs nothing.
STRATEGIES: dict[str, tuple[str, dict[str, Any]]] = {
    "auto": ("auto:Auto", {}),
    "random": ("simple:Random", {}),
    "closest": ("simple:Closest", {}),
}


def make_strategy(name: str, **options: Any) -> Any:
    """The strategy of that name, with any of its settings changed by `options`."""
    if name not in STRATEGIES:
        raise unknown("strategy", name, STRATEGIES)
    path, settings = STRATEGIES[name]
    try:
        return resolve_name(f"auctive.strategies.{path}")(**settings | options)
    except TypeError as error:
        raise AuctiveError(f"The strategy {name!r} does not take those options: {error}") from None
