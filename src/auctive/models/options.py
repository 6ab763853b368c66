"""Checks of parameters. A learner makes them when it is fitted."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
from sklearn.utils import check_random_state

from auctive.errors import AuctiveError, unknown

Choice = TypeVar("Choice")


def whole(name: str, value: Any, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise AuctiveError(f"{name} is a whole number, {least} or more, not {value!r}.")
    return int(value)


def within(name: str, value: Any, low: float, high: float) -> float:
    if not isinstance(value, Real) or not low <= float(value) <= high:
        raise AuctiveError(f"{name} is a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def chosen(name: str, value: Any, choices: Mapping[str, Choice]) -> Choice:
    if not isinstance(value, str) or value not in choices:
        raise unknown(f"{name}= method", value, choices)
    return choices[value]


def generator(random_state: Any) -> np.random.Generator:
    """A generator from any `random_state` that scikit-learn or NumPy takes."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        random_state = check_random_state(random_state).randint(2**31 - 1)
    return np.random.default_rng(random_state)
