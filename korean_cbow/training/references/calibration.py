"""Turning held-out scores into probabilities."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from korean_cbow.model.confidence import Confidence, to_probabilities
from korean_cbow.model.references import Prototypes, Vote
from korean_cbow.training.references.thresholds import best_thresholds
from korean_cbow.training.targets import Targets

# Weak priors, which matter only with a few dozen texts. The slope is near what full-size sets give.
_USUAL_SLOPE = 2.5
_SLOPE_RANGE = (0.5, 30.0)  # Positive, so that a handful of texts cannot turn the scores around.
_SLOPE_PENALTY, _SLOPE_SPREAD_PENALTY, _INTERCEPT_PENALTY = 0.1, 3.0, 3.0
_DISAGREEMENT_PENALTY = 1.0  # Holds the scorers to an even mix. Chosen on the few-label pools.
_TEMPERATURE_PENALTY = 10.0
_TEMPERATURE_CELLS = 500_000
_ABSENT_SCORE = np.float32(-100)


@dataclass(frozen=True)
class FittedReferences:
    references: Prototypes | Vote
    held_out_logits: np.ndarray  # (held-out texts, labels)
    merit: float = 0.0  # Higher is better, among references of one kind.
    learned: dict[str, Any] = field(default_factory=dict)  # For the model's recipe to show.
    # If the references learned much from the held-out texts: some rows of those, and their logits
    # from references that did not.
    cross_validated: tuple[np.ndarray, np.ndarray] | None = None


@dataclass(frozen=True)
class Calibration:
    """A label's logit is linear in its score from each scorer, and in any other features."""

    slopes: np.ndarray  # (scorers, labels)
    intercepts: np.ndarray  # (labels,)
    mix: np.ndarray  # (labels, features)

    def logits(self, scores: np.ndarray, features: np.ndarray) -> np.ndarray:
        logits = sum(map(np.multiply, scores, self.slopes), self.intercepts)
        return logits + features @ self.mix.T.astype(np.float32) if features.size else logits


def calibrate(
    scores: np.ndarray,
    targets: Targets,
    features: np.ndarray | None = None,
    penalty: float = 0.0,
    keep_order: bool = False,
) -> Calibration:
    """Minimise the log loss of (scorers, texts, labels) scores and (texts, any) features.

    With `keep_order`, the highest score stays the likeliest label.
    """
    labels, multi_label, scorers = len(targets.labels), targets.multi_label, len(scores)
    features = np.zeros((len(targets), 0), np.float32) if features is None else features
    truth, weights = targets.matrix.toarray(), targets.weights[:, None]
    if not multi_label:  # A label whose texts are yet to come is no rival, and learns no intercept.
        scores = np.where(truth.any(axis=0), scores, _ABSENT_SCORE)
    own_slopes, mix_shape = labels if multi_label else 1, (labels, features.shape[1])
    slope_count = scorers * own_slopes
    # Labels that do not compete have no reason for an intercept near zero.
    intercept_penalty = _INTERCEPT_PENALTY / (30 if multi_label else 1)

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        fit = unpack(values)
        logits, slopes = fit.logits(scores, features), fit.slopes[:, :own_slopes]
        errors = (to_probabilities(logits, multi_label) - truth) * weights
        along_slopes = np.einsum("ij,sij->sj", errors, scores)
        means = slopes.mean(axis=1, keepdims=True)
        off_usual, uneven, spread = means.sum() - _USUAL_SLOPE, means - means.mean(), slopes - means
        penalties = (
            _SLOPE_PENALTY * off_usual**2
            + _DISAGREEMENT_PENALTY * (uneven**2).sum()
            + _SLOPE_SPREAD_PENALTY * (spread**2).sum()
            + intercept_penalty * fit.intercepts @ fit.intercepts
            + penalty * (fit.mix**2).sum()
        )
        gradient = [
            (along_slopes if multi_label else along_slopes.sum(axis=1, keepdims=True))
            + (_SLOPE_PENALTY * off_usual + _DISAGREEMENT_PENALTY * uneven) / own_slopes
            + _SLOPE_SPREAD_PENALTY * spread,
            errors.sum(axis=0) + intercept_penalty * fit.intercepts,
            errors.T.astype(np.float32) @ features + penalty * fit.mix,
        ]
        return log_loss(logits, targets) + penalties / 2, np.concatenate(gradient, axis=None)

    def unpack(values: np.ndarray) -> Calibration:
        slopes, intercepts, mix = np.split(values, [slope_count, slope_count + labels])
        slopes = np.broadcast_to(slopes.reshape(scorers, own_slopes), (scorers, labels))
        return Calibration(slopes, intercepts, mix.reshape(mix_shape))

    free = (None, None)
    intercept_range = (0, 0) if keep_order and not multi_label else free
    bounds: list[Any] = [_SLOPE_RANGE] * own_slopes + [(0, _SLOPE_RANGE[1])] * (
        slope_count - own_slopes
    )
    bounds += [intercept_range] * labels + [free] * np.prod(mix_shape)
    start = np.pad(np.full(slope_count, _USUAL_SLOPE / scorers), (0, len(bounds) - slope_count))
    options = {"maxiter": 100, "ftol": 1e-6}
    return unpack(minimize(loss_and_gradient, start, jac=True, bounds=bounds, options=options).x)


def log_loss(logits: np.ndarray, targets: Targets) -> float:
    """The weighted sum, over the texts, of minus the log probability of their labels."""
    if targets.multi_label:
        true_logits = targets.matrix.multiply(logits).sum(axis=1)
        return float(targets.weights @ (-log_expit(-logits).sum(axis=1) - true_logits))
    by_label = np.ascontiguousarray(logits.T)
    top, true_logits = by_label.max(axis=0), logits[np.arange(len(logits)), targets.matrix.indices]
    return float(targets.weights @ (np.log(np.exp(by_label - top).sum(axis=0)) + top - true_logits))


def fit_confidence(logits: np.ndarray, targets: Targets, texts: int) -> Confidence:
    """From the logits of held-out texts, for a model that learned from so many `texts`."""
    if targets.multi_label:
        return Confidence(thresholds=best_thresholds(to_probabilities(logits, True)))
    if len(np.unique(targets.matrix.indices)) < 2:
        # Nothing to fit. This is what models fed one label at a time needed, with 2 to 7 labels.
        return Confidence(min(0.45 + 0.3 * np.log(logits.shape[1]), 1.0), texts=texts)
    rows = np.arange(0, len(logits), 1 + logits.size // _TEMPERATURE_CELLS)
    logits, targets = logits[rows], targets[rows]

    def loss(values: np.ndarray) -> float:
        tempered = Confidence(np.exp(values[0]), values[1]).tempered(logits)
        return log_loss(tempered, targets) + _TEMPERATURE_PENALTY * values[1] ** 2 + values[0] ** 2

    found = minimize(loss, [0, 0], bounds=[(-2, 2), (-0.9, 0.9)], options={"ftol": 1e-5}).x
    return Confidence(float(np.exp(found[0])), float(found[1]), texts=texts)
