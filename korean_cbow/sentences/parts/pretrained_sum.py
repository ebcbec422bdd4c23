"""Sentence vectors from the table of n-gram vectors that ships with the package."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from korean_cbow.array_file import read_arrays
from korean_cbow.bundled import PRETRAINED_TABLE
from korean_cbow.kernels import kernel
from korean_cbow.parallel import slices, thread_map
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts.base import FixedPart, NgramRows, Stored, Topic, on_topic
from korean_cbow.sentences.parts.ngram_sum import HashedSum
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import NgramSizes

TABLE_KIND, TABLE_VERSION = "pretrained table", 1
MIDDLE_CODE = 7.5  # Four bits hold 0 to 15.
_SMOOTHING = 0.3  # Of the counts. Chosen on seven pairs of training pools, one off topic.


@dataclass
class PretrainedSum(HashedSum, FixedPart):
    """The table's own vectors, or a model's `readout` of them, which scores its labels."""

    # (n-grams, width / 2) uint8: the first half of a row's axes in the low four bits, the rest in
    # the high. Or, with the readout folded in, (n-grams, dim) float32.
    vectors: np.ndarray
    scales: np.ndarray | None = None  # (n-grams,): the size of a step between codes
    readout: np.ndarray | None = None  # (width, dim), unless it is folded in
    bias: np.ndarray = field(default_factory=lambda: np.zeros(0, np.float32))
    # For updates: the sums that the readout was solved from, and the checksum of their table.
    moments: np.ndarray | None = None  # (width + 1, width + 1 + labels)
    checksum: int = 0
    # What the training texts were about: (n-grams,) document frequencies among so many texts, and
    # the familiarity under which a text counts for less and less.
    counts: np.ndarray | None = None
    texts: int = 0
    threshold: float = 0.0
    ramp: float = 1.0

    quantisable = ("pretrained/vectors", "pretrained/counts")

    @classmethod
    def from_texts(cls, texts: Tokenized) -> "PretrainedSum":
        return installed_table()

    @property
    def dim(self) -> int:
        if self.readout is not None:
            return self.readout.shape[1]
        return self.vectors.shape[1] * (1 if self.scales is None else 2)

    @property
    def label_bias(self) -> np.ndarray:
        return self.bias

    @property
    def ngram_rows(self) -> NgramRows | None:
        if self.scales is not None:
            return None
        rows = NgramRows(self.sizes, self.keys, self.weights, self.vectors)
        if self.counts is None:
            return rows
        return rows._replace(topic=Topic(self._log_ratios.dense, self.threshold, self.ramp))

    def evidence(self, bags: Bags) -> np.ndarray:
        known = super().evidence(bags)
        if self.counts is None:
            return known
        return known * on_topic(self.familiarity(bags).astype(float), self.threshold, self.ramp)

    def familiarity(self, bags: Bags) -> np.ndarray:
        """How much likelier a text's n-grams are in the training texts than in Korean at large."""
        return pool(bags, self.weights, self._log_ratios, True)[:, 0]

    @cached_property
    def _log_ratios(self) -> VectorRows:
        assert self.counts is not None
        expected = self.texts * np.exp(-self.weights)  # A weight is a log inverse frequency.
        ratios = np.log((self.counts + np.float32(_SMOOTHING)) / (expected + _SMOOTHING))
        return VectorRows((ratios / self.weights)[:, None])

    def pooled(self, bags: Bags, by_weights: bool) -> np.ndarray:
        if self.scales is None:
            return pool(bags, self.weights, VectorRows(self.vectors), by_weights)
        sums = _pool_codes(*bags, self.weights, self.scales, self.vectors, by_weights)
        if self.readout is None:
            return sums
        # In float64, so that a text's score does not depend on the batch that it came in.
        return (sums @ self.readout.astype(np.float64)).astype(np.float32)

    def read_out(self, readout: np.ndarray, bias: np.ndarray) -> Self:
        """The part that gives `vector @ readout`, folded into the rows if that is smaller."""
        if readout.shape[1] * readout.itemsize > self.vectors.shape[1]:
            return replace(self, readout=readout, bias=bias)
        assert self.scales is not None
        folded = np.empty((len(self.keys), readout.shape[1]), np.float32)
        low, high = np.vsplit(readout, 2)
        for rows in slices(len(folded), 2_048):  # Unpacked, so many stay in the cache.
            codes = self.vectors[rows]
            folded[rows] = (codes & 15).astype(np.float32) @ low + (codes >> 4).astype(
                np.float32
            ) @ high
        folded -= MIDDLE_CODE * readout.sum(axis=0)
        folded *= self.scales[:, None]
        return replace(self, vectors=folded, scales=None, bias=bias)

    def to_arrays(self) -> Stored:
        own = self.__getstate__()
        return {"pretrained": own, "pretrained_sizes": own.pop("sizes")._asdict()}

    @classmethod
    def from_arrays(cls, stored: Stored) -> Self:
        return cls(NgramSizes(**stored["pretrained_sizes"]), **stored["pretrained"])


@cache
def installed_table() -> PretrainedSum:
    arrays, sizes = read_arrays(PRETRAINED_TABLE, TABLE_KIND, TABLE_VERSION)
    weights, scales = (arrays[name].astype(np.float32) for name in ("weights", "scales"))
    keys, codes, checksum = arrays["keys"], arrays["codes"], zlib.crc32(scales.data)
    return PretrainedSum(NgramSizes(**sizes), keys, weights, codes, scales, checksum=checksum)


def table_vectors(texts: Sequence[str]) -> np.ndarray:
    """(texts, width), from the installed table."""
    table, every = installed_table(), Tokenized(texts, None)
    chunks = every.chunks(table.chunk_characters)
    return np.vstack(thread_map(lambda chunk: table.encode(every[chunk])[0], chunks))


@kernel
def _pool_codes(
    rows: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    scales: np.ndarray,
    codes: np.ndarray,
    by_weights: bool,
) -> np.ndarray:
    """`pool`, for vectors of four bits a number."""
    half = codes.shape[1]
    sums = np.zeros((len(offsets) - 1, 2 * half), np.float32)
    for text in range(len(sums)):
        low, high = sums[text, :half], sums[text, half:]
        squares = steps = np.float64(0)
        for row in rows[offsets[text] : offsets[text + 1]]:
            step, packed = weights[row] * scales[row], codes[row]
            squares, steps = squares + weights[row] * weights[row], steps + step
            for axis in range(half):
                low[axis] += step * np.float32(np.int32(packed[axis] & 15))
            for axis in range(half):
                high[axis] += step * np.float32(np.int32(packed[axis] >> 4))
        shift = np.float32(MIDDLE_CODE * steps)
        shrink = np.float32(1 / np.sqrt(squares) if by_weights and squares > 0 else 1)
        for axis in range(2 * half):
            sums[text, axis] = (sums[text, axis] - shift) * shrink
    return sums
