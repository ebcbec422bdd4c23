"""Joining the students into one table, and packing it at four bits a number."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from korean_cbow.array_file import write_arrays
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts.pretrained_sum import MIDDLE_CODE, TABLE_KIND, TABLE_VERSION
from pretrain.student import SIZES, Vocabulary

_STEP = 0.335  # In standard deviations: the best for 16 even levels of a normal (Max, 1960).


def joined(
    vocabulary: Vocabulary,
    students: Mapping[str, np.ndarray],
    sample: Bags,
    shares: Mapping[str, float],
    dim: int,
) -> np.ndarray:
    """(n-grams, dim): the main axes of the students' sums over a sample of texts.

    Each student gets its share of the variance, which adds up to one.
    """
    sums = {name: vocabulary.sums(sample, students[name]) for name in shares}
    scales = {
        name: np.float32(np.sqrt(shares[name] / sums[name].var(axis=0).sum())) for name in shares
    }
    variances, axes = np.linalg.eigh(
        np.cov(np.hstack([sums[name] * scales[name] for name in shares]).T)
    )
    axes = axes[:, -dim:] / np.sqrt(variances[-dim:].sum())
    # A random rotation gives every axis one spread, so that one step size suits a whole row.
    axes = axes @ np.linalg.qr(np.random.default_rng(0).normal(size=(dim, dim)))[0]
    blocks = np.split(
        axes.astype(np.float32), np.cumsum([sums[name].shape[1] for name in shares])[:-1]
    )
    return sum(
        students[name] @ (scales[name] * block) for name, block in zip(shares, blocks, strict=True)
    )


def packed(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(n-grams, dim / 2) codes and (n-grams,) scales, as `PretrainedSum` reads them."""
    scales = np.maximum(_STEP * np.sqrt((vectors**2).mean(axis=1)), 1e-4).astype(np.float16)
    codes = np.clip(np.rint(vectors / scales[:, None] + MIDDLE_CODE), 0, 15).astype(np.uint8)
    low, high = np.hsplit(codes, 2)
    return low | high << 4, scales


def save_table(vocabulary: Vocabulary, vectors: np.ndarray, path: Path) -> None:
    codes, scales = packed(vectors)
    weights = vocabulary.weights.astype(np.float16)
    arrays = {"keys": vocabulary.keys, "weights": weights, "scales": scales, "codes": codes}
    write_arrays(path, TABLE_KIND, TABLE_VERSION, arrays, SIZES._asdict())
