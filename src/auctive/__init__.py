"""Active learning for ranking: label the rows that raise ROC AUC most."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from auctive.data.files import read_table as read_table
    from auctive.errors import AuctiveError as AuctiveError
    from auctive.errors import NotEnoughLabelsError as NotEnoughLabelsError
    from auctive.experiments import compare as compare
    from auctive.learner import ActiveLearner as ActiveLearner
    from auctive.models.gp import AutoClassifier as AutoClassifier
    from auctive.models.names import make_model as make_model
    from auctive.project import Project as Project
    from auctive.strategies.names import make_strategy as make_strategy

__version__ = "0.1.0"

# Loaded on first use, so that the command line starts without the numerical libraries.
_HOMES = {
    "ActiveLearner": "learner",
    "AuctiveError": "errors",
    "AutoClassifier": "models.gp",
    "NotEnoughLabelsError": "errors",
    "Project": "project",
    "compare": "experiments",
    "make_model": "models.names",
    "make_strategy": "strategies.names",
    "read_table": "data.files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'auctive' has no attribute {name!r}")
    return getattr(import_module(f"auctive.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
