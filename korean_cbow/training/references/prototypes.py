"""Learning each label's prototypes, and with them the mix of the parts."""

import numpy as np

from korean_cbow.model.confidence import to_probabilities
from korean_cbow.model.references import Prototypes
from korean_cbow.parallel import slices, thread_map
from korean_cbow.training.references.calibration import FittedReferences, calibrate, log_loss
from korean_cbow.training.targets import Targets

_PENALTIES = (10.0, 40.0, 160.0, 640.0)
# For several prototypes a label; chosen on 25,000 held-out NSMC training reviews.
_PROTOTYPES_A_LABEL, _EPOCHS, _BATCH, _RATE, _DECAY = 16, 8, 256, 2e-3, 3e-3
_TEXTS_FOR_SEVERAL = 10_000  # With fewer texts a label, one prototype each does as well.
_LEAD_SCALE = 10  # The supervised vector is short, but says the most.


def label_axes(labels: int, dim: int) -> np.ndarray:
    """(labels, dim): the direction of each label among the supervised vectors."""
    return np.array([[-1.0], [1.0]]) if (labels, dim) == (2, 1) else np.eye(labels, dim)


def fit_prototypes(held_out: np.ndarray, bias: np.ndarray, targets: Targets) -> FittedReferences:
    """From held-out texts' vectors (texts, dim), whose first `len(bias)` axes stand for labels."""
    supervised, others = np.split(held_out, [len(bias)], axis=1)
    axes = label_axes(len(targets.labels), len(bias))
    scores = (supervised + bias) @ axes.T
    lead, standardise = len(bias), _standardiser(others)
    features = others @ standardise[:-1] + standardise[-1]
    fit = calibrate(scores, targets, features, _best_penalty(scores, features, targets))
    # Each prototype, as weights on the label axes, the other axes and a constant.
    along_axes = fit.slopes[:, None] * axes
    affine = np.hstack([along_axes, fit.mix @ standardise.T])[:, None]
    affine[:, 0, -1] += along_axes @ bias + fit.intercepts

    if others.shape[1] and len(targets) >= _TEXTS_FOR_SEVERAL * len(targets.labels):
        joint = np.hstack([supervised * _LEAD_SCALE, features, np.ones_like(features[:, :1])])
        planes = _fit_planes(fit.logits(scores, features), joint, targets)
        added = np.concatenate(
            [planes[..., :lead] * _LEAD_SCALE, planes[..., lead:-1] @ standardise.T], 2
        )
        added[..., -1] += planes[..., -1]
        affine = affine + added
    prototypes = Prototypes.from_affine(affine[..., :-1], affine[..., -1])
    return FittedReferences(prototypes, prototypes.logits(held_out))


def with_new_labels(
    old: Prototypes, old_bias: np.ndarray, bias: np.ndarray, old_labels: np.ndarray
) -> Prototypes:
    """Old labels score as before; a new one gets the average prototype, along its own axis."""
    slopes, intercepts = old.affine
    axes, labels = label_axes(len(old_labels), len(old_bias)), len(bias)
    supervised, others = np.split(slopes, [len(old_bias)], axis=2)
    along_own = np.einsum("lkd,ld->lk", supervised, axes)
    offsets = intercepts - along_own * (axes @ old_bias)[:, None]

    new_supervised = along_own.mean(axis=0)[:, None] * np.eye(labels)[:, None]
    new_supervised[old_labels] = 0
    # Two labels shared one axis, and each now has its own.
    spread = along_own[..., None] * np.eye(2)[:, None] if len(old_bias) == 1 else supervised
    new_supervised[np.ix_(old_labels, np.arange(slopes.shape[1]), old_labels)] = spread
    new_others = np.repeat(others.mean(axis=0)[None], labels, axis=0)
    new_intercepts = offsets.mean(axis=0) + along_own.mean(axis=0) * bias[:, None]
    new_others[old_labels], new_intercepts[old_labels] = others, intercepts
    return Prototypes.from_affine(np.concatenate([new_supervised, new_others], 2), new_intercepts)


def _standardiser(others: np.ndarray) -> np.ndarray:
    """The map from (vector, 1) to that vector centred, with a mean variance of one."""
    if not others.size:
        return np.eye(others.shape[1] + 1, others.shape[1], dtype=np.float32)
    shift = np.vstack([np.eye(others.shape[1], dtype=np.float32), -others.mean(axis=0)])
    return shift / np.sqrt(others.var(axis=0).mean() + 1e-8)


def _best_penalty(scores: np.ndarray, features: np.ndarray, targets: Targets) -> float:
    """How far to trust the features, by cross-validation."""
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


def _fit_planes(logits: np.ndarray, features: np.ndarray, targets: Targets) -> np.ndarray:
    """(labels, prototypes, features): the highest of a label's planes is added to its logit.

    Adam lowers the log loss; with the kinks of a maximum, it gets further than L-BFGS does.
    """
    rng, truth = np.random.default_rng(0), targets.matrix.toarray()
    shape = (logits.shape[1], _PROTOTYPES_A_LABEL, features.shape[1])
    planes = rng.normal(0, 0.03, (shape[0] * shape[1], shape[2])).astype(np.float32)
    momentum, variance = np.zeros_like(planes), np.full_like(planes, 1e-5)
    batches = slices(len(logits), _BATCH)
    rates = iter(np.linspace(_RATE, 0, _EPOCHS * len(batches), dtype=np.float32))
    for _ in range(_EPOCHS):
        order = rng.permutation(len(logits))
        for batch in batches:
            rows = order[batch]
            heights = (features[rows] @ planes.T).reshape(len(rows), *shape[:2])
            highest = heights.max(axis=2)
            errors = to_probabilities(logits[rows] + highest, targets.multi_label) - truth[rows]
            errors = (errors * targets.weights[rows, None] / _BATCH).astype(np.float32)
            along = (heights == highest[..., None]) * errors[..., None]
            gradient = along.reshape(len(rows), -1).T @ features[rows] + _DECAY * planes
            momentum += 0.1 * (gradient - momentum)
            variance += 0.01 * (gradient**2 - variance)
            planes -= next(rates) * momentum / (np.sqrt(variance) + 1e-8)
    return planes.reshape(shape)
