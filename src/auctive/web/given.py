"""What a request says, checked once."""

import json
from collections.abc import Mapping
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import Request

from auctive.errors import AuctiveError

LARGEST_BODY = 2_000_000
LARGEST_NUMBER = 2**53


class Given:
    """The values in a query or a JSON body. Each method refuses one of the wrong type."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self._values = values

    def text(self, name: str) -> str | None:
        value = self._values.get(name)
        if value is not None and not isinstance(value, str):
            raise AuctiveError(f"{name} must be text.")
        return value

    def number(self, name: str, most: int = LARGEST_NUMBER) -> int | None:
        value = self._values.get(name)
        if isinstance(value, str) and value.isdecimal() and len(value) < 20:
            value = int(value)
        if value is not None and not (type(value) is int and 0 <= value <= most):
            limit = ", 0 or more" if most == LARGEST_NUMBER else f" from 0 to {most:,}"
            raise AuctiveError(f"{name} must be a whole number{limit}.")
        return value

    def several(self, name: str, kind: type) -> list[Any] | None:
        value = self._values.get(name)
        if value is not None and not (type(value) is list and all(type(v) is kind for v in value)):
            raise AuctiveError(f"{name} must be a list of {'text' if kind is str else 'numbers'}.")
        return value

    def need(self, *names: str) -> None:
        for name in names:
            if self._values.get(name) is None:
                raise AuctiveError(f"The request needs {name}.")


async def read(request: Request) -> Given:
    if request.method != "POST":
        return Given({**request.query_params, **request.path_params})
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY:
            raise HTTPException(413, f"A request may have up to {LARGEST_BODY:,} bytes.")
    try:
        values = json.loads(body or b"{}")
        # JSON can spell half of a character, which could not be stored.
        json.dumps(values, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        values = None
    if not isinstance(values, dict):
        raise AuctiveError("The body must be a JSON object, in UTF-8.")
    return Given(values)
