"""The one table of strategy names."""

from pkgutil import resolve_name
from typing import Any

from auctive.errors import AuctiveError, unknown

_LOOKING_AHEAD: dict[str, tuple[str, dict[str, Any]]] = {
    "ers": ("ahead:ErrorReduction", {}),
    "ers-01": ("ahead:ErrorReduction", {"loss": "zero-one"}),
    "estauc": ("ahead:EstimatedAUC", {}),
    "rar": ("ahead:RankReinforcing", {}),
    "rar-margin": ("ahead:RankReinforcing", {"ties": "margin"}),
}

# A class is named, not imported, so that listing the choices costs nothing.
STRATEGIES: dict[str, tuple[str, dict[str, Any]]] = {
    "auto": ("auto:Auto", {}),
    "random": ("simple:Random", {}),
    "closest": ("simple:Closest", {}),
    "relevance": ("simple:Relevance", {}),
    "committee": ("committee:Committee", {}),
    "ranc": ("ranks:RankClimbing", {}),
    "rasp": ("ranks:RankSampling", {}),
    "random-cs": ("simple:RandomClosest", {}),
    **_LOOKING_AHEAD,
    **{
        f"{name}-cs": (path, settings | {"closest": True, "candidates": 100})
        for name, (path, settings) in _LOOKING_AHEAD.items()
    },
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
