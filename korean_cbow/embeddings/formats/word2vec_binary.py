"""word2vec's binary form: a header line, then each word, a space and its float32 values."""

import codecs
import re
from pathlib import Path
from typing import BinaryIO

import numpy as np

from korean_cbow.embeddings.formats.text import escape_word, unescape_word
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError

_HEADER = re.compile(rb" *(\d{1,18}) (\d{1,9}) *\r?\n")
_WORD = re.compile(rb"\n?([^\x00\n ]{0,10000}) ")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_TEXT_ROW = re.compile(rb"[^\n]{0,1000}?[ \t](-?\d[-+.\deE \t]*)\r?(\n|$)")


def is_word2vec_binary(head: bytes, named_bin: bool) -> bool:
    """Text has the same header. A tiny binary file may lack control bytes; its name then tells."""
    if not (header := _HEADER.match(head)):
        return False
    row = _TEXT_ROW.match(head, header.end())
    is_text = row and len(row[1]) >= int(header[2])  # A few binary bytes can look like a number.
    return not is_text and bool(named_bin or _CONTROL.search(head))


def read_word2vec_binary(content: bytes, path: Path) -> WordVectors:
    header = _HEADER.match(content)
    assert header, "is_word2vec_binary has seen it"
    count, dim = map(int, header.groups())
    words: list[str] = []
    numbers, at = bytearray(), header.end()
    try:
        while len(words) < count:
            word = _WORD.match(content, at)
            if not word or (at := word.end() + 4 * dim) > len(content):
                break
            # The original tool cuts long words in the middle of a character: drop that stub.
            words.append(unescape_word(codecs.utf_8_decode(word[1], "strict", False)[0]))
            numbers += content[word.end() : at]
    except UnicodeDecodeError:
        pass
    if len(words) < count or content[at : at + 64].strip():
        raise InputError(
            "{path} is cut short or damaged after word {read:,} of the {count:,} that it "
            "promises. Get the file again; if its words hold spaces, export it as text.",
            path=path,
            read=len(words),
            count=count,
        )
    return WordVectors(words, np.frombuffer(numbers, "<f4").reshape(count, dim))


def write_word2vec_binary(vectors: WordVectors, file: BinaryIO) -> None:
    file.write(f"{len(vectors)} {vectors.dim}\n".encode())
    for word, vector in zip(vectors.words, vectors.matrix, strict=True):
        file.write(b"%s %s\n" % (escape_word(word, " ").encode(), vector.astype("<f4").tobytes()))
