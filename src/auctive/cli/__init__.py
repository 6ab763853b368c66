"""The command line. Commands import the numerical libraries only when they run."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from cyclopts import App

from auctive import __version__
from auctive.errors import AuctiveError

COMMAND_MODULES = ("simulate", "label", "project", "compare")
"""Each has `COMMANDS`, a list of functions, shown in this order."""


def build_app() -> App:
    app = App(
        name="auctive",
        version=__version__,
        help="Rank many rows with few labels: it picks the rows whose labels raise ROC AUC most.",
        result_action="return_value",
    )
    modules = [import_module(f"auctive.cli.{name}") for name in COMMAND_MODULES]
    for place, command in enumerate(c for module in modules for c in module.COMMANDS):
        app.command(command, sort_key=place)
    return app


def main(arguments: Sequence[str] | None = None) -> None:
    # The collector's passes over the libraries being imported take a third of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        build_app()(arguments)
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted. Python flushes once more on the way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except AuctiveError as error:
        sys.exit(f"auctive: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"auctive: {place}{error.strerror or error}")
