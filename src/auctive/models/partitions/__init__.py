"""Numbers cut into intervals, and categories merged into groups."""

from auctive.models.partitions.transformers import (
    EqualFrequencyDiscretiser,
    EqualWidthDiscretiser,
    MDLDiscretiser,
    MODLDiscretiser,
    MODLGrouper,
)

__all__ = [
    "EqualFrequencyDiscretiser",
    "EqualWidthDiscretiser",
    "MDLDiscretiser",
    "MODLDiscretiser",
    "MODLGrouper",
]
