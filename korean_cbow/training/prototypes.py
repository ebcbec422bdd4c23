"""Learning each label's prototypes, and with them the mix of supervised and word vectors."""

import numpy as np

from korean_cbow.model.references import Prototypes
from korean_cbow.parallel import thread_map
from korean_cbow.training.calibration import calibrate, log_loss
from korean_cbow.training.targets import Targets

_PENALTIES = (10.0, 40.0, 160.0, 640.0)
_TEXTS_FOR_SEVERAL = 10_000  # With fewer texts a label, one prototype each does as well.
_SEVERAL = 8


def label_axes(labels: int, dim: int) -> np.ndarray:
    """(labels, dim): the direction of each label among the supervised vectors."""
    return np.array([[-1.0], [1.0]]) if (labels, dim) == (2, 1) else np.eye(labels, dim)


def learn_prototypes(
    supervised: np.ndarray, bias: np.ndarray, words: np.ndarray, targets: Targets
) -> Prototypes:
    """From the two parts of held-out texts' vectors; either may have no columns."""
    axes = label_axes(len(targets.labels), len(bias))
    scores = (supervised + bias) @ axes.T
    joint = np.hstack([supervised, words, np.ones((len(words), 1), np.float32)])
    several = words.shape[1] > 0 and len(targets) >= _TEXTS_FOR_SEVERAL * len(targets.labels)
    basis = _feature_basis(supervised, words, several)
    features, planes = joint @ basis, _SEVERAL if several else 1
    penalty = _PENALTIES[1] if several else _best_penalty(scores, features, targets)
    fit = calibrate(scores, targets, features, planes, penalty)

    affine = fit.planes @ basis.T
    affine[:, :, : len(bias)] += (fit.slopes[:, None] * axes)[:, None]
    affine[:, :, -1] += (fit.slopes * (axes @ bias) + fit.intercepts)[:, None]
    return Prototypes.from_affine(affine[:, :, :-1], affine[:, :, -1])


def _feature_basis(supervised: np.ndarray, words: np.ndarray, several: bool) -> np.ndarray:
    """The map from (supervised, words, 1) to what the prototypes are free to weigh: the word
    vectors, centred and half whitened; and for several prototypes a label, the rest too."""
    lead, dim = supervised.shape[1], words.shape[1]
    basis = np.eye(lead + dim + 1, dtype=np.float32)
    if dim and len(words):
        mean = words.mean(axis=0)
        variances, axes = np.linalg.eigh((words - mean).T @ (words - mean) / len(words))
        scales = np.maximum(variances, 1e-8) ** -0.25
        scales *= np.sqrt(dim / max(variances @ scales**2, 1e-8))
        basis[lead:-1, lead:-1], basis[-1, lead:-1] = axes * scales, -mean @ axes * scales
    return basis if several else basis[:, lead:-1]


def _best_penalty(scores: np.ndarray, features: np.ndarray, targets: Targets) -> float:
    """How far to trust the word vectors, by cross-validation."""
    if not features.shape[1] or len(targets) < 20:
        return _PENALTIES[1]
    folds = np.arange(len(targets)) % 4

    def loss(penalty: float) -> float:
        total = 0.0
        for fold in range(4 if len(targets) < 5_000 else 1):
            rest, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            fit = calibrate(scores[rest], targets[rest], features[rest], 1, penalty)
            total += log_loss(fit.logits(scores[held], features[held]), targets[held])
        return total

    return _PENALTIES[int(np.argmin(thread_map(loss, _PENALTIES)))]
