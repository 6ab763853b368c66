"""Digests of modules' source.

Our own code and a user's count with every module that they import, directly or not, so editing one
model leaves another's runs good. An installed library counts by its version and the one file.
"""

import ast
import sys
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
NOT_FOLLOWED = ("auctive.experiments", "auctive.data.files", "auctive.strategies.stream")
"""What the first two do shows in a run's rows, which have their own digest. No run has a stream."""


def hashed(described: Any) -> str:
    return sha256(repr(described).encode()).hexdigest()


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


def is_library(module: str) -> bool:
    top, file = module.partition(".")[0], _file(module)
    installed = file is not None and not LIBRARY_FOLDERS.isdisjoint(file.parts)
    return top not in ("auctive", "__main__") and (installed or top in sys.stdlib_module_names)


@cache
def module_digest(module: str) -> str:
    if is_library(module):
        file, top = _file(module), sys.modules.get(module.partition(".")[0])
        source = file.read_bytes() if file and file.suffix == ".py" else b""
        return hashed((module, getattr(top, "__version__", None), source))
    sources, waiting = {}, [module]
    while waiting:
        name = waiting.pop()
        if name not in sources:
            sources[name], imports = _source(name)
            waiting += [other for other in imports if not other.startswith(NOT_FOLLOWED)]
    return hashed(sorted(sources.items()))


@cache
def _source(module: str) -> tuple[str, list[str]]:
    """A module's digest, blind to comments and docstrings, and the modules that it imports."""
    file = _file(module)
    if file is None or file.suffix != ".py" or not file.is_file() or is_library(module):
        return "", []
    tree, imports = ast.parse(file.read_bytes()), []
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = None
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            origin = resolve_name("." * node.level + (node.module or ""), package)
            imports += [origin, *(f"{origin}.{alias.name}" for alias in node.names)]
    shipped = _shipped(file.parent) if module.startswith("auctive.models.") else {}
    return hashed((ast.dump(tree), shipped)), [name for name in imports if _file(name)]


@cache
def _shipped(folder: Path) -> Mapping[str, str]:
    """The digests of the weights and the like that lie beside a model's source."""
    files = [file for file in sorted(folder.iterdir()) if file.is_file() and file.suffix != ".py"]
    return {file.name: hashed(file.read_bytes()) for file in files}
