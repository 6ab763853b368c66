"""Progress and remarks, which go to standard error so that tables can be piped."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def console(*, stderr: bool = False) -> Console:
    """A console that prints the user's text as it is, never as markup."""
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def remark(text: str) -> None:
    console(stderr=True).print(text, soft_wrap=True)


@contextmanager
def progress(description: str) -> Iterator[Callable[[int, int], None]]:
    """A bar with the time left. It gives a function to call with the work done and the total."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console(stderr=True)) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
