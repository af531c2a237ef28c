"""Lets in only this machine's own browser tab, or a script that has the token."""

import re
import secrets
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost")
STATIC = Path(__file__).with_name("static")
# The page's own files hold no data.
PUBLIC = {"/", *(f"/{path.relative_to(STATIC).as_posix()}" for path in STATIC.rglob("*.*"))}
UPLOADS = re.compile(r"/api/jobs|/api/documents/\d+/pages/\d+/scan")  # which count their own bytes
LARGEST_JSON = 1 << 20
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'; base-uri 'none'; "
        "form-action 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Access:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._authorization = app, f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: MutableMapping[str, Any]) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        answer = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if host.partition(":")[0] not in LOOPBACK_NAMES:
            return 403, "this server answers only as 127.0.0.1 or localhost"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "requests from other sites are refused"
        given = headers.get("authorization", "").encode()
        if scope["path"] not in PUBLIC and not secrets.compare_digest(given, self._authorization):
            return (
                401,
                "open the link that `everypage serve` printed, or send its token as a bearer token",
            )
        if not UPLOADS.fullmatch(scope["path"]) and (
            "transfer-encoding" in headers or int(headers.get("content-length", 0)) > LARGEST_JSON
        ):
            return 413, "the request is too large, or does not state its length"
        return None
