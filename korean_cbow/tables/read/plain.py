"""Reading files with one text a line: plain, a one-column CSV, or fastText's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from korean_cbow.tables.layout.header import find_header, find_named_header
from korean_cbow.tables.layout.names import TEXT_NAMES, is_known_name, name_rank
from korean_cbow.tables.layout.profile import SAMPLE_ROWS
from korean_cbow.tables.read.lines import LineBatches, without_returns
from korean_cbow.tables.read.records import PendingLines, Splitter
from korean_cbow.tables.table import Batch, FileName, Reading, Table

_FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+?),?(?:\s+,(?!\S))?(?:\s+|$)")
_LABEL_THEN_COMMA = re.compile(r"(?<![^\s,])__label__([^\s,]+)\s*,?")


def read_plain(name: FileName, batches: LineBatches, reading: Reading, is_csv: bool) -> Table:
    """Whole lines. A CSV file's lines may be quoted, and may then span several."""
    whole = (Batch(["text"], [lines], at) for at, lines in numbered(map(without_returns, batches)))
    parts = _unquoted(batches) if is_csv else whole
    first = next(parts)
    rows = [[text] for text in first.columns[0][:SAMPLE_ROWS]]
    header = find_named_header(rows, reading.wanted)
    # In a plain list, a first line such as 제목 or 날짜 is as likely to be one of the texts.
    if not reading.wanted and name_rank(rows[header or 0][0], TEXT_NAMES[: 1 + is_csv]) is None:
        header = None
    if reading.header is not None or (is_csv and header is None and not is_known_name(rows[0][0])):
        header = find_header(rows, reading, name)
    if header is None:
        return Table(name, first, parts, has_names=False)
    names, body = rows[header], slice(header + 1, None)
    rest = (replace(part, names=names) for part in parts)
    batch = Batch(names, [first.columns[0][body]], first.lines[body])
    return Table(name, batch, rest, header_line=first.lines[header])


def is_fasttext(sample: Sequence[str]) -> bool:
    filled = [line for line in sample if line.strip()]
    return sum(bool(_FASTTEXT_LABEL.search(line)) for line in filled) * 2 > len(filled)


def read_fasttext(name: FileName, batches: LineBatches, sample: Sequence[str]) -> Table:
    # A comma within one label in a few lines joins labels; in nearly all, it comes before the text.
    labels = [found[1] for found in map(_FASTTEXT_LABEL.search, sample) if found]
    is_csv = sum("," in label for label in labels) > 0.9 * len(labels)
    mark = _LABEL_THEN_COMMA if is_csv else _FASTTEXT_LABEL

    def batch(numbers: Sequence[int], lines: list[str]) -> Batch:
        pieces = list(map(mark.split, lines))
        texts = ["".join(piece[::2]).strip() for piece in pieces]
        labels = [piece[1::2] or None for piece in pieces]
        return Batch(["label", "text"], [labels, texts], numbers)

    parts = (batch(*part) for part in numbered(batches))
    return Table(name, next(parts), parts)


def numbered(batches: LineBatches) -> Iterator[tuple[range, list[str]]]:
    first = 1
    for lines in batches:
        yield range(first, first + len(lines)), lines
        first += len(lines)


def _unquoted(batches: LineBatches) -> Iterator[Batch]:
    splitter, pending = Splitter(",", []), PendingLines(batches)
    while pending.refill():
        lines, rows = splitter.split(pending)
        yield Batch(["text"], [list(map(",".join, rows))], lines)
