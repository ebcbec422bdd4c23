"""Turning scores into probabilities, and choosing a threshold for each label.

A label's logit is a slope times its score, plus an intercept, plus, where there are word vectors,
the highest of a few linear functions of them. All are fitted on held-out texts at once.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit

from korean_cbow.model.model import to_probabilities
from korean_cbow.training.targets import Targets

_USUAL_SLOPE = 2.5
_SLOPE_RANGE = (0.5, 30.0)  # Positive, so that a handful of texts cannot turn the scores around.
_SLOPE_PENALTY, _SLOPE_SPREAD_PENALTY, _INTERCEPT_PENALTY = 0.1, 3.0, 3.0


@dataclass(frozen=True)
class Calibration:
    slopes: np.ndarray  # (labels,)
    intercepts: np.ndarray  # (labels,)
    planes: np.ndarray  # (labels, planes a label, features)

    def logits(self, scores: np.ndarray, features: np.ndarray) -> np.ndarray:
        return (
            scores * self.slopes + self.intercepts + _heights(self.planes, features).max(axis=0).T
        )


def calibrate(
    scores: np.ndarray,
    targets: Targets,
    features: np.ndarray | None = None,
    planes: int = 1,
    penalty: float = 1.0,
    keep_order: bool = False,
) -> Calibration:
    """Minimise the log loss. With `keep_order`, the highest score stays the likeliest label."""
    labels, multi_label = len(targets.labels), targets.multi_label
    features = np.zeros((len(scores), 0), np.float32) if features is None else features
    truth, weights = targets.matrix.toarray(), targets.weights[:, None]
    slope_count = labels if multi_label else 1
    # Labels that do not compete have no reason for an intercept near zero.
    intercept_penalty = _INTERCEPT_PENALTY / (30 if multi_label else 1)
    shape = (labels, planes, features.shape[1])

    def unpack(values: np.ndarray) -> Calibration:
        slopes, intercepts, rest = np.split(values, [slope_count, slope_count + labels])
        return Calibration(np.resize(slopes, labels), intercepts, rest.reshape(shape))

    def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
        fit, slopes = unpack(values), values[:slope_count]
        heights = _heights(fit.planes, features)
        highest = heights.max(axis=0)
        logits = scores * fit.slopes + fit.intercepts + highest.T
        errors = (to_probabilities(logits, multi_label) - truth) * weights
        along_slopes = np.einsum("ij,ij->j", errors, scores)
        along_planes = ((heights == highest) * errors.T.astype(np.float32)) @ features
        off_usual, spread = slopes.mean() - _USUAL_SLOPE, slopes - slopes.mean()
        penalties = (
            _SLOPE_PENALTY * off_usual**2
            + _SLOPE_SPREAD_PENALTY * spread @ spread
            + intercept_penalty * fit.intercepts @ fit.intercepts
            + penalty * (fit.planes**2).sum()
        )
        gradient = [
            (along_slopes if multi_label else along_slopes.sum(keepdims=True))
            + _SLOPE_PENALTY * off_usual / slope_count
            + _SLOPE_SPREAD_PENALTY * spread,
            errors.sum(axis=0) + intercept_penalty * fit.intercepts,
            (along_planes.transpose(1, 0, 2) + penalty * fit.planes).ravel(),
        ]
        return log_loss(logits, targets) + penalties / 2, np.concatenate(gradient)

    start = np.random.default_rng(0).normal(0, 0.03 * (planes > 1), shape).ravel()
    fixed = (0, 0) if keep_order and not multi_label else (None, None)
    found = minimize(
        loss_and_gradient,
        np.concatenate([np.full(slope_count, _USUAL_SLOPE), np.zeros(labels), start]),
        jac=True,
        method="L-BFGS-B",
        bounds=[_SLOPE_RANGE] * slope_count + [fixed] * labels + [(None, None)] * len(start),
        options={"maxiter": 150, "ftol": 1e-6},
    )
    return unpack(found.x)


def log_loss(logits: np.ndarray, targets: Targets) -> float:
    """The weighted sum, over the texts, of minus the log probability of their labels."""
    true_logits = targets.matrix.multiply(logits).sum(axis=1)
    if targets.multi_label:
        return float(targets.weights @ (-log_expit(-logits).sum(axis=1) - true_logits))
    by_label = np.ascontiguousarray(logits.T)
    top = by_label.max(axis=0)
    return float(targets.weights @ (np.log(np.exp(by_label - top).sum(axis=0)) + top - true_logits))


def choose_thresholds(probabilities: np.ndarray) -> np.ndarray:
    """For each label, the probability above which its expected F1 is highest.

    The expectation takes the calibrated probabilities at their word, which is steadier than
    counting the few held-out texts that a rare label has.
    """
    if not len(probabilities):
        return np.full(probabilities.shape[1], 0.5)
    ranked = -np.sort(-probabilities, axis=0)
    found = np.cumsum(ranked, axis=0)
    f1 = 2 * found / (found[-1] + np.arange(1, len(ranked) + 1)[:, None])
    return np.maximum(f1.max(axis=0) / 2, 1e-3)  # Lipton et al. (2014): half of the best F1.


def _heights(planes: np.ndarray, features: np.ndarray) -> np.ndarray:
    """(planes a label, labels, texts)."""
    by_plane = planes.transpose(1, 0, 2).astype(np.float32)
    flat = by_plane.reshape(planes.shape[0] * planes.shape[1], -1 if planes.size else 0)
    return (flat @ features.T).reshape(*by_plane.shape[:2], len(features))
