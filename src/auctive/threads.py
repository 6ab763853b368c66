"""How the cores are shared: one block of rows each, rather than one small product between them."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

ITEMS_WORTH_THREADS = 4

_lock = Lock()
_limits: list[Any] = []


@contextmanager
def single_blas() -> Iterator[None]:
    """Keep BLAS to one thread: on small matrices its threads cost more than they save.

    The limit is the whole process's, so the last caller to leave lifts it.
    """
    with _lock:
        _limits.append(None if _limits else _controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            if (first := _limits.pop()) is not None:
                first.restore_original_limits()


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    with single_blas():
        if len(items) < ITEMS_WORTH_THREADS:
            return [work(item) for item in items]
        with ThreadPoolExecutor(cpu_count()) as pool:
            return list(pool.map(work, items))


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
