"""The one costly term of an entropy."""

import math

import numpy as np
from scipy.special import xlogy

from auctive.compiled import kernel

_TABLED = 4096
_TABLE = xlogy(np.arange(_TABLED), np.arange(_TABLED))


@kernel
def x_log_x(x: float) -> float:
    """x ln x, and 0 from 0 down. Most weights are small whole numbers, which are looked up."""
    if x <= 0:
        return 0.0
    if x < _TABLED and x == int(x):
        return _TABLE[int(x)]
    return x * math.log(x)
