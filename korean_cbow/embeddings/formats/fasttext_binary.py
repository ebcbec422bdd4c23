"""fastText's .bin models, with their subwords.

gensim's reader is not used: it never returns from a file that is cut within its word list.
"""

import struct
from array import array
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
from scipy import sparse

from korean_cbow.embeddings.formats.text import escape_word
from korean_cbow.embeddings.subwords import NgramRule, Subwords
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_DIMENSIONS

_MAGIC = struct.pack("<i", 793712314)  # Models from before 2017 lack it, and two later fields.
_VERSION = 12
# The dimension is first; buckets, minn and maxn are 9th to 11th.
_SETTINGS = struct.Struct("<12id")
_SIZES = struct.Struct("<3iq")  # Entries, words, labels, tokens.
_ENTRY = struct.Struct("<xqb")  # After each word: NUL, count, kind.
_SHAPE = struct.Struct("<2q")
_LINE_END = "</s>"  # The one word that fastText does not cut into n-grams.


def is_fasttext_binary(head: bytes) -> bool:
    dim, window = struct.unpack_from("<2i", head.ljust(8, b"\xff"))
    return head.startswith(_MAGIC) or (0 < dim <= MAX_DIMENSIONS and 0 < window < 1_000)


def read_fasttext_binary(content: bytes, path: Path) -> WordVectors:
    try:
        words, counts, rule, table = _parse(content, path)
    except (struct.error, OverflowError) as error:
        raise InputError("{path} is a cut or damaged fastText model.", path=path) from error
    own, buckets = table[: len(words)], table[len(words) :]
    if not len(buckets) or rule.max_n < max(rule.min_n, 1):
        return WordVectors(words, own.copy(), counts)
    subwords, uses = trained_subwords(words, rule, buckets)
    matrix = uses @ subwords.matrix
    matrix += own
    matrix /= 1 + uses.sum(axis=1)[:, None]
    return WordVectors(words, matrix, counts, subwords=subwords)


def trained_subwords(
    words: list[str], rule: NgramRule, buckets: np.ndarray
) -> tuple[Subwords, sparse.csr_array]:
    """The words' own n-grams, since other buckets were never trained; and each word's rows."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    used, starts = array("i"), [0]
    for word in words:
        if word != _LINE_END:
            used.extend(map(numbers.__getitem__, rule.ngrams(word)))
        starts.append(len(used))
    trained, rows = np.unique(_buckets(list(numbers), len(buckets)), return_inverse=True)
    entries = np.ones(len(used), np.float32), rows[np.array(used)], starts
    uses = sparse.csr_array(entries, shape=(len(words), len(trained)))
    return Subwords(rule, list(numbers), rows.astype(np.int32), buckets[trained]), uses


def write_fasttext_binary(vectors: WordVectors, file: BinaryIO) -> None:
    """Known words keep their vectors. Unseen ones differ a little where n-grams share a bucket."""
    subwords, words, dim = vectors.subwords, vectors.words, vectors.dim
    rule, own, buckets = NgramRule(0, 0), vectors.matrix, np.zeros((0, dim), np.float32)
    if subwords is not None:
        if subwords.rule.jamo:
            raise InputError("fastText cannot use jamo n-grams. Write a .kvec or .vec file.")
        rule = subwords.rule
        buckets = np.zeros((min(10 * len(subwords.ngrams) + 1, 2_000_000), dim), np.float32)
        rows = _buckets(subwords.ngrams, len(buckets))
        buckets[rows[::-1]] = subwords.matrix[subwords.rows[::-1]]  # The earlier n-gram wins.
        hashed, uses = trained_subwords(words, rule, buckets)
        own = own * (1 + uses.sum(axis=1))[:, None] - uses @ hashed.matrix
    counts = np.ones(len(words), int) if vectors.counts is None else np.maximum(vectors.counts, 1)
    skipgram = (5, 5, 1, 5, 1, 2, 2)  # fastText's default training settings.
    file.write(_MAGIC + struct.pack("<i", _VERSION))
    file.write(_SETTINGS.pack(dim, *skipgram, len(buckets), rule.min_n, rule.max_n, 100, 1e-4))
    file.write(_SIZES.pack(len(words), len(words), 0, counts.sum()) + struct.pack("<q", -1))
    for word, frequency in zip(words, counts, strict=True):
        file.write(escape_word(word, "\0").encode() + _ENTRY.pack(frequency, 0))
    for parts in ([own, buckets], [np.zeros_like(own)]):  # The second is the output layer.
        file.write(b"\0" + _SHAPE.pack(sum(map(len, parts)), dim))
        file.writelines(part.astype("<f4", copy=False).ravel().data for part in parts)


def _parse(content: bytes, path: Path) -> tuple[list[str], list[int], NgramRule, np.ndarray]:
    modern = content[:4] == _MAGIC
    at = 8 * modern
    dim, *_, buckets, min_n, max_n, _, _ = _SETTINGS.unpack_from(content, at)
    entries, size, _, _ = _SIZES.unpack_from(content, at + _SETTINGS.size)
    at += _SETTINGS.size + _SIZES.size
    pruned = modern and struct.unpack_from("<q", content, at)[0] >= 0
    at += 8 * modern
    words, counts = [], []
    for _ in range(entries):
        if (end := content.find(b"\0", at)) < 0:
            raise struct.error("the word list is cut short")
        words.append(content[at:end].decode(errors="replace"))
        counts.append(_ENTRY.unpack_from(content, end)[0])
        at = end + _ENTRY.size
    if pruned or (modern and struct.unpack_from("?", content, at)[0]):
        raise InputError(
            "{path} is a quantised fastText model. Use its .bin or .vec file.", path=path
        )
    shape = _SHAPE.unpack_from(content, at + modern)
    at += modern + _SHAPE.size
    is_whole = min(size, dim) > 0 <= buckets and at + 4 * shape[0] * dim <= len(content)
    if shape != (size + buckets, dim) or not is_whole:
        raise struct.error("the vectors are cut short")
    table = np.frombuffer(content, "<f4", shape[0] * dim, at).reshape(shape)
    return words[:size], counts[:size], NgramRule(max(min_n, 1), max_n), table


def _buckets(ngrams: list[str], buckets: int) -> np.ndarray:
    """fastText's hash: 32-bit FNV-1a over UTF-8, with each byte taken as signed."""
    lengths = np.fromiter((len(ngram.encode()) for ngram in ngrams), np.int64, len(ngrams))
    content, starts = np.frombuffer("".join(ngrams).encode(), np.int8), lengths.cumsum() - lengths
    hashes = np.full(len(ngrams), 2166136261, np.uint32)
    for at in range(lengths.max(initial=0)):
        rows = np.flatnonzero(lengths > at)
        hashes[rows] = (hashes[rows] ^ content[starts[rows] + at].astype(np.uint32)) * 16777619
    return hashes.astype(np.int64) % buckets
