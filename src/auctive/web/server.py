"""Listening, and the address to give people."""

import signal
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from urllib.parse import urlencode
from zlib import crc32

import uvicorn

from auctive.errors import AuctiveError
from auctive.project.desk import Desk
from auctive.web.api import make_app
from auctive.web.guard import EVERY_ADDRESS, Access

PORTS = range(20_000, 30_000)


def listen(host: str, port: int | None, identity: str) -> socket.socket:
    """A project has a usual port, since a browser keeps unsent labels by host and port."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError):
            usual = PORTS[crc32(identity.encode()) % len(PORTS)]
            return socket.create_server((host, usual), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, OverflowError) as error:
        why = str(getattr(error, "strerror", None) or error).partition(" (while")[0].rstrip(".")
        place = f"{host}, port {port}" if port else host
        raise AuctiveError(f"Cannot listen on {place}: {why}. Check --host and --port.") from None


def serve(
    desk: Desk,
    access: Access,
    port: int | None,
    name: str | None,
    browser: bool,
    announce: Callable[[str], None],
) -> None:
    """Serve until interrupted. `announce` is given the address once it can be opened."""
    config = uvicorn.Config(
        make_app(desk, access, name),
        log_level="error",
        lifespan="off",
        ws="none",
        proxy_headers=False,
        server_header=False,
    )
    # Uvicorn raises a signal again once it has stopped, when the desk has yet to be tidied.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    listener = listen(access.host, port, desk.project.settings.identity)
    with listener, suppress(KeyboardInterrupt):
        # Or else each small answer waits for the browser to acknowledge its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        everywhere, port = access.host in EVERY_ADDRESS, listener.getsockname()[1]
        announce(_address(socket.gethostname() if everywhere else access.host, port, access.token))
        if browser:
            here = "localhost" if everywhere else access.host
            address = _address(here, port, access.ticket, "ticket")
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        uvicorn.Server(config).run([listener])


def _address(host: str, port: int, secret: str | None, called: str = "token") -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/?{urlencode({called: secret})}"
