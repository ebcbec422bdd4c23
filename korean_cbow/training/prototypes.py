"""Learning each label's prototypes, and with them the mix of supervised and word vectors."""

import numpy as np

from korean_cbow.model.references import Prototypes
from korean_cbow.parallel import thread_map
from korean_cbow.training.calibration import calibrate, log_loss
from korean_cbow.training.several_prototypes import learn_planes
from korean_cbow.training.targets import Targets

_PENALTIES = (10.0, 40.0, 160.0, 640.0)
_TEXTS_FOR_SEVERAL = 10_000  # With fewer texts a label, one prototype each does as well.
_LEAD_SCALE = 10  # The supervised vector is short, but says the most.


def label_axes(labels: int, dim: int) -> np.ndarray:
    """(labels, dim): the direction of each label among the supervised vectors."""
    return np.array([[-1.0], [1.0]]) if (labels, dim) == (2, 1) else np.eye(labels, dim)


def learn_prototypes(
    supervised: np.ndarray, bias: np.ndarray, words: np.ndarray, targets: Targets
) -> Prototypes:
    """From the two parts of held-out texts' vectors; either may have no columns."""
    axes = label_axes(len(targets.labels), len(bias))
    scores = (supervised + bias) @ axes.T
    lead, standardise = len(bias), _standardiser(words)
    features = words @ standardise[:-1] + standardise[-1]
    fit = calibrate(scores, targets, features, _best_penalty(scores, features, targets))
    # Each prototype, as weights on the supervised vector, the word vector and a constant.
    along_axes = fit.slopes[:, None] * axes
    affine = np.hstack([along_axes, fit.mix @ standardise.T])[:, None]
    affine[:, 0, -1] += along_axes @ bias + fit.intercepts

    if words.shape[1] and len(targets) >= _TEXTS_FOR_SEVERAL * len(targets.labels):
        joint = np.hstack([supervised * _LEAD_SCALE, features, np.ones_like(features[:, :1])])
        planes = learn_planes(fit.logits(scores, features), joint, targets)
        added = np.concatenate(
            [planes[..., :lead] * _LEAD_SCALE, planes[..., lead:-1] @ standardise.T], 2
        )
        added[..., -1] += planes[..., -1]
        affine = affine + added
    return Prototypes.from_affine(affine[..., :-1], affine[..., -1])


def _standardiser(words: np.ndarray) -> np.ndarray:
    """The map from (word vector, 1) to that vector centred, with a mean variance of one."""
    if not words.size:
        return np.eye(words.shape[1] + 1, words.shape[1], dtype=np.float32)
    shift = np.vstack([np.eye(words.shape[1], dtype=np.float32), -words.mean(axis=0)])
    return shift / np.sqrt(words.var(axis=0).mean() + 1e-8)


def _best_penalty(scores: np.ndarray, features: np.ndarray, targets: Targets) -> float:
    """How far to trust the word vectors, by cross-validation."""
    if not features.shape[1] or len(targets) < 20:
        return _PENALTIES[1]
    folds = np.arange(len(targets)) % 4

    def loss(penalty: float) -> float:
        total = 0.0
        for fold in range(4 if len(targets) < 5_000 else 1):
            rest, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            fit = calibrate(scores[rest], targets[rest], features[rest], penalty)
            total += log_loss(fit.logits(scores[held], features[held]), targets[held])
        return total

    return _PENALTIES[int(np.argmin(thread_map(loss, _PENALTIES)))]
