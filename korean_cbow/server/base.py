"""What both applications share: their guards, their page files and the catalogue."""

from collections.abc import Sequence
from mimetypes import MimeTypes
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Response
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import FileResponse
from pydantic import TypeAdapter
from pylopdf_fonts_ko import sans_path

from korean_cbow.messages import catalogue, current_language
from korean_cbow.server.guard import Guard

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
to_json = TypeAdapter[Any](Any).dump_json

_PAGE = Path(__file__).with_name("page")
# Python's own table. Its module-level one reads Windows' registry, where .js may be text/plain.
_MEDIA_TYPES = MimeTypes().types_map[True]


def base_app(hosts: Sequence[str] | None, front_page: str, openapi_url: str | None) -> FastAPI:
    app = FastAPI(
        title="korean-cbow",
        openapi_url=openapi_url,
        docs_url=None,  # Both documentation pages load scripts from other sites.
        redoc_url=None,
        telemetry={"tracing": False, "logs": False},  # Both would record users' text.
    )
    app.state.language = current_language()
    app.add_middleware(Guard)
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=hosts)
    # gettext has no public way to list a catalogue; Django's JavaScriptCatalog reads this too.
    add_module(app, "ko.js", vars(catalogue())["_catalog"])
    _add_file(app, "", (_PAGE / front_page).read_bytes(), ".html")
    for file in _PAGE.iterdir():
        if file.suffix in (".js", ".css", ".svg"):
            _add_file(app, file.name, file.read_bytes(), file.suffix)
    app.get("/hangul.otf", include_in_schema=False)(_font)
    return app


def add_module(app: FastAPI, name: str, value: object) -> None:
    _add_file(app, name, b"export default " + to_json(value), ".js")


async def _font() -> Response:
    return FileResponse(sans_path(), media_type="font/otf")


def _add_file(app: FastAPI, name: str, content: bytes, ending: str) -> None:
    async def send() -> Response:
        return Response(content, media_type=_MEDIA_TYPES[ending])

    app.get(f"/{name}", include_in_schema=False)(send)
