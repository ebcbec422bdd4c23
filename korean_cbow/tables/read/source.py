"""Opening a user's file, gzipped or not, or standard input, as bytes."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

from korean_cbow.atomic import FilePath
from korean_cbow.errors import InputError
from korean_cbow.messages import Message
from korean_cbow.tables.table import FileName


@dataclass(frozen=True)
class NamedPath:
    """A path that messages call by another name, such as the one that an upload came with."""

    path: FilePath
    name: str

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    def __str__(self) -> str:
        return self.name


@dataclass
class Source:
    name: FileName
    ending: str  # Lower case, without ".gz".
    start: bytes  # The first bytes, which `stream` still holds.
    stream: BinaryIO
    on_disk: BinaryIO | None  # The file as stored; None for a pipe.

    def share_read(self) -> float:
        """How much of the file has been read, from 0 to 1."""
        if self.on_disk is None:
            return 0.0
        return self.on_disk.tell() / max(1, os.fstat(self.on_disk.fileno()).st_size)


def file_ending(path: FilePath) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_source(path: FilePath) -> Iterator[Source]:
    """Open a file, or standard input for "-". Gzip is known by its content."""
    is_stdin = os.fspath(path) == "-"
    name = Message("standard input") if is_stdin else str(path)
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if is_stdin else stack.enter_context(_open(path))
        on_disk = stream if not is_stdin and stream.seekable() else None
        if not hasattr(stream, "peek"):
            stream = io.BufferedReader(stream)
            stack.callback(stream.detach)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(unpacking(name, partial(gzip.open, stream)))
        yield Source(name, file_ending(path), stream.peek(8)[:8], stream, on_disk)


def _open(path: FilePath) -> BinaryIO:
    file = Path(path).expanduser()
    if file.is_dir():
        raise InputError("{file} is a folder. Give a file in it.", file=path)
    try:
        return file.open("rb")
    except FileNotFoundError as error:
        raise InputError("{file} does not exist. Check the name and folder.", file=path) from error
    except OSError as error:
        raise InputError("Cannot read {file}: {cause}.", file=path, cause=error.strerror) from error


def is_hidden(path: Path) -> bool:
    """Whether it is what an operating system leaves in folders and archives."""
    litter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return any(part.startswith(".") or part in litter for part in path.parts)


def unpacking(name: FileName, start: Callable[[], Any]) -> io.BufferedReader:
    """The stream that `start` opens on packed data, with faults that name the file."""
    return io.BufferedReader(_Unpacking(name, cache(start)))


class _Unpacking(io.RawIOBase):
    def __init__(self, name: FileName, opened: Callable[[], Any]) -> None:
        self.name, self._opened = name, opened

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._opened().readinto(buffer)
        # zipfile raises RuntimeError for a password, or a method that it lacks.
        except (EOFError, gzip.BadGzipFile, BadZipFile, zlib.error, RuntimeError) as error:
            raise InputError(
                "{file} is a cut or damaged gzip or zip file, or has a password. Unpack it, or "
                "download it again.",
                file=self.name,
            ) from error
