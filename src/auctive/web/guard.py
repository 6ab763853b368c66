"""Who may talk to the server, and what a browser may do with its answers."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from secrets import compare_digest, token_urlsafe
from socket import gethostname
from urllib.parse import urlencode, urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
EVERY_ADDRESS = ("0.0.0.0", "::")
THIS_MACHINE = ("127.0.0.1", "::1", "localhost")


@dataclass
class Access:
    host: str = "127.0.0.1"
    token: str = field(default_factory=lambda: token_urlsafe(24))
    ticket: str | None = field(default_factory=lambda: token_urlsafe(24))
    """Buys the token once. It goes on the browser's command line, which other users can read."""

    @property
    def shared(self) -> bool:
        """Whether other people may be expected, who must then give their names."""
        return self.host not in THIS_MACHINE

    def knows(self, host: str) -> bool:
        """Whether a Host header names this server, rather than a site that points its name here."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if self.host not in EVERY_ADDRESS:
                return name == self.host.lower() or (not self.shared and name in THIS_MACHINE)
            own = gethostname().lower()
            return name in ("localhost", own, f"{own}.local") or bool(ip_address(name))
        except ValueError:
            return False


class Guard:
    """Stands before every route. Only the page's own scripts and styles need no token."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        answer = self._instead(Request(scope)) or self.app
        await answer(scope, receive, send_with_headers)

    def _instead(self, request: Request) -> Response | None:
        access, path, host = self.access, request.scope["path"], request.headers.get("host", "")
        if not access.knows(host):
            return _refusal(path, "This server does not go by that name. See --host.")
        if request.headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            return _refusal(path, "Requests from other sites are refused.")
        if path.startswith("/static/"):
            return None
        if path == "/" and _same(request.query_params.get("ticket"), access.ticket):
            access.ticket = None
            return RedirectResponse(f"/?{urlencode({'token': access.token})}", 303)
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        if _same(bearer or request.query_params.get("token"), access.token):
            return None
        return _refusal(
            path,
            "The token is missing or out of date. Open the whole address that `auctive label` "
            "printed when it last started.",
        )


def _same(given: str | None, secret: str | None) -> bool:
    return bool(given and secret and compare_digest(given.encode(), secret.encode()))


def _refusal(path: str, why: str) -> Response:
    if path.startswith("/api/"):
        return JSONResponse({"error": why}, 403)
    return PlainTextResponse(why, 403)
