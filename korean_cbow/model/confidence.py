"""From logits to probabilities."""

from dataclasses import dataclass

import numpy as np

# A calibration fitted on few texts is overconfident on new ones. These gave the lowest log loss
# on eight training pools at 20, 50 and 200 texts.
_GAIN_TEXTS, _POWER_TEXTS, _POWER_CUT = 10, 100, 0.3


@dataclass(frozen=True)
class Confidence:
    """Temperature scaling, where the temperature varies with the best label's lead: a text's logits
    are multiplied by `gain * lead ** power`. A multi-label model has thresholds instead.

    `boosts` multiply the probabilities when a label is chosen, which lowers a rare one's threshold.
    """

    gain: float = 1.0
    power: float = 0.0
    thresholds: np.ndarray | None = None  # (labels,)
    boosts: np.ndarray | None = None  # (labels,)
    texts: float = 1e30  # How many the model learned from; by default, too many to hold back.

    def tempered(self, logits: np.ndarray) -> np.ndarray:
        by_label = np.ascontiguousarray(logits.T)  # NumPy is slow to reduce along short rows.
        by_label = by_label - np.maximum.reduce(by_label)
        lead = 1e-9 - np.add.reduce(by_label) / len(by_label)  # Of the best label over the mean.
        gain = self.gain / (1 + _GAIN_TEXTS / self.texts)
        power = self.power - _POWER_CUT / (1 + self.texts / _POWER_TEXTS)
        return (by_label * (gain * lead**power)).T

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        if self.thresholds is not None:
            return to_probabilities(logits, multi_label=True)
        return to_probabilities(self.tempered(logits), multi_label=False)

    def choose(self, probabilities: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """Each text's one label number. Weak evidence is no reason to take a rare one."""
        if self.boosts is not None:
            probabilities = probabilities * self.boosts ** evidence[:, None]
        return probabilities.argmax(axis=1)

    def decide(self, probabilities: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """Each text's label number, or with thresholds whether it has each label."""
        if self.thresholds is None:
            return self.choose(probabilities, evidence)
        return (probabilities >= self.thresholds) & (evidence > 0)[:, None]


def to_probabilities(logits: np.ndarray, multi_label: bool) -> np.ndarray:
    """Softmax, or a sigmoid for each label."""
    if multi_label:
        return 0.5 + 0.5 * np.tanh(logits / 2)
    by_label = np.ascontiguousarray(logits.T)
    odds = np.exp(by_label - np.maximum.reduce(by_label))
    return (odds / np.add.reduce(odds)).T
