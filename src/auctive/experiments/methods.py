"""A model and a strategy, ours or the user's, as a method for the simulation loop."""

import ast
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from importlib.metadata import version
from pkgutil import resolve_name
from typing import Any

import numpy as np

from auctive.arrays import Floats, Ints
from auctive.data.table import Table
from auctive.errors import AuctiveError
from auctive.experiments import loop
from auctive.experiments.identity import digest
from auctive.learner import ActiveLearner
from auctive.models.names import make_model
from auctive.strategies.names import make_strategy

LIBRARIES = {name: version(name) for name in ("numba", "numpy", "polars", "scikit-learn", "scipy")}


@dataclass(frozen=True, eq=False)
class Active:
    """An `ActiveLearner` on the whole pool. `options` are further arguments to it."""

    name: str
    model: Any
    strategy: Any
    options: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, model: Any, strategy: Any, **options: Any) -> "Active":
        """From names or objects."""
        name = f"{name_of(model)}, {name_of(strategy)}"
        return cls(name, model_from(model), strategy_from(strategy), options)

    def start(self, pool: Table, n_classes: int, seed: int) -> loop.Learner:
        task: dict[str, Any] = {"classes": range(n_classes)} if n_classes > 2 else {"positive": 1}
        return ActiveLearner(
            pool, self.model, self.strategy, random_state=seed, **task, **self.options
        )

    def identity(self) -> str:
        return self._identity

    @cached_property
    def _identity(self) -> str:
        return digest(type(self), self.model, self.strategy, dict(self.options), loop, LIBRARIES)


class Passive(Active):
    """Takes the pool's rows in order, and shows the model none until it is labelled."""

    def start(self, pool: Table, n_classes: int, seed: int) -> loop.Learner:
        return PassiveLearner(pool, lambda rows: Active.start(self, rows, n_classes, seed))


class PassiveLearner:
    def __init__(self, pool: Table, learner_on: Callable[[Table], loop.Learner]) -> None:
        self._pool, self._learner_on = pool, learner_on
        self._labels = np.full(len(pool), -1)

    def ask(self, n: int) -> Ints:
        return np.flatnonzero(self._labels < 0)[:n]

    def tell(self, rows: Ints, labels: Ints) -> None:
        self._labels[rows] = labels

    def scores(self, X: Table) -> Floats:
        known = np.flatnonzero(self._labels >= 0)
        learner = self._learner_on(self._pool.take(known))
        learner.tell(np.arange(len(known)), self._labels[known])
        return learner.scores(X)


def name_of(given: Any) -> str:
    if isinstance(given, str):
        path, bracket, settings = given.partition("(")
        return path.rpartition(":")[2] + bracket + settings
    if steps := getattr(given, "steps", None):
        return f"{name_of(steps[-1][1])} pipeline"
    return type(given).__name__


def model_from(given: Any) -> Any:
    model = _made(given, make_model)
    if isinstance(model, type) or not hasattr(model, "fit"):
        raise AuctiveError(f"A model is a name or a scikit-learn classifier, not {given!r}.")
    return model


def strategy_from(given: Any) -> Any:
    strategy = _made(given, make_strategy)
    if isinstance(strategy, type) or not hasattr(strategy, "pick"):
        raise AuctiveError(f"A strategy is a name or an object with pick, not {given!r}.")
    return strategy


def _made(given: Any, make: Callable[..., Any]) -> Any:
    """The object for `name` or `module:Name`, either with settings such as `svm(C=10)`."""
    if not isinstance(given, str):
        return given
    name, bracket, rest = given.partition("(")
    settings = _settings(given, bracket + rest) if bracket else {}
    try:
        if ":" not in name:
            return make(name, **settings)
        found = resolve_name(name.replace(".py:", ":"))
        return found(**settings) if callable(found) else found
    except AuctiveError:
        raise
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise AuctiveError(f"Cannot make {given!r}: {error}") from error


def _settings(given: str, arguments: str) -> dict[str, Any]:
    try:
        call = ast.parse(f"name{arguments}", mode="eval").body
        if isinstance(call, ast.Call) and not call.args:
            return {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
    except (SyntaxError, ValueError):
        pass
    raise AuctiveError(
        f"Cannot read the settings in {given!r}. Write them as name(size=3, kind='text')."
    )
