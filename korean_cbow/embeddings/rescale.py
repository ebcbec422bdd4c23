"""Evening out trained vectors, so that a few directions or words do not rule every sum."""

from dataclasses import replace

import numpy as np

from korean_cbow.embeddings.table import WordVectors


def rescale(vectors: WordVectors, whitening: float, unit_length: bool) -> None:
    # Also before whitening: else the mean of common words' long vectors swamps rare words.
    if unit_length:
        scale_to_unit(vectors)
    if whitening:
        whiten(vectors, whitening)
        if unit_length:
            scale_to_unit(vectors)


def whiten(vectors: WordVectors, strength: float) -> None:
    """Centre the vectors, and shrink each principal direction by its deviation^strength.

    Words count by their frequency, so the result is even over running text. Lengths keep their
    overall scale.
    """
    if vectors.counts is None or len(vectors) <= vectors.dim:  # Too few words to estimate from.
        return
    shares = vectors.counts / vectors.counts.sum()
    mean = shares @ vectors.matrix
    spread = (vectors.matrix - mean) * np.sqrt(shares)[:, None]
    variances, directions = np.linalg.eigh(spread.T @ spread)
    if variances[-1] <= 0:
        return
    # The floor keeps directions that hold only rounding errors from being blown up.
    gains = np.maximum(variances, 1e-6 * variances[-1]) ** (-strength / 2)
    gains *= np.sqrt(variances.sum() / (variances @ gains**2))
    _transform(vectors, mean, (directions * gains) @ directions.T)


def scale_to_unit(vectors: WordVectors) -> None:
    """Give every word length one. Unseen words are scaled as the median word is."""
    lengths = np.linalg.norm(vectors.matrix, axis=1, keepdims=True)
    lengths[lengths == 0] = 1
    vectors.matrix /= lengths
    if (subwords := vectors.subwords) is not None:
        vectors.subwords = replace(subwords, matrix=subwords.matrix / float(np.median(lengths)))


def _transform(vectors: WordVectors, mean: np.ndarray, linear: np.ndarray) -> None:
    def apply(matrix: np.ndarray) -> np.ndarray:
        moved = (matrix - mean.astype(np.float32)) @ linear.astype(np.float32)
        moved[~matrix.any(axis=1)] = 0  # A word that was never learned stays without a vector.
        return moved.astype(matrix.dtype, copy=False)

    vectors.matrix = apply(vectors.matrix)
    if (subwords := vectors.subwords) is not None:
        vectors.subwords = replace(subwords, matrix=apply(subwords.matrix))
