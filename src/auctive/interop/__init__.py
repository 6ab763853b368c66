"""Our strategies inside scikit-activeml, and theirs inside ours."""

from importlib.util import find_spec

from auctive.phrases import needs_extra

if find_spec("skactiveml") is None:
    raise ImportError(needs_extra("auctive.interop", "skactiveml"))

from auctive.interop.ours import AuctiveSampling
from auctive.interop.theirs import FromSkactiveml

__all__ = ["AuctiveSampling", "FromSkactiveml"]
