"""`auctive label`: from a file to labelling, in a browser or a terminal."""

import os
from collections.abc import Callable
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

from auctive.cli.project_labels import Flag, Name, working
from auctive.cli.terminal import remark
from auctive.errors import AuctiveError

if TYPE_CHECKING:
    from auctive.project.desk import Desk

SHORTEST_TOKEN = 16


def label(
    data: Path,
    /,
    *,
    port: int | None = None,
    host: str = "127.0.0.1",
    no_browser: Flag = False,
    terminal: Flag = False,
    sheet: str | None = None,
    name: Name = None,
) -> None:
    """Label rows one at a time in your browser, while the model learns and picks the next.

    Parameters
    ----------
    data
        A project, or a table or literature export. Its project is made beside it, or resumed.
    port
        The port to listen on. By default, the same one each time for a project.
    host
        The address to listen on. Give this machine's, or 0.0.0.0, to let other machines in.
    no_browser
        Print the address without opening it.
    terminal
        Label here in the terminal, with no server.
    sheet
        The sheet of a workbook.
    """
    from auctive.project.desk import Desk
    from auctive.project.opening import open_or_make
    from auctive.project.recording import person
    from auctive.project.status import progress_sentences

    who = person(name)
    if not host.strip():
        raise AuctiveError("--host is blank. Give an address, or leave it out.")
    with working(f"Reading {data}"):
        project, new = open_or_make(data, sheet, who)
    path = quote(str(project.path))
    with project:
        remark(f"{'Made' if new else 'Resuming'} {project.path}.")
        if not new and project.path != data:
            remark(
                f"It has its own copy of the rows. To bring in new ones: auctive add {path} FILE"
            )
        with Desk(project) as desk:
            if terminal:
                from auctive.cli.label_loop import run

                run(desk, who)
            else:
                _serve(desk, host, port, who, not no_browser)
        remark(progress_sentences(project.progress())[0])
        remark(
            f"To go on: auctive label {path}\nFor the ranking: auctive rank {path} -o ranked.csv"
        )


def _serve(desk: "Desk", host: str, port: int | None, who: str, browser: bool) -> None:
    from auctive.web.guard import Access
    from auctive.web.server import serve

    access = Access(host)
    access.token = os.environ.get("AUCTIVE_TOKEN") or access.token
    if len(access.token) < SHORTEST_TOKEN or not access.token.isascii():
        raise AuctiveError(f"AUCTIVE_TOKEN needs {SHORTEST_TOKEN} or more ASCII characters.")

    def announce(address: str) -> None:
        if access.shared:
            remark("Anyone with this address can read and label the rows. It is not encrypted.")
        remark("Label at this address, and press Ctrl+C here when you have finished:")
        print(address, flush=True)

    serve(desk, access, port, who, browser, announce)


COMMANDS: list[Callable[..., None]] = [label]
