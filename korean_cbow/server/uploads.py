"""POST /label: a file in, the same file with labels out.

The file is read in a process of its own, which is stopped when it outgrows its limits. A few
kilobytes of xlsx or Parquet can stand for gigabytes, which their readers allocate in one call that
no thread could interrupt. A process can be killed, and it gives all its memory back.
"""

import asyncio
import json
import os
import pickle
import re
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path, PureWindowsPath
from subprocess import DEVNULL, PIPE, Popen
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

import psutil
from fastapi import Depends, Query, Request
from fastapi.responses import FileResponse
from starlette.requests import ClientDisconnect

from korean_cbow.errors import InputError
from korean_cbow.server import limits, upload_job
from korean_cbow.server.guard import worded
from korean_cbow.server.limits import MAX_UPLOAD_BYTES, MB, UploadTooLargeError
from korean_cbow.server.schemas import UploadOptions, body_chunks, ranks_asked
from korean_cbow.server.upload_job import Labelled, UploadJob
from korean_cbow.tables.annotate import Annotate
from korean_cbow.tables.read.source import NamedPath, file_ending
from korean_cbow.tables.write import OUTPUT_ENDINGS

_CHECK_SECONDS = 0.05
_LONGEST_NOTE, _COUNTED_LABELS, _LONGEST_LABEL = 300, 20, 30  # They travel in headers.
_BINARY = "application/octet-stream"
_FILE = {_BINARY: {"schema": {"type": "string", "format": "binary"}}}
_RESULT_HEADERS = {
    "X-Rows": {"description": "How many rows were labelled.", "schema": {"type": "integer"}},
    "X-Note": {"description": "The column taken, percent-encoded.", "schema": {"type": "string"}},
    "X-Counts": {
        "description": "Percent-encoded JSON: [label, rows] for the commonest, then for null.",
        "schema": {"type": "string"},
    },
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
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InputError(
            "Send the file as the whole body, not as a form: {example}",
            example="curl --data-binary @FILE",
        )
    ranks = ranks_asked(request.app.state.model, options.top, limits.MAX_UPLOAD_RANKS)
    # The user's name is only ever shown. On disk, a plain ending is all that is kept of it.
    name = PureWindowsPath(options.name).name or "upload"
    ending = file_ending(name) if re.fullmatch(r"\.[a-z]{1,10}", file_ending(name)) else ""
    same_format = ending if ending in OUTPUT_ENDINGS else ".csv"
    job = UploadJob(
        source=NamedPath(folder / f"upload{ending}", name),
        output=folder / f"labelled{f'.{options.format}' if options.format else same_format}",
        reading=options.model_dump(include={"text_column", "sheet", "header", "encoding"}),
        labels=getattr(request.app.state.model, "labels", ()),
    )
    too_large = UploadTooLargeError("{file} is over {n} MB.", file=name, n=MAX_UPLOAD_BYTES // MB)
    with Path(job.source).open("wb") as file:
        async for chunk in body_chunks(request, MAX_UPLOAD_BYTES, too_large):
            file.write(chunk)

    counts = Counter[Any]()

    def classify(texts: list[str]) -> dict[str, list[Any]]:
        found = request.app.state.model.classify(texts, options.min_probability, **ranks)
        lists = (each or [None] for each in found.get("labels", ()))
        counts.update(chain(found.get("label", ()), *lists))
        return found

    async with request.app.state.upload_turn:  # One at a time, so that the limits hold in all.
        done = await run_job(job, classify, request.is_disconnected)
    note = worded(done.note, request.scope, _LONGEST_NOTE)
    unlabelled = counts.pop(None, 0)
    shown = [(str(label)[:_LONGEST_LABEL], n) for label, n in counts.most_common(_COUNTED_LABELS)]
    by_label = json.dumps([*shown, (None, unlabelled)], ensure_ascii=False)
    header = note if isinstance(note, str) else json.dumps(note, ensure_ascii=False)
    return FileResponse(
        job.output,
        headers={"X-Rows": str(done.rows), "X-Note": quote(header), "X-Counts": quote(by_label)},
        media_type=_BINARY,
        filename=f"{Path(name.removesuffix('.gz')).stem}_{job.output.name}",
    )


async def run_job(
    job: UploadJob, classify: Annotate, is_abandoned: Callable[[], Awaitable[bool]]
) -> Labelled:
    with _start(job) as process:
        # On Windows, a virtual environment's python is a launcher with another id.
        pid = await asyncio.to_thread(_receive, process)
        work = asyncio.create_task(asyncio.to_thread(_converse, process, job, classify))
        try:
            while not work.done():
                if await is_abandoned():
                    raise ClientDisconnect
                _check_use(job, pid)
                await asyncio.wait([work], timeout=_CHECK_SECONDS)
        finally:
            process.kill()
            await asyncio.gather(work, return_exceptions=True)
    return work.result()


def _start(job: UploadJob) -> Popen[bytes]:
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(sys.path),
        "TMPDIR": str(job.output.parent),  # What a killed process leaves is removed with the rest.
        "OPENBLAS_NUM_THREADS": "1",
    }
    command = [sys.executable, "-P", "-c", f"from {upload_job.__name__} import main; main()"]
    # Its tracebacks could quote the file, so they go nowhere.
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=environment)


def _converse(process: Any, job: UploadJob, classify: Annotate) -> Labelled:
    try:
        upload_job.send(job, process.stdin)
        while isinstance(message := _receive(process), list):
            upload_job.send(classify(message), process.stdin)
    except (EOFError, OSError, pickle.UnpicklingError):
        message = InputError(
            "{file} could not be read. Save it again as CSV or xlsx. To see the cause, use: "
            "korean-cbow predict --file",
            file=job.source,
        )
    finally:
        with suppress(OSError):  # Bytes for a process that has died cannot be flushed.
            process.stdin.close()
    if isinstance(message, InputError):
        raise message
    return message


def _receive(process: Any) -> Any:
    return pickle.load(process.stdout)


def _check_use(job: UploadJob, pid: int) -> None:
    memory = disk = 0
    with suppress(psutil.NoSuchProcess, FileNotFoundError):  # Either may go while we look.
        memory = psutil.Process(pid).memory_info().rss
        disk = sum(file.stat().st_size for file in job.output.parent.rglob("*"))
    if memory > (most := limits.MAX_UPLOAD_MEMORY_BYTES):
        raise UploadTooLargeError("{x} needs over {n:,} MB of memory.", x=job.source, n=most // MB)
    if disk > (most := limits.MAX_UPLOAD_DISK_BYTES):
        raise UploadTooLargeError("{x} needs over {n:,} MB of disk.", x=job.source, n=most // MB)
