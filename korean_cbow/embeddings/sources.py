"""Turning corpus files and lists of texts, raw or tokenized, into tab-joined tokens."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from korean_cbow.errors import InputError
from korean_cbow.tables.lines import read_lines
from korean_cbow.text.normalize import normalize_all
from korean_cbow.text.tokenizer import Tokenizer

Source = str | os.PathLike[str] | Iterable[str]

_BATCH_CHARACTERS = 2_000_000
_SAMPLE_LINES = 500


def tabbed_lines(source: Source, tokenizer: Tokenizer, tokenized: bool) -> Iterator[str]:
    """The output of `tokenize` is taken as it is. `tokenized` says that spaces part tokens."""
    if not isinstance(source, str | os.PathLike):
        lines = iter(source)
        sample = list(islice(lines, _SAMPLE_LINES))
        lines = chain(sample, lines)
    elif tokenized and not Path(source).is_file():
        lines, sample = read_lines(source), []
    else:
        from korean_cbow.tables.texts import iter_corpus

        sample = _first_lines(source)
        lines = read_lines(source) if tokenized or _is_tabbed(sample) else iter_corpus(source)

    if _is_tabbed(sample):
        yield from (line.rstrip("\r\n") for line in lines)
    elif tokenized:
        for batch in batches(lines):
            yield from (line.replace(" ", "\t") for line in normalize_all(batch))
    else:
        for batch in batches(lines):
            yield from tokenizer.tabbed_all(batch)


def batches(lines: Iterable[str]) -> Iterator[list[str]]:
    """Batches bounded by characters, since a line may be a phrase or a whole article."""
    batch, characters = [], 0
    for line in lines:
        if not isinstance(line, str):
            raise InputError(f"A corpus text must be a string, not {line!r:.60}.")
        batch.append(line)
        characters += len(line) + 1
        if characters >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _first_lines(path: str | os.PathLike[str]) -> list[str]:
    with suppress(InputError):  # A workbook has no lines; the table reader reports real faults.
        if Path(path).is_file():  # A pipe can be read only once.
            return list(islice(read_lines(path), _SAMPLE_LINES))
    return []


def _is_tabbed(sample: list[str]) -> bool:
    """Tokenized lines have more tabs than spaces and, unlike a table's rows, differ in length."""
    lines = [line for line in sample if line and isinstance(line, str)]
    tabs = Counter(line.count("\t") for line in lines)
    spaces = sum(line.count(" ") for line in lines)
    return sum(tabs.elements()) > 2 * spaces and max(tabs.values()) < 0.75 * len(lines)
