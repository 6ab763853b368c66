"""The routes. Each passes a request to the project and gives back what it says."""

from collections.abc import Callable
from dataclasses import dataclass
from mimetypes import add_type
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from auctive.data.files import table_bytes
from auctive.errors import AuctiveError
from auctive.project import StoreError, cards, opening
from auctive.project.desk import Desk
from auctive.project.recording import person
from auctive.project.settings import Goal
from auctive.web.given import Given, read
from auctive.web.guard import Access, Guard

STATIC = Path(__file__).parent / "static"
MOST_ROWS, MOST_SECONDS = 500, 60


@dataclass(frozen=True)
class Api:
    desk: Desk
    access: Access
    name: str | None

    def page(self, _: Given) -> Response:
        return FileResponse(STATIC / "index.html")

    def project(self, _: Given) -> dict[str, Any]:
        name = None if self.access.shared else person(self.name)
        return opening.describe(self.desk.project) | {"who": name}

    def questions(self, _: Given) -> dict[str, Any]:
        return opening.questions(self.desk.project)

    def set_up(self, given: Given) -> dict[str, Any]:
        classes, ignore = given.several("classes", str) or [], given.several("ignore", str)
        goal = cast(Goal | None, given.text("goal"))
        opening.set_up(self.desk.project, classes, ignore, goal, given.text("label"))
        return self.project(given)

    def next(self, given: Given) -> dict[str, Any]:
        wait, project = given.number("wait", MOST_SECONDS), self.desk.project
        have = given.several("have", int) or []
        queue = self.desk.queue(self._seat(given), have, MOST_SECONDS if wait is None else wait)
        rows = cards.cards(project, list(queue.rows))
        return {
            "rows": [card | {"chosen_after": queue.rows[card["row"]]} for card in rows],
            "done": queue.done,
            "can_stop": self.desk.reports.can_stop,
            "counts": project.progress(),
        }

    def label(self, given: Given) -> dict[str, Any]:
        given.need("label")
        return self._answer(given, given.text("label"))

    def skip(self, given: Given) -> dict[str, Any]:
        return self._answer(given, None)

    def undo(self, given: Given) -> dict[str, Any]:
        seat, row = self._seat(given), given.number("row")
        undone = self.desk.undo(seat, row, who=self._who(given), key=given.text("key"))
        taken = [{"row": entry.row, "label": entry.label} for entry in undone]
        return {"undone": taken, "counts": self.desk.project.progress()}

    def search(self, given: Given) -> dict[str, Any]:
        limit = given.number("limit", MOST_ROWS) or 50
        return {"rows": cards.found(self.desk.project, given.text("text") or "", limit)}

    def history(self, given: Given) -> dict[str, Any]:
        chosen = given.text("who"), given.text("label"), bool(given.number("skipped", 1))
        part = given.number("start") or 0, given.number("limit", MOST_ROWS) or 50
        return cards.history(self.desk.project, *chosen, *part)

    def progress(self, _: Given) -> dict[str, Any]:
        return self.desk.reports.progress()

    def download(self, given: Given) -> Response:
        table, suffix = str(given.text("table")), str(given.text("suffix"))
        name = quote(f"{self.desk.project.path.stem}-{table}.{suffix}", safe="")
        return Response(
            table_bytes(self.desk.reports.table(table), suffix),
            media_type="application/octet-stream",
            headers={"Content-Disposition": f"attachment; filename*=UTF-8''{name}"},
        )

    def _answer(self, given: Given, label: str | None) -> dict[str, Any]:
        given.need("row")
        seat, row = self._seat(given), cast(int, given.number("row"))
        note, key = given.text("note"), given.text("key")
        told = self.desk.answer(seat, row, label, who=self._who(given), note=note, key=key)
        return {"repeated": bool(told.repeated), "counts": self.desk.project.progress()}

    def _who(self, given: Given) -> str:
        return person(given.text("who") or self.name)

    def _seat(self, given: Given) -> str:
        return given.text("seat") or self._who(given)


def make_app(desk: Desk, access: Access, name: str | None = None) -> ASGIApp:
    # Windows takes types from its registry, where scripts are often plain text.
    add_type("text/javascript", ".js")
    api = Api(desk, access, name)
    routes = [
        _route("GET", "/", api.page),
        _route("GET", "/api/project", api.project),
        _route("GET", "/api/setup", api.questions),
        _route("POST", "/api/setup", api.set_up),
        _route("POST", "/api/next", api.next),
        _route("POST", "/api/label", api.label),
        _route("POST", "/api/skip", api.skip),
        _route("POST", "/api/undo", api.undo),
        _route("GET", "/api/search", api.search),
        _route("GET", "/api/history", api.history),
        _route("GET", "/api/progress", api.progress),
        _route("GET", "/api/download/{table}.{suffix}", api.download),
        Mount("/static", StaticFiles(directory=STATIC)),
    ]
    handlers = dict.fromkeys((AuctiveError, HTTPException, Exception), _explain)
    return Guard(Starlette(routes=routes, exception_handlers=handlers), access)


def _route(method: str, path: str, act: Callable[[Given], Any]) -> Route:
    async def endpoint(request: Request) -> Response:
        result = await run_in_threadpool(act, await read(request))
        return result if isinstance(result, Response) else JSONResponse(result)

    return Route(path, endpoint, methods=[method])


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code)
    if isinstance(error, AuctiveError):
        return JSONResponse({"error": str(error)}, 503 if isinstance(error, StoreError) else 400)
    return JSONResponse({"error": "auctive met a fault. Its terminal has the details."}, 500)
