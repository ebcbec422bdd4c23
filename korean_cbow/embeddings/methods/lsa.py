"""Truncated SVD of a word-document, TF-IDF, word-context, PPMI or shifted-PPMI matrix."""

from collections.abc import Iterator

import numpy as np
from pydantic import Field
from scipy import sparse

from korean_cbow.embeddings.cooccurrence import Decay, count_pairs, window_weights
from korean_cbow.embeddings.corpus import END, TokenCorpus
from korean_cbow.embeddings.methods.base import Builder, Fraction, Side, Window, choose_side
from korean_cbow.embeddings.methods.svd import right_singular
from korean_cbow.embeddings.table import WordVectors


class Lsa(Builder):
    """Each line of the corpus is a document. A word's vector is its row of U·S^exponent."""

    exponent: Fraction = 0.5
    unit_length: bool = True

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        weights = self.word_weights(corpus, size)
        values, vectors = right_singular(
            lambda: (self.weigh(block, weights) for block in document_counts(corpus, size)),
            size,
            dim,
            np.random.default_rng(seed or 0),
        )
        return WordVectors(corpus.words[:size], vectors * values**self.exponent)

    def word_weights(self, corpus: TokenCorpus, size: int) -> np.ndarray:
        return np.ones(size)

    def weigh(self, counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
        return counts


class LsaTfidf(Lsa):
    """Counts times smoothed inverse document frequency, each document scaled to length one."""

    def word_weights(self, corpus: TokenCorpus, size: int) -> np.ndarray:
        documents, having = 0, np.zeros(size)
        for block in document_counts(corpus, size):
            documents += block.shape[0]
            having += np.bincount(block.indices, minlength=size)
        return np.log((1 + documents) / (1 + having)) + 1

    def weigh(self, counts: sparse.csr_array, weights: np.ndarray) -> sparse.csr_array:
        counts.data *= weights[counts.indices]
        counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
        return counts


def document_counts(corpus: TokenCorpus, size: int) -> Iterator[sparse.csr_array]:
    """Blocks of rows of the document-word count matrix."""
    for block in corpus.blocks(size):
        ends, words = np.flatnonzero(block == END), block[block != END]
        starts = np.append(0, ends - np.arange(len(ends)))
        counts = sparse.csr_array((np.ones(len(words)), words, starts), shape=(len(ends), size))
        counts.sum_duplicates()
        yield counts


class LsaContext(Builder):
    """Words against their neighbours. Input vectors come from U, output vectors from V."""

    window: Window = 5
    decay: Decay = "linear"
    exponent: Fraction = 0.5
    unit_length: bool = True
    vectors: Side = "input"

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        counts = count_pairs(corpus, size, window_weights(self.window, self.decay))
        matrix = self.transform(counts.astype(np.float64))
        values, right = right_singular(
            lambda: [matrix], size, dim, np.random.default_rng(seed or 0)
        )
        left = matrix @ right / np.where(values > 0, values, 1)
        scale = values**self.exponent
        return WordVectors(
            corpus.words[:size], choose_side(self.vectors, left * scale, right * scale)
        )

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        return counts


class Ppmi(LsaContext):
    smoothing: float = Field(0.75, gt=0, le=1)

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        return positive_pmi(counts, self.smoothing, shift=1)


class ShiftedPpmi(Ppmi):
    shift: float = Field(2, ge=1)

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        return positive_pmi(counts, self.smoothing, self.shift)


def positive_pmi(counts: sparse.csr_array, smoothing: float, shift: float) -> sparse.csr_array:
    """max(0, log p(c|w) - log p(c) - log shift) in place, with p(c) ∝ count(c)^smoothing."""
    contexts = counts.sum(axis=0) ** smoothing
    counts.data /= np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    counts.data /= (shift * contexts / contexts.sum())[counts.indices]
    np.log(np.maximum(counts.data, 1, out=counts.data), out=counts.data)
    counts.eliminate_zeros()
    return counts
