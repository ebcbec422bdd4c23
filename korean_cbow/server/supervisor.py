"""Running an upload's process, and stopping it when it outgrows its limits.

A few kilobytes of xlsx or Parquet can stand for gigabytes, which their readers allocate in one
call that no thread could interrupt. A process can be killed, and it gives all its memory back.
"""

import asyncio
import os
import pickle
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import Any

import psutil
from starlette.requests import ClientDisconnect

from korean_cbow.errors import InputError
from korean_cbow.server import upload_job
from korean_cbow.server.limits import MAX_UPLOAD_DISK_BYTES, MAX_UPLOAD_MEMORY_BYTES, MB
from korean_cbow.server.refusals import USE_COMMAND_LINE, TooLargeError
from korean_cbow.server.upload_job import Labelled, UploadJob
from korean_cbow.tables.annotate import Annotate

_CHECK_SECONDS = 0.05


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
        "TMPDIR": str(job.source.parent),  # What a killed process leaves is removed with the rest.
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
            f"{job.name} could not be read. Save it again as CSV or xlsx. To see the cause, use: "
            "korean-cbow predict --file"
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
        disk = sum(file.stat().st_size for file in job.source.parent.rglob("*"))
    for kind, used, limit in (
        ("memory", memory, MAX_UPLOAD_MEMORY_BYTES),
        ("disk", disk, MAX_UPLOAD_DISK_BYTES),
    ):
        if used > limit:
            raise TooLargeError(
                f"{job.name} needs over {limit // MB:,} MB of {kind}. {USE_COMMAND_LINE}"
            )
