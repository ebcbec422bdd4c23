"""POST /label: a file in, the same file with labels out."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, Query, Request
from fastapi.responses import FileResponse

from korean_cbow.server.bodies import body_chunks
from korean_cbow.server.limits import MAX_UPLOAD_BYTES
from korean_cbow.server.refusals import USE_COMMAND_LINE
from korean_cbow.server.schemas import UploadOptions
from korean_cbow.server.supervisor import run_job
from korean_cbow.server.upload_job import UploadJob
from korean_cbow.tables.read.source import file_ending
from korean_cbow.tables.write import OUTPUT_ENDINGS

_BINARY = "application/octet-stream"
_FILE = {_BINARY: {"schema": {"type": "string", "format": "binary"}}}
_RESULT_HEADERS = {
    "X-Rows": {"description": "How many rows were labelled.", "schema": {"type": "integer"}},
    "X-Note": {"description": "The column taken, percent-encoded.", "schema": {"type": "string"}},
}
DOCUMENTATION: dict[str, Any] = {
    "openapi_extra": {"requestBody": {"required": True, "content": _FILE}},
    "responses": {200: {"content": _FILE, "headers": _RESULT_HEADERS}},
}


def _private_folder() -> Iterator[Path]:
    """Removed once the answer is sent, or the request fails or is dropped."""
    with TemporaryDirectory(prefix="korean-cbow-", ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


async def label(
    request: Request,
    options: Annotated[UploadOptions, Query()],
    folder: Annotated[Path, Depends(_private_folder)],
) -> FileResponse:
    """Label the file that is the request's body, keeping every row and column."""
    # The user's name is only ever shown. On disk, a plain ending is all that is kept of it.
    name = PureWindowsPath(options.name).name or "upload"
    ending = file_ending(name) if re.fullmatch(r"\.[a-z]{1,10}", file_ending(name)) else ""
    same_format = ending if ending in OUTPUT_ENDINGS else ".csv"
    job = UploadJob(
        name=name,
        source=folder / f"upload{ending}",
        output=folder / f"labelled{f'.{options.format}' if options.format else same_format}",
        reading=options.model_dump(include={"text_column", "sheet", "encoding"}),
        labels=getattr(request.app.state.model, "labels", ()),
    )
    with job.source.open("wb") as file:
        async for chunk in body_chunks(request, MAX_UPLOAD_BYTES, USE_COMMAND_LINE):
            file.write(chunk)

    classify = partial(request.app.state.model.classify, min_probability=options.min_probability)
    async with request.app.state.upload_turn:  # One at a time, so that the limits hold in all.
        done = await run_job(job, classify, request.is_disconnected)
    return FileResponse(
        job.output,
        headers={"X-Rows": str(done.rows), "X-Note": quote(done.note)},
        media_type=_BINARY,
        filename=f"{Path(name.removesuffix('.gz')).stem}_{job.output.name}",
    )
