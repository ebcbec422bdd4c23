"""Plots and HTML pages. The names that they may have are here, where they are cheap to import."""

from collections.abc import Sequence
from pathlib import Path

from korean_cbow.errors import InputError

PAGE_ENDINGS = (".html", ".htm")
PICTURE_ENDINGS = (".png", ".svg", ".pdf")


def check_ending(path: Path, endings: Sequence[str]) -> None:
    if path.suffix.lower() not in endings:
        valid = ", ".join(endings)
        raise InputError("Cannot write {x}. End its name with one of {valid}.", x=path, valid=valid)
    if path.is_dir():
        raise InputError("Cannot write {path}: it is a folder. Give a file name.", path=path)
