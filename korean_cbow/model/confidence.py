"""From logits to probabilities."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from korean_cbow.kernels import kernel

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

    @cached_property
    def held_back(self) -> tuple[float, float]:
        """The gain and the power to use, for a model of so many texts."""
        gain = self.gain / (1 + _GAIN_TEXTS / self.texts)
        return float(gain), float(self.power - _POWER_CUT / (1 + self.texts / _POWER_TEXTS))

    def tempered(self, logits: np.ndarray) -> np.ndarray:
        return tempered(np.ascontiguousarray(logits, float), *self.held_back, False)

    def probabilities(self, logits: np.ndarray) -> np.ndarray:
        logits = np.ascontiguousarray(logits, float)
        if self.thresholds is not None:
            return sigmoids(logits)
        return tempered(logits, *self.held_back, True)

    def choose(self, probabilities: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """Each text's one label number."""
        if self.boosts is None:
            return probabilities.argmax(axis=1)
        chosen, given = np.empty(len(evidence), np.intp), (probabilities, evidence, self.boosts)
        choose(*(np.ascontiguousarray(array, float) for array in given), chosen)
        return chosen

    def decide(self, probabilities: np.ndarray, evidence: np.ndarray) -> np.ndarray:
        """Each text's label number, or with thresholds whether it has each label."""
        if self.thresholds is None:
            return self.choose(probabilities, evidence)
        return (probabilities >= self.thresholds) & (evidence > 0)[:, None]


@kernel
def tempered(logits: np.ndarray, gain: float, power: float, normalised: bool) -> np.ndarray:
    """The scaled logits, with the best at zero; or if `normalised`, their softmax."""
    result, labels = np.empty(logits.shape), logits.shape[1]
    for text in range(len(logits)):
        best, total, odds = -np.inf, 0.0, 0.0
        for label in range(labels):
            best, total = max(best, logits[text, label]), total + logits[text, label]
        lead = 1e-9 + max(best - total / labels, 0.0)  # Of the best label over the mean.
        scale = gain * lead**power
        for label in range(labels):
            value = (logits[text, label] - best) * scale
            result[text, label] = math.exp(value) if normalised else value
            odds += result[text, label]
        for label in range(labels if normalised else 0):
            result[text, label] /= odds
    return result


@kernel
def sigmoids(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@kernel
def hedge(
    probabilities: np.ndarray, evidence: np.ndarray, priors: np.ndarray, multi_label: bool
) -> None:
    """Draw each text's probabilities toward equal ones, or toward no label, as far as it lacks
    evidence. With none, it gets the priors."""
    flat = 0.0 if multi_label else 1 / len(priors)
    for text, share in enumerate(evidence):
        for label in range(len(priors) if share < 1 else 0):
            hedged = share * probabilities[text, label] + (1 - share) * flat
            probabilities[text, label] = hedged if share > 0 else priors[label]


@kernel
def choose(
    probabilities: np.ndarray, evidence: np.ndarray, boosts: np.ndarray, chosen: np.ndarray
) -> None:
    """Fill in the label numbers. Weak evidence is no reason to take a rare label."""
    for text, share in enumerate(evidence):
        best, chosen[text] = -1.0, 0
        for label, boost in enumerate(boosts):
            boosted = probabilities[text, label] * (boost**share if share < 1 else boost)
            if boosted > best:
                best, chosen[text] = boosted, label


def to_probabilities(logits: np.ndarray, multi_label: bool) -> np.ndarray:
    """Softmax, or a sigmoid for each label, for training: in the logits' own precision."""
    if multi_label:
        return 0.5 + 0.5 * np.tanh(logits / 2)
    by_label = np.ascontiguousarray(logits.T)
    odds = np.exp(by_label - np.maximum.reduce(by_label))
    return (odds / np.add.reduce(odds)).T
