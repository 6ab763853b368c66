"""Handing out rows: the strategy's picks, with audit rows at random places among them."""

from dataclasses import replace

import numpy as np

from auctive.arrays import Floats, Ints, sample
from auctive.evaluation import design
from auctive.evaluation.record import Record
from auctive.strategies.choose import choose
from auctive.strategies.query import Query, Strategy
from auctive.strategies.simple import Random, Relevance

CANDIDATES = 500
"""An audit draw scores this many rows, or ten for each row drawn if that is more."""


def hand_out(
    strategy: Strategy, query: Query, record: Record, n: int, share: float | None, seed: int
) -> Ints:
    """Up to `n` available rows, noted in the record. Without a `share`, all are audit rows."""
    # Seeded by the count of draws, so that a restored learner does not repeat its luck.
    rng = np.random.default_rng([seed, len(record.draws)])
    n = min(n, len(query.available))
    rows = np.empty(n, dtype=np.int64)
    if not len(rows):
        return rows
    places = np.full(n, True) if share is None else record.audit_places(n, share, rng)
    chances = _draw(replace(query, rng=rng), record, int(places.sum()))
    rows[places] = list(chances)
    rows[~places] = choose(strategy, query.holding(rows[places]), int((~places).sum()))
    record.append(
        {
            "kind": "audit" if share is None else "ask",
            "rows": rows.tolist(),
            "audit": list(chances),
            "chances": list(chances.values()),
            "share": share,
            "pool": len(query.pool),
            "left": len(query.unlabelled),
            "top": reads_from_top(strategy) and _has_model(query),
        }
    )
    return rows


def reads_from_top(strategy: Strategy) -> bool:
    """Whether the strategy's picks should hold at least their share of the positives left."""
    return isinstance(strategy, Relevance | Random)


def _draw(query: Query, record: Record, n: int) -> dict[int, float]:
    """`n` of the available rows, each with its chance as a multiple of a uniform draw's."""
    again = record.handed_back(query.available, len(query.pool), n) if n else {}
    if len(again) == n:
        return again
    rows = sample(query.available, max(CANDIDATES, 10 * n), query.rng)
    rows = rows[~np.isin(rows, list(again))]
    chances: Floats = np.ones(len(rows))
    if _has_model(query):
        chances = design.audit_chances(query.fit.predict(rows).probabilities.astype(np.float64))
    picks = design.draw(chances, n - len(again), query.rng)
    return again | dict(zip(rows[picks].tolist(), chances[picks].round(3).tolist(), strict=True))


def _has_model(query: Query) -> bool:
    return len(np.unique(query.labelled.labels)) > 1
