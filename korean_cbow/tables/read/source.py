"""Opening a user's file, gzipped or not, or standard input, as bytes."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from korean_cbow.errors import InputError

FilePath = str | os.PathLike[str]


@dataclass
class Source:
    name: str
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
    name = "standard input" if is_stdin else os.fspath(path)
    with ExitStack() as stack:
        stream: Any = sys.stdin.buffer if is_stdin else stack.enter_context(_open(path))
        on_disk = stream if not is_stdin and stream.seekable() else None
        if not hasattr(stream, "peek"):
            stream = io.BufferedReader(stream)
            stack.callback(stream.detach)
        if stream.peek(2).startswith(b"\x1f\x8b"):
            stream = stack.enter_context(io.BufferedReader(_Gzip(name, stream)))
        yield Source(name, file_ending(path), stream.peek(8)[:8], stream, on_disk)


def _open(path: FilePath) -> BinaryIO:
    file = Path(path).expanduser()
    if file.is_dir():
        raise InputError(f"{path} is a folder. Give a file in it.")
    try:
        return file.open("rb")
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist. Check the name and the folder.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


class _Gzip(io.RawIOBase):
    """A gzip stream whose faults name the file, however many files are open at the time."""

    def __init__(self, name: str, packed: BinaryIO) -> None:
        self.name, self._file = name, gzip.GzipFile(fileobj=packed, mode="rb")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            return self._file.readinto(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise InputError(
                f"{self.name} is a cut or damaged gzip file ({error}). Copy or download it again."
            ) from error
