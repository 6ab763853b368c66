"""What holds for every strategy: explore until there is a model, and take one of any copies."""

from dataclasses import replace

import numpy as np

from auctive.arrays import Ints
from auctive.data.copies import fingerprints, pool_fingerprints, wordless
from auctive.errors import AuctiveError
from auctive.strategies.explore import Explore
from auctive.strategies.query import Query, Strategy
from auctive.strategies.simple import Relevance


def choose(strategy: Strategy, query: Query, n: int) -> Ints:
    """`n` of the available rows, with no two alike while others remain."""
    if getattr(strategy, "needs_model", True) and len(np.unique(query.labelled.labels)) < 2:
        strategy = Explore()
    chosen, fresh = np.empty(0, dtype=np.int64), query.available
    while len(chosen) < n:
        asked = replace(query, available=fresh, pending=np.append(query.pending, chosen))
        picks = _checked(strategy, asked, min(n - len(chosen), len(fresh)))
        if len(picks) > 1:
            picked = query.pool.take(picks)
            _, firsts = np.unique(fingerprints(picked), return_index=True)
            if isinstance(strategy, Relevance):
                # Records that have lost their text look alike, but each has to be read.
                firsts = np.union1d(firsts, np.flatnonzero(wordless(picked)))
            picks = picks[np.sort(firsts)]
        chosen = np.append(chosen, picks)
        if len(chosen) < n:
            prints = pool_fingerprints(query.pool)
            fresh = fresh[~np.isin(prints[fresh], prints[picks])]
            if not len(fresh):
                copies = np.setdiff1d(query.available, chosen)
                return np.append(chosen, query.rng.choice(copies, n - len(chosen), replace=False))
    return chosen


def _checked(strategy: Strategy, query: Query, n: int) -> Ints:
    picks = np.asarray(strategy.pick(query, n))
    if picks.shape == (n,) and picks.dtype.kind in "iu" and len(np.unique(picks)) == n:
        places = query.available.searchsorted(picks).clip(max=len(query.available) - 1)
        if (query.available[places] == picks).all():
            return picks.astype(np.int64)
    raise AuctiveError(
        f"{type(strategy).__name__}.pick must return {n} different rows of query.available, "
        f"but it returned {picks!r}."
    )
