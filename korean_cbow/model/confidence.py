"""From logits to probabilities."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Confidence:
    """Doubling a clear lead does not square the odds, so a text's logits are scaled by
    `gain * lead ** power`, which keeps their order. A multi-label model has thresholds instead."""

    gain: float = 1.0
    power: float = 0.0
    thresholds: np.ndarray | None = None

    def curved(self, logits: np.ndarray) -> np.ndarray:
        by_label = np.ascontiguousarray(logits.T)  # NumPy is slow to reduce along short rows.
        by_label = by_label - np.maximum.reduce(by_label)
        lead = 1e-9 - np.add.reduce(by_label) / len(by_label)  # Of the best label over the mean.
        return (by_label * (self.gain * lead**self.power)).T

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        if self.thresholds is not None:
            return to_probabilities(logits, multi_label=True)
        return to_probabilities(self.curved(logits), multi_label=False)


def to_probabilities(logits: np.ndarray, multi_label: bool) -> np.ndarray:
    """Softmax, or a sigmoid for each label."""
    if multi_label:
        return 0.5 + 0.5 * np.tanh(logits / 2)
    by_label = np.ascontiguousarray(logits.T)
    odds = np.exp(by_label - np.maximum.reduce(by_label))
    return (odds / np.add.reduce(odds)).T
