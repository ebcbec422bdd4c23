"""The words and word pairs that most mark each label."""

import numpy as np

from korean_cbow.text.normalize import normalize_all
from korean_cbow.text.phrases import marking_scores, plain_phrases
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.targets import Targets

_KEPT_A_LABEL = 30
_SAMPLE_CHARACTERS = 150_000  # For each label, and for ten at most.
# A shared model must not give its texts away, so a phrase is short, common, and not a number.
_LONGEST, _LEAST_TEXTS = 8, 3


def find_phrases(
    cache: FitCache, targets: Targets, split_keys: np.ndarray
) -> list[list[tuple[str, float]]]:
    """For each label, phrases with their z-scores."""
    budget = _SAMPLE_CHARACTERS * min(len(targets.labels), 10)
    rows = np.unique(cache.groups[split_keys < budget / max(cache.characters, 1)]).tolist()
    held = list(map(plain_phrases, normalize_all([cache.texts[row] for row in rows])))
    return [
        [pair for pair in found if len(pair[0]) <= _LONGEST][:_KEPT_A_LABEL]
        for found in marking_scores(held, targets.matrix[rows], _LEAST_TEXTS)
    ]
