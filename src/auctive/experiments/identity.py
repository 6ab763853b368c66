"""A digest of a model or a strategy: its settings, and the code that it runs.

A user's classes and functions count by their instructions and the values that they refer to. That
works in a notebook too, and is blind to the rest of the script that defines them.
"""

import copyreg
import dis
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from types import CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import joblib
import numpy as np

from auctive.experiments.source_code import hashed, is_library, module_digest
from auctive.models.names import MODELS
from auctive.strategies.names import STRATEGIES

PLAIN = (type(None), bool, int, float, complex, bytes)


def digest(*things: Any) -> str:
    return hashed(_described(things, {}))


def _described(thing: Any, met: dict[int, tuple[Any, str]]) -> str:
    if type(thing) is str:
        return repr((thing, *map(module_digest, _modules_named(thing))))
    if type(thing) in PLAIN:
        return repr(thing)
    if id(thing) not in met:
        # Holding the thing keeps its id from being given to another.
        met[id(thing)] = thing, "itself"
        parts = [_described(part, met) for part in _parts(thing)]
        unordered = isinstance(thing, set | frozenset)
        met[id(thing)] = (
            thing,
            hashed((type(thing).__name__, sorted(parts) if unordered else parts)),
        )
    return met[id(thing)][1]


def _modules_named(text: str) -> Iterator[str]:
    """A wrapper may hold a model or a strategy by its name alone."""
    for package, names in (("models", MODELS), ("strategies", STRATEGIES)):
        if text in names:
            yield f"auctive.{package}.{names[text][0].partition(':')[0]}"


def _parts(thing: Any) -> Any:
    if type(thing) in (list, tuple, set, frozenset):
        return thing
    if type(thing) in (dict, MappingProxyType):
        return thing.items()
    if isinstance(thing, np.ndarray) and thing.dtype != object:
        return [joblib.hash(thing)]
    if isinstance(thing, ModuleType):
        return [module_digest(thing.__name__)]
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_consts, thing.co_names
    if isinstance(thing, type | FunctionType):
        return _definition(thing)
    if isinstance(thing, property):
        return [thing.fget]
    if inner := _wrapped(thing):
        return [inner]
    try:
        reduce: Any = copyreg.dispatch_table.get(type(thing))
        reduced = reduce(thing) if reduce else thing.__reduce_ex__(4)
    except Exception:
        # What cannot be pickled, such as a lock or a connection, shows no settings.
        return [type(thing)]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _wrapped(thing: Any) -> Any:
    """The function inside a static method, a cache, a cached property or a compiled kernel."""
    if isinstance(thing, cached_property):
        return thing.func
    return getattr(thing, "__wrapped__", None) if hasattr(type(thing), "__get__") else None


def _definition(thing: Any) -> list[Any]:
    home = str(thing.__module__)
    cells = []
    for cell in getattr(thing, "__closure__", None) or ():
        with suppress(ValueError):  # The variable has no value yet.
            cells.append(cell.cell_contents)
    if home.partition(".")[0] == "auctive" or is_library(home):
        return [thing.__qualname__, module_digest(home), *cells]
    if isinstance(thing, type):
        members = {name: value for name, value in vars(thing).items() if _counts(name, value)}
        return [thing.__qualname__, thing.__bases__, members]
    steps = list(_instructions(thing.__code__))
    names = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    used = [thing.__globals__.get(name) for name in names]
    modules = [step.argval for step in steps if step.opname == "IMPORT_NAME"]
    # Its own module's source resolves the relative imports, where it has any source.
    imported = [module_digest(name) for name in (*modules, home) if modules and name]
    return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, *cells, *used, *imported]


def _counts(name: str, member: Any) -> bool:
    """Python keeps notes of its own on a class, some of which appear only once it is used."""
    return not name.startswith("__") or isinstance(member, FunctionType)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)
