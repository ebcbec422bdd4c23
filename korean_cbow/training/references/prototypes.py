"""Learning each label's prototypes, and with them the mix of the parts."""

from dataclasses import replace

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


def fit_prototypes(
    held_out: np.ndarray, biases: list[np.ndarray], targets: Targets
) -> FittedReferences:
    """From held-out texts' vectors (texts, dim). They open with the parts that score the labels,
    one for each of `biases`."""
    bias = np.stack(biases) if biases else np.zeros((1, 0), np.float32)  # (scorers, axes)
    lead, labels = bias.size, len(targets.labels)
    supervised, others = np.split(held_out, [lead], axis=1)
    scores = by_label(supervised.reshape(len(targets), *bias.shape) + bias, labels).swapaxes(0, 1)
    standardise = _standardiser(others)
    features = others @ standardise[:-1] + standardise[-1]
    penalty, loss, unseen = _best_penalty(scores, features, targets)
    fit = calibrate(scores, targets, features, penalty)
    logits = fit.logits(scores, features)
    if not features.size:  # So few parameters that the loss on the same texts hardly flatters.
        loss = log_loss(logits, targets) / max(len(targets), 1)
    rest = fit.mix @ standardise.T  # Each label's weights on the other axes and a constant.
    rest[:, -1] += (fit.slopes * by_label(bias, labels)).sum(axis=0) + fit.intercepts
    prototypes = _one_each(fit.slopes, rest, bias.shape[1])

    if others.shape[1] and len(targets) >= _TEXTS_FOR_SEVERAL * labels:
        joint = np.hstack([supervised * _LEAD_SCALE, features, np.ones_like(features[:, :1])])
        planes = _fit_planes(logits, joint, targets)
        added = np.concatenate(
            [planes[..., :lead] * _LEAD_SCALE, planes[..., lead:-1] @ standardise.T], 2
        )
        slopes, intercepts = prototypes.affine
        prototypes = Prototypes.from_affine(
            slopes + added[..., :-1], intercepts + added[..., -1] + planes[..., -1]
        )
        logits = prototypes.logits(held_out)
    return FittedReferences(prototypes, logits, -loss, cross_validated=unseen)


def by_label(values: np.ndarray, labels: int) -> np.ndarray:
    """From (..., axes) to (..., labels), along `label_axes`."""
    axes = values.shape[-1]
    return values if axes == labels else values @ label_axes(labels, axes).T


def _one_each(slopes: np.ndarray, rest: np.ndarray, axes: int) -> Prototypes:
    """From (scorers, labels) slopes along each label's own axis, and its weights on the rest."""
    scorers, labels = slopes.shape if axes else (0, len(rest))
    own = slopes[:scorers].T * (label_axes(labels, 1) if axes == 1 else 1)
    short = Prototypes.from_affine(np.hstack([own, rest[:, :-1]])[:, None], rest[:, -1:])
    if axes == labels and rest.shape[1] == 1:
        return replace(short, diagonal=True)
    vectors = np.zeros((labels, 1, scorers * axes + rest.shape[1] + 1), np.float32)
    vectors[..., scorers * axes :], each = short.vectors[..., scorers:], np.arange(labels)
    for scorer in range(scorers):
        vectors[each, 0, scorer * axes + each % axes] = short.vectors[:, 0, scorer]
    return Prototypes(vectors, short.scale)


def after_update(
    old: Prototypes, old_biases: list[np.ndarray], biases: list[np.ndarray], old_labels: np.ndarray
) -> Prototypes:
    """For parts whose label axes have new biases, and perhaps new labels.

    An old label weighs the scores as before; a new one gets the average prototype, on its own axis.
    """
    slopes, intercepts = old.affine
    old_dim, dim = len(old_biases[0]), len(biases[0])
    *blocks, others = np.split(slopes, old_dim * np.arange(1, len(biases) + 1), axis=2)
    offsets = intercepts - sum(map(np.matmul, blocks, old_biases))
    rest = np.concatenate([others, offsets[..., None]], axis=2)
    if dim > old_dim:
        blocks = [_on_more_axes(block, old_labels, dim) for block in blocks]
        rest, old_rest = np.repeat(rest.mean(axis=0)[None], dim, axis=0), rest
        rest[old_labels] = old_rest
    intercepts = rest[..., -1] + sum(map(np.matmul, blocks, biases))
    return Prototypes.from_affine(np.concatenate([*blocks, rest[..., :-1]], axis=2), intercepts)


def _on_more_axes(block: np.ndarray, old_labels: np.ndarray, labels: int) -> np.ndarray:
    """From (old labels, prototypes, old axes) slopes to (labels, prototypes, labels)."""
    along_own = np.einsum("lkd,ld->lk", block, label_axes(len(old_labels), block.shape[2]))
    wider = along_own.mean(axis=0)[:, None] * np.eye(labels)[:, None]
    wider[old_labels] = 0
    if block.shape[2] == 1:  # Two labels shared one axis, and each now has its own.
        block = along_own[..., None] * np.eye(2)[:, None]
    wider[np.ix_(old_labels, np.arange(block.shape[1]), old_labels)] = block
    return wider


def _standardiser(others: np.ndarray) -> np.ndarray:
    """The map from (vector, 1) to that vector centred, with a mean variance of one."""
    if not others.size:
        return np.eye(others.shape[1] + 1, others.shape[1], dtype=np.float32)
    shift = np.vstack([np.eye(others.shape[1], dtype=np.float32), -others.mean(axis=0)])
    return shift / np.sqrt(others.var(axis=0).mean() + 1e-8)


def _best_penalty(
    scores: np.ndarray, features: np.ndarray, targets: Targets
) -> tuple[float, float, tuple[np.ndarray, np.ndarray] | None]:
    """How far to trust the features, by cross-validation; the mean log loss that it gives; and
    the rows tested, with their logits."""
    if not features.shape[1] or len(targets) < 20:
        return _PENALTIES[1], np.inf, None
    folds = np.arange(len(targets)) % 4

    def tested(penalty: float) -> tuple[np.ndarray, np.ndarray]:
        rows, logits = [], []
        for fold in range(4 if len(targets) < 5_000 else 1):
            rest, held = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
            fit = calibrate(scores[:, rest], targets[rest], features[rest], penalty)
            rows.append(held)
            logits.append(fit.logits(scores[:, held], features[held]))
        return np.concatenate(rows), np.vstack(logits)

    tests = thread_map(tested, _PENALTIES)
    losses = [log_loss(logits, targets[rows]) / len(rows) for rows, logits in tests]
    best = int(np.argmin(losses))
    return _PENALTIES[best], losses[best], tests[best]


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
