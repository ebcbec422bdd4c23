"""Which texts to ask about: varied ones first, then those that a model learns most from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from korean_cbow.model.model import Model
from korean_cbow.parallel import single_threaded_blas
from korean_cbow.sentences.centring import Centred
from korean_cbow.sentences.parts.pretrained_sum import table_vectors

if TYPE_CHECKING:
    from korean_cbow.analysis.clustering import Cluster

POOL_TEXTS = 3_000  # To choose among. Their cosines take 36 MB.
VARIED_ANSWERS = 30  # So many are chosen before a model is listened to.
_SUGGESTED_LABELS = 8
# Chosen on the few-label tasks' training pools.
_SHARPNESS = 2.0  # Of a cosine, as how well one text stands for another.
_RARITY_POWER = 0.5


class Pool:
    """Greedy facility location: the next text is the one that is most like the most others.

    Each counts by how unsure the model is of it, and less if a chosen text is like it already.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = list(texts)
        self._centred = Centred(table_vectors(self.texts), shrinkage=1)
        self._likeness = self._likeness_to(self._centred.vectors)

    @single_threaded_blas()
    def choose(
        self, count: int, is_open: np.ndarray, answered: Sequence[str], model: Model | None
    ) -> list[int]:
        """Positions of texts that are open, the most useful first."""
        covered, worth = np.zeros(len(self.texts), np.float32), is_open.astype(np.float32)
        if model and len(answered) >= VARIED_ANSWERS:
            worth *= _doubt(model, self.texts)
        elif answered:
            vectors = self._centred.transform(table_vectors(answered[-POOL_TEXTS:]))
            covered = self._likeness_to(vectors).max(axis=0)
        # Gains only fall as texts are chosen, so most need not be worked out again (Minoux, 1978).
        gains = np.where(is_open, np.maximum(self._likeness - covered, 0) @ worth * worth, -1)
        chosen: list[int] = []
        while len(chosen) < count and gains[best := int(gains.argmax())] >= 0:
            gains[best] = np.maximum(self._likeness[best] - covered, 0) @ worth * worth[best]
            if gains.argmax() == best:
                chosen.append(best)
                covered, gains[best] = np.maximum(covered, self._likeness[best]), -1
        return chosen

    def _likeness_to(self, vectors: np.ndarray) -> np.ndarray:
        return np.maximum(vectors @ self._centred.vectors.T, 0) ** np.float32(_SHARPNESS)


def suggest_labels(texts: Sequence[str]) -> list["Cluster"]:
    """The clusters of an even sample, for a user who has named no labels."""
    from korean_cbow.analysis.clustering import cluster_texts  # scikit-learn loads slowly.

    sample = list(dict.fromkeys(texts[:: 1 + len(texts) // POOL_TEXTS]))
    return cluster_texts(sample, min(_SUGGESTED_LABELS, max(2, len(sample) // 10))).clusters


def _doubt(model: Model, texts: list[str]) -> np.ndarray:
    """High where two answers are close, and more so where one is a rare label."""
    probabilities = model.probabilities(texts)[0]
    rarity = (model.priors + 0.01) ** -_RARITY_POWER
    if (thresholds := model.confidence.thresholds) is not None:
        odds = probabilities / (1.001 - probabilities) * (1.001 - thresholds) / (thresholds + 1e-3)
        return (np.minimum(odds, 1 / (odds + 1e-9)) * rarity).max(axis=1).astype(np.float32)
    two = np.argsort(-probabilities, axis=1)[:, :2]
    first, second = np.take_along_axis(probabilities, two, axis=1).T
    return ((1 - first + second) ** 2 * rarity[two].max(axis=1)).astype(np.float32)
