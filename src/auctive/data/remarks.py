"""Telling the user of a cell or a row that was set aside."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

_unsaid = ContextVar("unsaid", default=False)


def remark(message: str) -> None:
    """Log a warning, which goes to standard error by default. Once, however often rows are read."""
    if not _unsaid.get():
        say_once(message)


@lru_cache(maxsize=1000)
def say_once(message: str) -> None:
    logging.getLogger("auctive").warning(message)


@contextmanager
def without_remarks() -> Iterator[None]:
    """For reading rows again that were remarked on when they came, perhaps by another process."""
    token = _unsaid.set(True)
    try:
        yield
    finally:
        _unsaid.reset(token)
