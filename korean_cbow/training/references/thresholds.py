"""Choosing, on held-out texts, how likely a label must be for a text to get it.

Expectations take the calibrated probabilities at their word, which is steadier than counting the
few held-out texts that a rare label has.
"""

from collections.abc import Mapping

import numpy as np

from korean_cbow.training.targets import Targets

_OUTNUMBERED = 5  # A label is rare when the commonest has this many times its texts.
_STRENGTHS = (0, 0.25, 0.5, 0.75, 1)
_LEAST_GAIN = 0.01  # An expected gain below this did not show on new texts of 3i4k.


def has_rare_label(priors: np.ndarray) -> bool:
    return bool(priors.min() * _OUTNUMBERED < priors.max())


def best_thresholds(probabilities: np.ndarray, beta: float = 1) -> np.ndarray:
    """For each label, the probability above which its expected F-beta score is highest."""
    if not len(probabilities):
        return np.full(probabilities.shape[1], 0.5)
    ranked = -np.sort(-probabilities, axis=0)
    found = np.cumsum(ranked, axis=0)
    # Lipton et al. (2014): the best F score, over 1 + beta ** 2.
    shares = found / (beta**2 * found[-1] + np.arange(1, len(ranked) + 1)[:, None])
    return np.maximum(shares.max(axis=0), 1e-3)


def fit_boosts(
    probabilities: np.ndarray, targets: Targets, class_weight: object
) -> np.ndarray | None:
    """The factors that let rare labels win below one half, or None if no label needs one.

    By default they serve F1, as far as macro F1 gains over twice what accuracy loses. If
    `balanced`, they serve F2, which counts a miss for more, and any label may have one.
    """
    if targets.multi_label or isinstance(class_weight, Mapping):
        return None
    # A label that only the user's sample weights made rare is meant to lose.
    priors, balanced = np.maximum(targets.priors, targets.matrix.mean(axis=0)), bool(class_weight)
    is_rare = priors * (1 if balanced else _OUTNUMBERED) < priors.max()
    if not (is_rare.any() and len(probabilities)):
        return None
    odds = 1 / best_thresholds(probabilities, 2 if balanced else 1) - 1
    boosts = limited_boosts(np.where(is_rare & (priors > 0), odds, 1), priors)
    if balanced:
        return boosts
    merits = [_expected_merit(probabilities, boosts**s) - _LEAST_GAIN * s for s in _STRENGTHS]
    strength = _STRENGTHS[int(np.argmax(merits))]
    return boosts**strength if strength else None


def limited_boosts(boosts: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """No more than would put each label on a par with the commonest."""
    return np.clip(boosts, 1, priors.max() / np.maximum(priors, 1e-12))


def _expected_merit(probabilities: np.ndarray, boosts: np.ndarray) -> float:
    """Macro F1 plus twice the accuracy."""
    chosen, labels = (probabilities * boosts).argmax(axis=1), len(boosts)
    hits = np.bincount(chosen, probabilities[np.arange(len(chosen)), chosen], labels)
    f1 = 2 * hits / (np.bincount(chosen, minlength=labels) + probabilities.sum(axis=0) + 1e-9)
    return float(f1.mean() + 2 * hits.sum() / len(chosen))
