"""Our strategies inside scikit-activeml, and theirs inside ours."""

from importlib.util import find_spec

if find_spec("skactiveml") is None:
    raise ImportError("auctive.interop needs an extra. Run: pip install 'auctive[skactiveml]'")

from auctive.interop.ours import AuctiveSampling
from auctive.interop.theirs import FromSkactiveml

__all__ = ["AuctiveSampling", "FromSkactiveml"]
