"""How loops are compiled: on first use, cached on disk, and free of the interpreter lock."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a free function over plain arrays, with exact floating-point arithmetic."""
    return _compile(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """Compile a function whose sums may be reordered, so that its loops use vector units."""
    return _compile(function, fastmath={"reassoc", "contract", "arcp", "nsz"})


def _compile(function: Function, **options: Any) -> Function:
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:
        # Neither the package's folder nor the user's cache folder can be written to.
        return cast(Function, numba.njit(**options)(function))
