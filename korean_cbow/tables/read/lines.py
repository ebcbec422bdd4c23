"""Streaming text from a file, whatever its encoding and line ending."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator

from korean_cbow.charset import detect_encoding
from korean_cbow.errors import InputError
from korean_cbow.messages import Message
from korean_cbow.tables.read.source import FilePath, Source, open_source
from korean_cbow.tables.table import FileName

# A batch is large enough to spread the cost of a call, and small enough to keep memory flat.
BLOCK_BYTES = 1 << 21
BATCH_ROWS = 32_768
MAX_LINE_CHARACTERS = 16_000_000  # Bounds memory on a file with no line breaks.
_SAMPLE_BYTES = 1 << 16  # Read on, in case the first non-ASCII bytes are the last of their block.
# Up to the last space or line break: a place that is inside no character, in any encoding read.
_WHOLE_CHARACTERS = re.compile(rb"(?s).*[\r\n ,](?![\xdc-\xdf])")


def read_lines(path: FilePath, encoding: str | None = None) -> Iterator[str]:
    """The lines of a plain or gzipped file, or of standard input for "-", without their ends."""
    with open_source(path) as source:
        for lines in line_batches(text_blocks(source, encoding), source.name):
            yield from lines


def text_blocks(source: Source, encoding: str | None) -> Iterator[str]:
    """The text in large pieces, with every line ending as "\\n" and no byte-order mark."""
    decoder = _decoder(encoding or "ascii")
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    line, is_first = 1, True
    fix = Message("Save it as UTF-8, or name its encoding with {option.encoding}.")
    facts = {"file": source.name, "fix": fix}
    while True:
        block = source.stream.read(BLOCK_BYTES)
        if encoding is None and not block.isascii():  # ASCII reads the same in every encoding.
            block += source.stream.read(_SAMPLE_BYTES)
            if (encoding := _detect(block)) is None:
                raise InputError(
                    "{file} is not UTF-8, UTF-16 or CP949 text, or is cut or mixes them. {fix}",
                    **facts,
                )
            decoder = _decoder(encoding)
        try:
            text = newlines.decode(decoder.decode(block, final=not block), final=not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(
                "Line {line:,} of {file} is not {encoding} text: the file is cut, mixes encodings "
                "or has another. {fix}",
                line=line,
                encoding=encoding,
                **facts,
            ) from error
        # UTF-16 has a zero byte in every ASCII character; text in other encodings has none.
        if is_first and text.count("\0", 0, 200) * 8 > len(text[:200]):
            raise InputError("{file} is binary, or UTF-16 with no mark. {fix}", **facts)
        yield text.lstrip("\ufeff") if is_first else text
        if not block:
            return
        line, is_first = line + block.count(b"\n"), False


def line_batches(blocks: Iterable[str], name: FileName) -> Iterator[list[str]]:
    """Whole lines, in lists that are bounded in both rows and characters."""
    unfinished, count = "", 0
    for block in blocks:
        lines = block.split("\n")
        lines[0] = unfinished + lines[0]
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


def _detect(block: bytes) -> str | None:
    if len(block) >= BLOCK_BYTES and (whole := _WHOLE_CHARACTERS.match(block)):
        block = block[: whole.end() // 2 * 2]
    return detect_encoding(block)


def _decoder(encoding: str) -> codecs.IncrementalDecoder:
    try:
        "a".encode(encoding)  # Refuses codecs that are not for text, too.
    except (LookupError, UnicodeError) as error:
        raise InputError(
            "Unknown encoding {name!r}. Try utf-8, utf-16 or cp949.", name=encoding
        ) from error
    # Files that are called EUC-KR nearly always hold syllables that only CP949 has.
    is_euc_kr = codecs.lookup(encoding).name == "euc_kr"
    return codecs.getincrementaldecoder("cp949" if is_euc_kr else encoding)()
