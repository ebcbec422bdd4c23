"""The transformer teacher, which knows what a sentence means but is slow."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# It gets short texts, and more of those that people write, where word order and endings matter.
SOURCE_SHARES = {
    "wikipedia": 14,
    "reviews": 18,
    "films": 6,
    "comments": 18,
    "speech": 20,
    "chat": 16,
    "prose": 8,
}
LONGEST = 50


def transformer_vectors(texts: Sequence[str]) -> np.ndarray:
    """(texts, 384)."""
    return _model().encode(list(texts), batch_size=32).astype(np.float16)


@cache
def _model() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL)
