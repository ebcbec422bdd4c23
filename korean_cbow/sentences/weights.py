"""How much each token counts in a sum."""

from typing import Any

import numpy as np

WEIGHTINGS = ("sum", "sif", "label")
DEFAULT_SIF_A = 1e-3  # The paper's value, for when there are no labels to choose it by.
_SMOOTHING = 0.25
_RARITY_POWER = 1.4
_SPREAD_FLOOR, _SPREAD_POWER = 0.3, 0.6


def sif_weights(counts: np.ndarray, a: float, total: float) -> np.ndarray:
    """a / (a + p(w)), where a token that the corpus lacks has p = 0."""
    return (a / (a + counts / max(total, 1))).astype(np.float32)


def label_weights(by_label: Any, texts_holding: np.ndarray, text_count: float) -> np.ndarray:
    """High for a token that is rare and spread unevenly over the labels.

    `by_label` counts the texts of each label that hold each token: a dense array or a CSR matrix.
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
    rarity = np.log(text_count / np.maximum(texts_holding, 1), dtype=np.float32) + 1
    return (spread + _SPREAD_FLOOR) ** _SPREAD_POWER * rarity**_RARITY_POWER
