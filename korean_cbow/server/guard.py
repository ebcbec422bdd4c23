"""Turning every failure into an answer, so that no user's text reaches a log."""

import logging
import traceback
from typing import Any

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from korean_cbow.errors import InputError
from korean_cbow.server.refusals import TooLargeError, UnclearColumnError

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]
_log = logging.getLogger(__name__)


class Guard:
    """Adds the security headers, refuses other sites' pages, and answers for failures."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started = False

        async def send_guarded(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, message["headers"] = True, [*message["headers"], *_HEADERS]
            await send(message)

        answer = self.app
        if scope["method"] == "POST" and _is_from_another_site(scope):
            answer = JSONResponse({"detail": "Other sites' pages may not use this server."}, 403)
        try:
            await answer(scope, receive, send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            problem, status = _problem(error)
            if not started:
                await JSONResponse(problem, status)(scope, receive, send_guarded)


def _is_from_another_site(scope: Scope) -> bool:
    return Headers(scope=scope).get("sec-fetch-site") in ("cross-site", "same-site")


def _problem(error: Exception) -> tuple[dict[str, Any], int]:
    if isinstance(error, UnclearColumnError):
        return {"detail": str(error), "columns": error.columns}, 422
    if isinstance(error, InputError):
        return {"detail": str(error)}, 413 if isinstance(error, TooLargeError) else 422
    # An exception's message may quote the request; its type and its lines of code cannot.
    lines = "".join(traceback.format_tb(error.__traceback__))
    _log.error("A request failed with %s (message withheld):\n%s", type(error).__name__, lines)
    return {"detail": "The server failed. Its log says where."}, 500
