"""Choosing a vector file's format: by its content when reading, by its name when writing."""

import codecs
import gzip
import mmap
import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from korean_cbow.array_file import check_kind, pack_arrays, read_arrays
from korean_cbow.atomic import atomic_path
from korean_cbow.embeddings.formats import fasttext_binary, gensim_pickle, text, word2vec_binary
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError, check_name
from korean_cbow.messages import Message
from korean_cbow.tables.read.source import file_ending, open_source

NATIVE = "kvec"
_KIND, _VERSION = "vectors", 1
_HEAD_BYTES = 200_000  # Read to tell the formats apart.

_WRITERS: dict[str, Callable[[WordVectors, Any], None]] = {
    NATIVE: lambda vectors, file: file.write(pack_arrays(_KIND, _VERSION, *vectors.to_arrays())),
    "word2vec": partial(text.write_text, separator=" ", header=True),
    "word2vec-binary": word2vec_binary.write_word2vec_binary,
    "fasttext-binary": fasttext_binary.write_fasttext_binary,
    "glove": partial(text.write_text, separator=" ", header=False),
    "swivel": partial(text.write_text, separator="\t", header=False),
}
FORMATS = tuple(_WRITERS)
_ENDINGS = {
    ".kvec": NATIVE,
    ".vec": "word2vec",
    ".txt": "word2vec",
    ".bin": "word2vec-binary",
    ".glove": "glove",
    ".tsv": "swivel",
}


def load_vectors(path: str | os.PathLike[str], trust_pickle: bool = False) -> WordVectors:
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError("There is no vector file at {path}.", path=path)
    head = _head(path)
    if head[4:10] == b'\0\0\0\0{"':  # A safetensors header's length, and its start.
        return WordVectors.from_arrays(*read_arrays(path, _KIND, _VERSION))
    if fasttext_binary.is_fasttext_binary(head):
        return fasttext_binary.read_fasttext_binary(_content(path), path)
    if gensim_pickle.is_pickle(head):
        return gensim_pickle.read_gensim_pickle(path, trust_pickle)
    if word2vec_binary.is_word2vec_binary(head, file_ending(path) == ".bin"):
        return word2vec_binary.read_word2vec_binary(_content(path), path)
    return text.read_text(path)


def choose_format(path: str | os.PathLike[str], format: str | None = None) -> str:
    """The format that `save_vectors` would write; call it before long work."""
    format = format or _ENDINGS.get(file_ending(path))
    if format is None:
        raise InputError(
            "Cannot tell which vector format {path} should have. End the name in one of "
            "{endings}, or name a format: {formats}.",
            path=path,
            endings=", ".join(_ENDINGS),
            formats=", ".join(FORMATS),
        )
    check_name("vector format", format, FORMATS)
    if format == NATIVE and Path(path).suffix.lower() == ".gz":
        raise InputError("A kvec file cannot be gzipped. Drop the .gz from {path}.", path=path)
    check_kind(path, _KIND, _holds_vectors, () if format == NATIVE else tuple(_ENDINGS))
    return format


def what_is_lost(vectors: WordVectors, format: str) -> list[str]:
    """The parts of the table that the format has no place for, in the current language."""
    keeps_model = format in (NATIVE, "fasttext-binary")
    lost = {
        Message("the subwords for unseen words"): vectors.subwords is not None and not keeps_model,
        Message("the word counts"): vectors.counts is not None and not keeps_model,
        Message("the learning curve"): bool(vectors.history) and format != NATIVE,
    }
    return [str(part) for part, is_lost in lost.items() if is_lost]


def save_vectors(vectors: WordVectors, path: str | os.PathLike[str], format: str | None) -> None:
    format = choose_format(path, format)
    zipped = Path(path).suffix.lower() == ".gz"
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        stream = gzip.GzipFile("", "wb", 1, file, mtime=0) if zipped else file
        with stream:
            _WRITERS[format](vectors, stream)


def _holds_vectors(path: Path) -> bool:
    """Stricter than reading, which would take texts with numbers as labels for vectors."""
    head = _head(path)
    # Text starts with a count and a dimension, or ends a line in more decimals than a rating would.
    line = head.removeprefix(codecs.BOM_UTF8).partition(b"\n")[0].rstrip()
    decimals = rb"([ \t]-?\d+\.\d*(e[-+]?\d+)?){2}$|[ \t]-?\d+\.\d{6,}(e[-+]?\d+)?$"
    return bool(
        fasttext_binary.is_fasttext_binary(head)
        or word2vec_binary.is_word2vec_binary(head, file_ending(path) == ".bin")
        or (gensim_pickle.is_pickle(head) and b"gensim" in head)
        or re.search(rb"^ *\d+ \d+$|" + decimals, line)
    )


def _head(path: Path) -> bytes:
    with open_source(path) as source:
        return source.stream.read(_HEAD_BYTES)


def _content(path: Path) -> Any:
    """The file's bytes, mapped unless they are gzipped: published models run to gigabytes."""
    with open_source(path) as source:
        if source.stream is not source.on_disk:
            return source.stream.read()
        return mmap.mmap(source.stream.fileno(), 0, access=mmap.ACCESS_READ)
