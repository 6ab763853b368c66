"""Telling the user of a cell or a row that was set aside."""

import logging
from functools import lru_cache


@lru_cache(maxsize=1000)
def remark(message: str) -> None:
    """Log a warning, which goes to standard error by default. Once, however often rows are read."""
    logging.getLogger("auctive").warning(message)
