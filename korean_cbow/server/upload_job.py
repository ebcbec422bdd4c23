"""Reading an upload and writing its labelled copy, in a process of its own.

The process holds no model. Over its standard streams it takes an `UploadJob`, trades each batch
of texts for their results, and ends with a `Labelled` or an `InputError`.
"""

import os
import pickle
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from korean_cbow.errors import InputError
from korean_cbow.messages import Message
from korean_cbow.server.limits import MAX_UNPACKED_BYTES, MAX_UPLOAD_ROWS, MB, UploadTooLargeError
from korean_cbow.tables.annotate import annotate_file
from korean_cbow.tables.read.source import NamedPath, open_source


@dataclass(frozen=True)
class UploadJob:
    source: NamedPath  # Named as the user knows the file.
    output: Path
    reading: dict[str, Any]
    labels: Sequence[Any] = ()


@dataclass(frozen=True)
class Labelled:
    rows: int
    note: Message  # Which column held the text.


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def main() -> None:
    send(os.getpid(), sys.stdout.buffer)
    job = pickle.load(sys.stdin.buffer)
    try:
        send(_label(job), sys.stdout.buffer)
    except InputError as error:
        send(error, sys.stdout.buffer)


def _label(job: UploadJob) -> Labelled:
    rows, characters, notes = 0, 0, [Message("")]

    def classify_in_server(texts: list[str]) -> dict[str, list[Any]]:
        nonlocal rows, characters
        rows, characters = rows + len(texts), characters + sum(map(len, texts))
        if rows > MAX_UPLOAD_ROWS:
            raise UploadTooLargeError("{x} has over {n:,} rows.", x=job.source, n=MAX_UPLOAD_ROWS)
        _check_unpacked(job, characters)
        send(texts, sys.stdout.buffer)
        return pickle.load(sys.stdin.buffer)

    _check_packing(job)
    options = {"labels": job.labels, "notify": notes.append, **job.reading}
    annotate_file(job.source, job.output, classify_in_server, **options)
    return Labelled(rows, notes[-1])


def _check_packing(job: UploadJob) -> None:
    """Refuse a gzip file or a workbook that unpacks hugely, before any of it is labelled."""
    with open_source(job.source) as source:
        size = 0
        while block := source.stream.read(MB):
            _check_unpacked(job, size := size + len(block))
    with suppress(BadZipFile), ZipFile(job.source) as archive:
        _check_unpacked(job, sum(member.file_size for member in archive.infolist()))


def _check_unpacked(job: UploadJob, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = MAX_UNPACKED_BYTES // MB
        raise UploadTooLargeError("{file} unpacks to over {n} MB.", file=job.source, n=limit)
