"""How much each token counts in a sum."""

from typing import Any

import numpy as np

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
    spread = np.zeros(by_label.shape[0], np.float32)
    step, is_dense = max(1, 200_000 // len(shares)), isinstance(by_label, np.ndarray)
    for start in range(0, len(spread), step):
        counts = by_label[start : start + step]
        counts = np.ascontiguousarray((counts if is_dense else counts.toarray()).T)
        ratios = (counts + _SMOOTHING) / (shares[:, None] * counts.sum(axis=0) + _SMOOTHING)
        spread[start : start + step] = np.log(ratios.max(axis=0) / ratios.min(axis=0))
    rarity = np.log(text_count / np.maximum(document_frequency, 1), dtype=np.float32) + 1
    return (spread + _SPREAD_FLOOR) ** _SPREAD_POWER * rarity**_RARITY_POWER
