"""Streaming text from a file, whatever its encoding and line ending."""

import codecs
import re
from collections.abc import Iterable, Iterator

from korean_cbow.atomic import FilePath
from korean_cbow.charset import detect_encoding
from korean_cbow.errors import InputError
from korean_cbow.tables.read.source import Source, open_source
from korean_cbow.tables.table import FileName

# A batch is large enough to spread the cost of a call, and small enough to keep memory flat.
BLOCK_BYTES = 1 << 21
BATCH_ROWS = 32_768
MAX_LINE_CHARACTERS = 16_000_000  # Bounds memory on a file with no line breaks.
_HEAD_BLOCKS = 2  # These tell the encoding.
_LONE_RETURN = re.compile(r"\r(?!\n|\Z)")

LineBatches = Iterator[list[str]]


def read_lines(
    path: FilePath, encoding: str | None = None, *, forgiving: bool = False
) -> Iterator[str]:
    """The lines of a plain or gzipped file, or of standard input for "-", without their ends.

    If `forgiving`, a character that was cut in two is kept as its escaped bytes.
    """
    with open_source(path) as source:
        for lines in line_batches(text_blocks(source, encoding, forgiving), source.name):
            yield from without_returns(lines)


def text_blocks(source: Source, encoding: str | None, forgiving: bool = False) -> Iterator[str]:
    """The text in large pieces, with no byte-order mark."""
    head = [source.stream.read(BLOCK_BYTES) for _ in range(_HEAD_BLOCKS)]
    unmatched, errors = ("utf-8", "backslashreplace") if forgiving else ("cp949", "strict")
    encoding = encoding or detect_encoding(b"".join(head), source.name, unmatched)
    decoder, line, mark = _decoder(encoding, errors), 1, "\ufeff"
    while True:
        block = head.pop(0) if head else source.stream.read(BLOCK_BYTES)
        try:
            yield decoder.decode(block, final=not block).lstrip(mark)
        except UnicodeError as error:
            raise InputError(
                "Line {line:,} of {file} is not {encoding} text: the file is cut, mixes encodings "
                "or has another. Save it as UTF-8, or name its encoding with {option.encoding}.",
                line=line + block.count(b"\n", 0, getattr(error, "start", 0)),
                encoding=encoding,
                file=source.name,
            ) from error
        if not block:
            return
        line, mark = line + block.count(b"\n"), ""


def line_batches(blocks: Iterable[str], name: FileName) -> LineBatches:
    """Whole lines, in lists that are bounded in both rows and characters.

    A line that ended in CRLF keeps its CR, which inside a quoted cell is part of the text.
    """
    unfinished, count = "", 0
    for block in blocks:
        text = unfinished + block
        lines = (_LONE_RETURN.sub("\n", text) if "\r" in text else text).split("\n")
        if len(lines[0]) > MAX_LINE_CHARACTERS:
            facts = {"line": count + 1, "file": name, "limit": MAX_LINE_CHARACTERS}
            raise InputError(
                "Line {line:,} of {file} is over the limit of {limit:,} characters. Split it.",
                **facts,
            )
        unfinished = lines.pop()
        count += len(lines)
        for start in range(0, len(lines), BATCH_ROWS):
            yield lines[start : start + BATCH_ROWS]
    if unfinished := unfinished.removesuffix("\x1a"):  # Windows' `copy` ends files with Ctrl-Z.
        yield [unfinished]


def without_returns(lines: list[str]) -> list[str]:
    return [line.removesuffix("\r") for line in lines] if "\r" in "".join(lines) else lines


def _decoder(encoding: str, errors: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Refuses codecs that are not for text, too.
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "Unknown encoding {name!r}. Try utf-8, utf-16 or cp949.", name=encoding
        ) from error
    # Files that are called EUC-KR nearly always hold syllables that only CP949 has.
    is_euc_kr = codecs.lookup(encoding).name == "euc_kr"
    return codecs.getincrementaldecoder("cp949" if is_euc_kr else encoding)(errors)
