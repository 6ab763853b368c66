"""A digest of a model or a strategy: its settings, and the code that it runs.

Our own code counts by the source of each module that it imports, directly or not, so editing one
model leaves another's runs good. An installed library counts by its version and the defining file.
A user's code counts by its instructions and the values it refers to, which works in notebooks too.
"""

import ast
import dis
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from hashlib import sha256
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import joblib
import numpy as np

PLAIN = (type(None), bool, int, float, complex, str, bytes)
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
NOT_FOLLOWED = ("auctive.experiments", "auctive.data.files")
"""What these do to a run shows in its rows, which have a digest of their own."""


def digest(*things: Any) -> str:
    return _hash(_described(things, {}))


def _hash(described: Any) -> str:
    return sha256(repr(described).encode()).hexdigest()


def _described(thing: Any, met: dict[int, tuple[Any, str]]) -> str:
    if type(thing) in PLAIN:
        return repr(thing)
    if id(thing) not in met:
        # Holding the thing keeps its id from being given to another.
        met[id(thing)] = thing, "itself"
        parts = [_described(part, met) for part in _parts(thing)]
        unordered = isinstance(thing, set | frozenset)
        met[id(thing)] = thing, _hash((type(thing).__name__, sorted(parts) if unordered else parts))
    return met[id(thing)][1]


def _parts(thing: Any) -> Any:
    if type(thing) in (list, tuple, set, frozenset):
        return thing
    if type(thing) is dict:
        return thing.items()
    if isinstance(thing, np.ndarray) and thing.dtype != object:
        return [joblib.hash(thing)]
    if isinstance(thing, ModuleType):
        return [_module_digest(thing.__name__)]
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_consts, thing.co_names
    if isinstance(thing, type | FunctionType):
        return _definition(thing)
    if isinstance(thing, property):
        return [thing.fget]
    if inner := _wrapped(thing):
        return [inner]
    try:
        reduced = thing.__reduce_ex__(4)
    except TypeError:
        return [type(thing)]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _wrapped(thing: Any) -> Any:
    """The function inside a static method, a cache, a cached property or a compiled kernel."""
    if type(thing).__name__ == "cached_property":
        return thing.func
    return getattr(thing, "__wrapped__", None) if hasattr(type(thing), "__get__") else None


def _definition(thing: Any) -> list[Any]:
    home = str(thing.__module__)
    cells = [cell.cell_contents for cell in getattr(thing, "__closure__", None) or ()]
    if home.partition(".")[0] == "auctive" or _is_library(home):
        return [thing.__qualname__, _module_digest(home), *cells]
    if isinstance(thing, type):
        members = {name: value for name, value in vars(thing).items() if _counts(name, value)}
        return [thing.__qualname__, thing.__bases__, members]
    steps = list(_instructions(thing.__code__))
    names = [step.argval for step in steps if step.opname == "LOAD_GLOBAL"]
    used = [thing.__globals__.get(name) for name in names]
    imported = [_module_digest(step.argval) for step in steps if step.opname == "IMPORT_NAME"]
    return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, *cells, *used, *imported]


def _counts(name: str, member: Any) -> bool:
    """Python keeps notes of its own on a class, some of which appear only once it is used."""
    return not name.startswith("__") or isinstance(member, FunctionType)


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


@cache
def _file(module: str) -> Path | None:
    """Where a module's source is, found without running it."""
    if loaded := getattr(sys.modules.get(module), "__file__", None):
        return Path(loaded)
    parent = module.rpartition(".")[0]
    package = _file(parent) if parent else None
    if parent and (package is None or package.name != "__init__.py"):
        return None
    spec = PathFinder.find_spec(module, [str(package.parent)] if package else None)
    return Path(spec.origin) if spec and spec.origin else None


def _is_library(module: str) -> bool:
    top, file = module.partition(".")[0], _file(module)
    installed = file is not None and not LIBRARY_FOLDERS.isdisjoint(file.parts)
    return top != "auctive" and (installed or top in sys.stdlib_module_names)


@cache
def _module_digest(module: str) -> str:
    if _is_library(module):
        file, top = _file(module), sys.modules.get(module.partition(".")[0])
        source = file.read_bytes() if file and file.suffix == ".py" else b""
        return _hash((module, getattr(top, "__version__", None), source))
    sources, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name], imports = _source(name)
            waiting += [other for other in imports if not other.startswith(NOT_FOLLOWED)]
    return _hash(sorted(sources.items()))


@cache
def _source(module: str) -> tuple[str, list[str]]:
    """A module's digest, blind to comments and docstrings, and the modules that it imports."""
    file = _file(module)
    if file is None or file.suffix != ".py" or not file.is_file() or _is_library(module):
        return "", []
    tree, imports = ast.parse(file.read_bytes()), []
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            imports += [origin, *(f"{origin}.{alias.name}" for alias in node.names)]
    shipped = _shipped(file.parent) if module.startswith("auctive.models.") else {}
    return _hash((ast.dump(tree), shipped)), [name for name in imports if _file(name)]


@cache
def _shipped(folder: Path) -> Mapping[str, str]:
    """The digests of the weights and the like that lie beside a model's source."""
    files = [file for file in sorted(folder.iterdir()) if file.is_file() and file.suffix != ".py"]
    return {file.name: _hash(file.read_bytes()) for file in files}
