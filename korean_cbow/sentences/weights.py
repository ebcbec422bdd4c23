"""How much each token counts in a sum."""

from typing import Any

import numpy as np

from korean_cbow.parallel import slices

WEIGHTINGS = ("sum", "sif", "label")
# The constants of label weights, chosen on a split of NSMC's training file.
_SMOOTHING = 0.25
_RARITY_POWER = 1.4
_SPREAD_FLOOR, _SPREAD_POWER = 0.3, 0.6


class SifA:
    """SIF's `a`, where it is not given. All but the first were chosen on NSMC's training file."""

    published = 1e-3  # Arora et al. (2017): for n-grams, and where no labels can choose.
    beside_ngrams = 3e-3
    alone = 1e-2  # For word vectors alone, under prototypes or in clusters.
    mild = 1e-1  # A vote tries this, `alone` and `published`.


def sif_weights(counts: np.ndarray, a: float, total: float) -> np.ndarray:
    """a / (a + p(w)), where a token that the corpus lacks has p = 0."""
    return (a / (a + counts / max(total, 1))).astype(np.float32)


def label_weights(by_label: Any, document_frequency: np.ndarray, text_count: float) -> np.ndarray:
    """High for a token that is rare and spread unevenly over the labels.

    `by_label` is (tokens, labels), dense or CSR: the texts of each label that hold each token.
    The spread is the range of the log ratios of those counts to the counts that chance would give.
    """
    label_totals = np.asarray(by_label.sum(axis=0)).ravel()
    shares = (label_totals / max(label_totals.sum(), 1)).astype(np.float32)
    ranges = _dense_ranges if isinstance(by_label, np.ndarray) else _sparse_ranges
    spread = np.log(ranges(by_label, shares))
    rarity = np.log(text_count / np.maximum(document_frequency, 1), dtype=np.float32) + 1
    return (spread + _SPREAD_FLOOR) ** _SPREAD_POWER * rarity**_RARITY_POWER


def _ratios(counts: np.ndarray | float, expected: np.ndarray) -> np.ndarray:
    return (counts + _SMOOTHING) / (expected + _SMOOTHING)


def _dense_ranges(by_label: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Each token's highest ratio over its lowest."""
    ranges = np.empty(len(by_label), np.float32)
    for rows in slices(len(ranges), max(1, 200_000 // len(shares))):
        counts = np.ascontiguousarray(by_label[rows].T)
        ratios = _ratios(counts, shares[:, None] * counts.sum(axis=0))
        ranges[rows] = ratios.max(axis=0) / ratios.min(axis=0)
    return ranges


def _sparse_ranges(by_label: Any, shares: np.ndarray) -> np.ndarray:
    """The same without visiting the zeros: of the labels that lack a token, the largest has the
    lowest ratio, and none has the highest."""
    largest_first = np.argsort(-shares, kind="stable")
    by_label, shares = by_label[:, largest_first], shares[largest_first]
    by_label.sort_indices()
    sizes, totals = np.diff(by_label.indptr), by_label.sum(axis=1)
    ranges, held = np.ones(len(sizes), np.float32), np.flatnonzero(sizes)
    starts, sizes, totals = by_label.indptr[held], sizes[held], totals[held]
    ratios = _ratios(by_label.data, shares[by_label.indices] * np.repeat(totals, sizes))
    places = np.arange(by_label.nnz, dtype=starts.dtype) - np.repeat(starts, sizes)
    first_lacking = np.add.reduceat(by_label.indices == places, starts)
    lacking = _ratios(0, shares.take(first_lacking, mode="clip") * totals)
    lacking[first_lacking == len(shares)] = np.inf
    lowest = np.minimum(np.minimum.reduceat(ratios, starts), lacking)
    ranges[held] = np.maximum.reduceat(ratios, starts) / lowest
    return ranges
