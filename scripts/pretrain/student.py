"""The student: a vector for each n-gram, whose weighted sums imitate a teacher's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numba import njit

from korean_cbow.sentences.ngram_index import Bags, NgramIndex
from korean_cbow.sentences.parts.ngram_sum import hashes_of
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import NgramSizes
from korean_cbow.training.parts.ngram_counts import collect_ngrams

SIZES = NgramSizes(syllables=3, affixes=2, jamo=0, tokens=0, pairs=0)
_LEAST_TEXTS = 10  # So that no text can be pieced together from the table.
_MAPPED_TEXTS = 40_000


@dataclass
class Vocabulary:
    keys: np.ndarray  # (n-grams,), the commonest first
    weights: np.ndarray  # (n-grams,): inverse document frequencies

    @classmethod
    def of(cls, texts: Sequence[str], size: int) -> "Vocabulary":
        found = collect_ngrams(Tokenized(texts, None), np.arange(len(texts)), SIZES, _LEAST_TEXTS)
        return cls(found.keys[:size], np.log(len(texts) / found.counts[:size]))

    def bags(self, texts: Sequence[str]) -> Bags:
        return bags_of(texts, NgramIndex(self.keys), SIZES)

    def sums(self, bags: Bags, vectors: np.ndarray) -> np.ndarray:
        return pool(bags, self.weights, VectorRows(vectors), True)


def bags_of(texts: Sequence[str], index: NgramIndex, sizes: NgramSizes) -> Bags:
    every = Tokenized(texts, None)
    hashed = (hashes_of(every[chunk], sizes) for chunk in every.chunks(20_000))
    return Bags.joined(index.bags(hashes, offsets) for hashes, offsets, _ in hashed)


def mapped(
    vocabulary: Vocabulary, earlier: np.ndarray, bags: Bags, targets: np.ndarray
) -> np.ndarray:
    """The linear map of an earlier student that best imitates the (texts, dim) `targets`.

    It gives a teacher of few texts a vector for every n-gram that those texts lack.
    """
    rows = np.arange(min(len(targets), _MAPPED_TEXTS))
    sums = vocabulary.sums(bags.take(rows), earlier)
    gram = (sums.T @ sums).astype(np.float64)
    gram += np.eye(len(gram)) * np.trace(gram) / len(rows)
    return earlier @ np.linalg.solve(gram, sums.T @ targets[rows].astype(np.float32)).astype(
        np.float32
    )


def distil(
    vocabulary: Vocabulary,
    vectors: np.ndarray,
    bags: Bags,
    targets: np.ndarray,
    epochs: int,
    rate: float,
    seed: int,
) -> np.ndarray:
    """Move the (n-grams, dim) `vectors`, in place, to lower the squared error of their sums."""
    rng, squares = np.random.default_rng(seed), np.full(len(vectors), 0.1, np.float32)
    for _ in range(epochs):
        for rows in np.array_split(rng.permutation(len(targets)), 1 + len(targets) // 10_000):
            wanted = targets[rows].astype(np.float32)
            _adagrad(*bags.take(rows), vocabulary.weights, vectors, squares, wanted, rate)
    return vectors


@njit(nogil=True, fastmath=True)
def _adagrad(
    rows: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    vectors: np.ndarray,
    squares: np.ndarray,
    targets: np.ndarray,
    rate: float,
) -> None:
    """One step for each text. An n-gram's step shrinks with the squared inputs that it has had."""
    for text in range(len(targets)):
        bag, error = rows[offsets[text] : offsets[text + 1]], targets[text]
        length = np.float32(1e-9)
        for row in bag:
            length += weights[row] ** 2
        for row in bag:
            share, vector = weights[row] / np.sqrt(length), vectors[row]
            for axis in range(len(error)):
                error[axis] -= share * vector[axis]
        for row in bag:
            share, vector = weights[row] / np.sqrt(length), vectors[row]
            squares[row] += share * share
            step = np.float32(rate * share / np.sqrt(squares[row]))
            for axis in range(len(error)):
                vector[axis] += step * error[axis]
