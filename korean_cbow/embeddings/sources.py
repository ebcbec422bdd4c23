"""Turning corpus files and lists of texts, raw or tokenized, into tab-joined tokens."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from korean_cbow.errors import InputError
from korean_cbow.tables.read.lines import read_lines
from korean_cbow.text.normalize import normalize_all
from korean_cbow.text.stream import text_batches
from korean_cbow.text.tokenizer import Tokenizer, checked_text

Source = str | os.PathLike[str] | Iterable[str]

_SAMPLE_LINES = 500  # Read to tell tokenized lines from raw ones.


def tabbed_lines(source: Source, tokenizer: Tokenizer, tokenized: bool) -> Iterator[str]:
    """The output of `tokenize` is taken as it is. `tokenized` says that spaces part tokens."""
    if not isinstance(source, str | os.PathLike):
        lines: Iterator[str] = map(checked_text, source)
        sample = list(islice(lines, _SAMPLE_LINES))
        lines = chain(sample, lines)
    else:
        from korean_cbow.tables.texts import iter_corpus

        sample = _first_lines(source)
        lines = read_lines(source) if tokenized or _is_tabbed(sample) else iter_corpus(source)

    if _is_tabbed(sample):
        yield from (line.rstrip("\r\n") for line in lines)
    elif tokenized:
        for batch in text_batches(lines):
            yield from (line.replace(" ", "\t") for line in normalize_all(batch))
    else:
        for batch in text_batches(lines):
            yield from tokenizer.tabbed_all(batch)


def _first_lines(path: str | os.PathLike[str]) -> list[str]:
    with suppress(InputError):  # A workbook has no lines; the table reader reports real faults.
        if Path(path).is_file():  # A pipe can be read only once.
            return list(islice(read_lines(path), _SAMPLE_LINES))
    return []


def _is_tabbed(sample: list[str]) -> bool:
    """Tokenized lines have more tabs than spaces and, unlike a table's rows, differ in length."""
    lines = list(filter(None, sample))
    tabs = Counter(line.count("\t") for line in lines)
    spaces = sum(line.count(" ") for line in lines)
    return sum(tabs.elements()) > 2 * spaces and max(tabs.values()) < 0.75 * len(lines)
