"""Plots and HTML pages. What every command needs of them is here, where it is cheap to import."""

from collections.abc import Sequence
from pathlib import Path

from korean_cbow.errors import InputError

PAGE_ENDINGS = (".html", ".htm")
PICTURE_ENDINGS = (".png", ".svg", ".pdf")
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], " ")


def printable(value: object) -> str:
    """On one line, with no character that a terminal obeys or that SVG forbids."""
    return str(value).translate(_CONTROLS)


def check_ending(path: Path, endings: Sequence[str]) -> None:
    if path.suffix.lower() not in endings:
        valid = ", ".join(endings)
        raise InputError("Cannot write {x}. End its name with one of {valid}.", x=path, valid=valid)
    if path.is_dir():
        raise InputError("Cannot write {path}: it is a folder. Give a file name.", path=path)
