"""Splitting each label's prototype into several, which lets the boundary bend."""

import numpy as np

from korean_cbow.model.confidence import to_probabilities
from korean_cbow.parallel import slices
from korean_cbow.training.targets import Targets

PROTOTYPES_A_LABEL = 16
_EPOCHS, _BATCH = 8, 256
_RATE, _DECAY = 2e-3, 3e-3


def learn_planes(logits: np.ndarray, features: np.ndarray, targets: Targets) -> np.ndarray:
    """(labels, prototypes, features): the highest of a label's planes is added to its logit.

    Adam lowers the log loss; with the kinks of a maximum, it gets further than L-BFGS does.
    """
    rng, truth = np.random.default_rng(0), targets.matrix.toarray()
    shape = (logits.shape[1], PROTOTYPES_A_LABEL, features.shape[1])
    planes = rng.normal(0, 0.03, (shape[0] * shape[1], shape[2])).astype(np.float32)
    momentum, energy = np.zeros_like(planes), np.full_like(planes, 1e-5)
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
            energy += 0.01 * (gradient**2 - energy)
            planes -= next(rates) * momentum / (np.sqrt(energy) + 1e-8)
    return planes.reshape(shape)
