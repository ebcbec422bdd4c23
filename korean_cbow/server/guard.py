"""Turning every failure into an answer in the client's language. No user's text reaches a log."""

import logging
import re
import traceback
from collections.abc import Callable
from typing import Any

from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from korean_cbow.errors import ConflictError, InputError
from korean_cbow.messages import LANGUAGES, Message, as_parameter, speaking
from korean_cbow.server.limits import TooLargeError
from korean_cbow.tables.cells import without_surrogates
from korean_cbow.tables.table import ChoiceError

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    b"font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    b"frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]
_FIELD_TITLES = {  # As in page/index.html.
    "text_column": Message("Text column"),
    "sheet": Message("Sheet"),
    "header": Message("A header"),
    "no_header": Message("An example"),
    "encoding": Message("Encoding"),
    "min_probability": Message("Minimum probability"),
}
_STATUSES = {TooLargeError: 413, ConflictError: 409, InputError: 422}
_log = logging.getLogger(__name__)


class Guard:
    """Adds the security headers, refuses other sites' pages, and answers for failures."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        started = False

        async def send_guarded(message: Any) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started, message["headers"] = True, [*message["headers"], *_HEADERS]
            await send(message)

        answer, site = self.app, Headers(scope=scope).get("sec-fetch-site")
        if scope["method"] == "POST" and site in ("cross-site", "same-site"):
            answer = _answer(Message("Other sites' pages may not use this server."), 403, scope)
        try:
            await answer(scope, receive, send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:
            answer = _answer_for(error, scope)
            if not started:
                await answer(scope, receive, send_guarded)


def worded(message: Message, scope: Scope, longest: int | None = None) -> str | dict[str, str]:
    """For the page, in every language and with its fields' titles, so that its switch can choose.

    Other clients get the first language of ours in Accept-Language, else the server's.
    """

    def say(language: str, spell_option: Callable[[str], str]) -> str:
        with speaking(language, spell_option):
            return without_surrogates(str(message))[:longest]

    if "x-page" in (headers := Headers(scope=scope)):
        return {language: say(language, _field_title) for language in LANGUAGES}
    asked = re.findall(r"(?:^|,) *([a-z]+)", headers.get("accept-language", "").lower())
    return say(
        next(filter(LANGUAGES.__contains__, asked), scope["app"].state.language), as_parameter
    )


def _field_title(option: str) -> str:
    return f"“{_FIELD_TITLES.get(option, option)}”"


def _answer_for(error: Exception, scope: Scope) -> JSONResponse:
    if isinstance(error, ChoiceError):
        option, pairs = error.option, error.choices
        choices = [{"value": value, "title": title} for value, title in pairs]
        columns = [{option: value, "title": title} for value, title in pairs]
        more = {"columns": columns} if option == "text_column" else {}
        return _answer(error.message, 422, scope, option=option, choices=choices, **more)
    if isinstance(error, InputError):
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        return _answer(error.message, status, scope)
    # An exception's message may quote the request; its type and its lines of code cannot.
    lines = "".join(traceback.format_tb(error.__traceback__))
    _log.error("A request failed with %s (message withheld):\n%s", type(error).__name__, lines)
    return _answer(Message("The server failed. Its log says where."), 500, scope)


def _answer(message: Message, status: int, scope: Scope, **more: object) -> JSONResponse:
    return JSONResponse({"detail": worded(message, scope), **more}, status)
