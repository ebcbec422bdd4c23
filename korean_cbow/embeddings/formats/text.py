"""A word and its numbers on each line: word2vec text, fastText .vec, GloVe and Swivel."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import BinaryIO

import numpy as np

from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.progress import progress
from korean_cbow.tables.read.lines import read_lines

_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)", re.IGNORECASE)
_BATCH_LINES = 2_000
# The normaliser turns this into a space, so no token holds one; other tools keep it in the word.
_NO_BREAK_SPACE = "\u00a0"


def read_text(path: Path) -> WordVectors:
    lines = _filled_lines(path)
    if not (opening := list(islice(lines, 2))):
        raise InputError("{path} is empty: it holds no vectors.", path=path)
    number, first = opening[0]
    separator, promised = "\t" if "\t" in opening[-1][1] else " ", None
    if header := re.fullmatch(r"\s*(\d{1,18})[ \t]+(\d{1,18})", first):
        promised, dim = map(int, header.groups())
        del opening[0]
    else:
        dim = len(list(takewhile(_is_number, first.split(separator)[:0:-1])))
    if not dim:
        raise InputError(
            "{path} is not a vector file: line {n} is not a word and numbers.", path=path, n=number
        )

    words, numbers, rows = [], bytearray(), chain(opening, lines)
    with progress("Reading vectors", promised) as advance:
        while batch := list(islice(rows, _BATCH_LINES)):
            cut = [_cut(path, number, line, separator, dim) for number, line in batch]
            words += [word for word, _ in cut]
            numbers += _parse(path, batch, [values for _, values in cut], separator).tobytes()
            number = batch[-1][0]
            advance(len(batch))
    if promised not in (None, len(words)):
        raise InputError(
            "{path} ends at line {n} after {read:,} words, but its first line promises "
            "{promised:,}. It is cut short or was edited; get the file again.",
            path=path,
            n=number,
            read=len(words),
            promised=promised,
        )
    return WordVectors(words, np.frombuffer(numbers, np.float32).reshape(len(words), dim))


def write_text(vectors: WordVectors, file: BinaryIO, separator: str, header: bool) -> None:
    if header:
        file.write(f"{len(vectors)} {vectors.dim}\n".encode())
    # Nine digits restore a float32 exactly; # keeps a row from looking like a header.
    layout = separator.join(["%s", *["%#.9g"] * vectors.dim]) + "\n"
    for word, vector in zip(vectors.words, vectors.matrix, strict=True):
        file.write((layout % (escape_word(word, separator), *vector.tolist())).encode())


def _filled_lines(path: Path) -> Iterator[tuple[int, str]]:
    # The original word2vec cuts long words at a byte, which may be inside a character.
    stripped = (line.rstrip(" \t\r\n") for line in read_lines(path, forgiving=True))
    return ((number, line) for number, line in enumerate(stripped, 1) if line)


def _is_number(field: str) -> bool:
    return bool(_NUMBER.fullmatch(field) or _NOT_FINITE.fullmatch(field))


def _cut(path: Path, number: int, line: str, separator: str, dim: int) -> tuple[str, str]:
    """The word and the text of its numbers. Other tools leave the spaces in a word as they are."""
    extra = line.count(separator) - dim
    *parts, values = line.split(separator, max(extra, 0) + 1)
    if extra < 0 or (extra > 0 and _is_number(parts[-1])):
        raise InputError(
            "{path}, line {n}: expected a word and {dim} numbers, found {found}. The file is cut "
            "short or ragged; fix that line or get the file again.",
            path=path,
            n=number,
            dim=dim,
            found=dim + extra,
        )
    return unescape_word(separator.join(parts)), values


def _parse(path: Path, batch: list[tuple[int, str]], rows: list[str], separator: str) -> np.ndarray:
    try:
        matrix = np.loadtxt(rows, np.float32, comments=None, delimiter=separator, ndmin=2)
        sound = np.isfinite(matrix).all(axis=1)
    except ValueError:
        sound = np.array([all(map(_NUMBER.fullmatch, row.split(separator))) for row in rows])
    if not sound.all():
        raise InputError(
            "{path}, line {n}: a value is not a finite number. Fix or remove that line.",
            path=path,
            n=batch[sound.argmin()][0],
        )
    return matrix


def escape_word(word: str, separator: str) -> str:
    if not word or any(character in word for character in "\t\n\r\0"):
        raise InputError(
            "The word {word!r} cannot be written in this format. Use a .kvec file.", word=word
        )
    return word.replace(" ", _NO_BREAK_SPACE) if separator == " " else word


def unescape_word(word: str) -> str:
    return word.replace(_NO_BREAK_SPACE, " ")
