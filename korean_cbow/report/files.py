"""The names that pages and pictures may have."""

from collections.abc import Sequence
from pathlib import Path

from korean_cbow.errors import InputError
from korean_cbow.tables.read.source import FilePath

PAGE_ENDINGS = (".html", ".htm")
PICTURE_ENDINGS = (".png", ".svg", ".pdf")


def check_ending(path: FilePath, endings: Sequence[str]) -> None:
    if Path(path).suffix.lower() not in endings:
        raise InputError(f"Cannot write {path}. End its name with one of {', '.join(endings)}.")
    if Path(path).is_dir():
        raise InputError(f"Cannot write {path}: it is a folder. Give a file name.")
