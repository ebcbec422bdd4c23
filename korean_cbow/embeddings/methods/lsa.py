"""Truncated SVD of a word-document, TF-IDF, word-context, PPMI or shifted-PPMI matrix."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from pydantic import Field
from scipy import linalg, sparse

from korean_cbow.embeddings.cooccurrence import Decay, count_pairs, window_weights
from korean_cbow.embeddings.corpus import END, TokenCorpus
from korean_cbow.embeddings.methods.base import Builder, Fraction, Side, Window, choose_side
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.parallel import slices, thread_map
from korean_cbow.progress import progress

Blocks = Callable[[], Iterable[sparse.sparray]]  # Reads a matrix anew, a block of rows at a time.

# Power iterations and oversampling: more of either makes the last singular vectors more exact.
_PASSES, _OVERSAMPLING = 6, 20
_COLUMNS_A_THREAD = 32


class Lsa(Builder):
    """Each line of the corpus is a document. A word's vector is its row of U·S^exponent."""

    exponent: Fraction = 0.5
    unit_length: bool = True

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        values, vectors = right_singular(self.documents(corpus, size), size, dim, seed)
        return WordVectors(corpus.words[:size], vectors * values**self.exponent)

    def documents(self, corpus: TokenCorpus, size: int) -> Blocks:
        return lambda: document_counts(corpus, size)


class LsaTfidf(Lsa):
    """Counts times smoothed inverse document frequency, each document scaled to length one."""

    def documents(self, corpus: TokenCorpus, size: int) -> Blocks:
        documents, document_frequency = 0, np.zeros(size)
        for block in document_counts(corpus, size):
            documents += block.shape[0]
            document_frequency += np.bincount(block.indices, minlength=size)
        idf = np.log((1 + documents) / (1 + document_frequency)) + 1
        return lambda: (_tfidf(block, idf) for block in document_counts(corpus, size))


def _tfidf(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    counts.data *= idf[counts.indices]
    counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
    return counts


def document_counts(corpus: TokenCorpus, size: int) -> Iterator[sparse.csr_array]:
    """Blocks of rows of the count matrix, (documents, size)."""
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
        values, right = right_singular(lambda: [matrix], size, dim, seed)
        left = matrix @ right / np.where(values > 0, values, 1)
        scale = values**self.exponent
        vectors = choose_side(self.vectors, left * scale, right * scale)
        return WordVectors(corpus.words[:size], vectors)

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        return counts


class Ppmi(LsaContext):
    smoothing: float = Field(0.75, gt=0, le=1)

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        return self.positive_pmi(counts, shift=1)

    def positive_pmi(self, counts: sparse.csr_array, shift: float) -> sparse.csr_array:
        """max(0, log p(c|w) - log p(c) - log shift) in place, with p(c) ∝ count(c)^smoothing."""
        contexts = counts.sum(axis=0) ** self.smoothing
        counts.data /= np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
        counts.data /= (shift * contexts / contexts.sum())[counts.indices]
        np.log(np.maximum(counts.data, 1, out=counts.data), out=counts.data)
        counts.eliminate_zeros()
        return counts


class ShiftedPpmi(Ppmi):
    shift: float = Field(2, ge=1)

    def transform(self, counts: sparse.csr_array) -> sparse.csr_array:
        return self.positive_pmi(counts, self.shift)


def right_singular(
    blocks: Blocks, width: int, dim: int, seed: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """The largest singular values, (dim,), and right vectors, (width, dim); zeros past the rank.

    This is randomised subspace iteration (Halko et al., 2011) on the matrix's Gram matrix. The
    libraries' solvers hold a dense row for every document, which a large corpus cannot afford.
    """

    def add_product(block: sparse.sparray, columns: slice) -> None:
        image[:, columns] += block.T @ (block @ basis[:, columns])

    rng = np.random.default_rng(seed or 0)
    image = rng.standard_normal((width, min(width, dim + _OVERSAMPLING)))
    with progress("Factorising", _PASSES) as advance:
        for _ in range(_PASSES):
            basis = linalg.qr(image, mode="economic", overwrite_a=True, check_finite=False)[0]
            image = np.zeros(basis.shape)
            for block in blocks():
                thread_map(partial(add_product, block), slices(basis.shape[1], _COLUMNS_A_THREAD))
            advance(1)
    squares, rotation = np.linalg.eigh(basis.T @ image)
    kept = np.flatnonzero(squares > 1e-12 * squares[-1])[::-1][:dim]
    values, vectors = np.zeros(dim), np.zeros((width, dim))
    values[: len(kept)] = np.sqrt(squares[kept])
    vectors[:, : len(kept)] = image @ rotation[:, kept] / squares[kept]
    return values, vectors
