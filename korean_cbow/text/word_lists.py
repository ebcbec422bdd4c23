"""Stop words and user words, given as a list or as a file with one entry a line."""

import os
from collections.abc import Iterable
from pathlib import Path

from korean_cbow.charset import detect_encoding
from korean_cbow.errors import InputError
from korean_cbow.text.normalize import normalize

WordList = Iterable[str] | str | os.PathLike[str]


def read_word_list(option: str, words: WordList) -> tuple[str, ...]:
    """The distinct entries, sorted, with each tab-separated field normalised like a text."""
    if isinstance(words, str | os.PathLike):
        words = _read_lines(option, Path(words))
    entries = list(words) if isinstance(words, Iterable) else [words]
    if wrong := [entry for entry in entries if not isinstance(entry, str)]:
        raise InputError(f"{option} takes strings or a file's path, not {wrong[0]!r:.60}.")
    tidy = {"\t".join(filter(None, map(normalize, entry.split("\t")))) for entry in entries}
    return tuple(sorted(tidy - {""}))


def _read_lines(option: str, path: Path) -> list[str]:
    if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on an overlong name.)
        raise InputError(f"{option}: there is no file {path}. Give a file or a list of words.")
    data = path.read_bytes()
    if (encoding := detect_encoding(data)) is None:
        raise InputError(f"{option}: {path} is not UTF-8, UTF-16 or CP949 text. Save it as UTF-8.")
    return data.decode(encoding).lstrip("\ufeff").splitlines()
