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
from korean_cbow.server.limits import MAX_UNPACKED_BYTES, MAX_UPLOAD_ROWS, MB
from korean_cbow.server.refusals import USE_COMMAND_LINE, TooLargeError, UnclearColumnError
from korean_cbow.tables.annotate import annotate_file
from korean_cbow.tables.cells import tidy, without_surrogates
from korean_cbow.tables.read.formats import open_table
from korean_cbow.tables.read.source import open_source
from korean_cbow.tables.table import Table

_LONGEST_NOTE = 300  # It travels in a header.
_LONGEST_TITLE = 40
_MOST_COLUMNS = 100


@dataclass(frozen=True)
class UploadJob:
    name: str  # As the user knows the file.
    source: Path
    output: Path
    reading: dict[str, Any]
    labels: Sequence[Any] = ()

    def for_user(self, message: str) -> str:
        """A message about the file, with its own name and the query's names for the options."""
        for option in self.reading:
            message = message.replace(f"--{option.replace('_', '-')}", option)
        return without_surrogates(message.replace(str(self.source), self.name))


@dataclass(frozen=True)
class Labelled:
    rows: int
    note: str


def send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def main() -> None:
    send(os.getpid(), sys.stdout.buffer)
    job = pickle.load(sys.stdin.buffer)
    try:
        send(_label(job), sys.stdout.buffer)
    except InputError as error:
        send(_refusal(job, error), sys.stdout.buffer)


def _label(job: UploadJob) -> Labelled:
    rows, characters, notes = 0, 0, list[str]()

    def classify_in_server(texts: list[str]) -> dict[str, list[Any]]:
        nonlocal rows, characters
        rows, characters = rows + len(texts), characters + sum(map(len, texts))
        if rows > MAX_UPLOAD_ROWS:
            raise TooLargeError(
                f"{job.source} has over {MAX_UPLOAD_ROWS:,} rows. {USE_COMMAND_LINE}"
            )
        _check_unpacked(job, characters)
        send(texts, sys.stdout.buffer)
        return pickle.load(sys.stdin.buffer)

    _check_packing(job)
    annotate_file(
        job.source,
        job.output,
        classify_in_server,
        labels=job.labels,
        notify=notes.append,
        **job.reading,
    )
    return Labelled(rows, job.for_user(" ".join(notes))[:_LONGEST_NOTE])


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
        raise TooLargeError(f"{job.source} unpacks to over {limit} MB. {USE_COMMAND_LINE}")


def _refusal(job: UploadJob, error: InputError) -> InputError:
    message = job.for_user(str(error))
    if "--text-column" not in str(error):
        return type(error)(message)
    unclear = UnclearColumnError(message)
    encoding, sheet = job.reading["encoding"], job.reading["sheet"]
    with open_table(job.source, encoding=encoding, sheet=sheet) as table:
        unclear.columns = [_choice(table, at) for at in range(len(table.names))[:_MOST_COLUMNS]]
    return unclear


def _choice(table: Table, at: int) -> dict[str, str]:
    name = tidy(table.names[at]) if table.has_names else ""
    title = name or next(filter(None, map(tidy, table.first.values(at))), str(at + 1))
    is_unique = name and table.names.count(table.names[at]) == 1
    return {"text_column": name if is_unique else str(at + 1), "title": title[:_LONGEST_TITLE]}
