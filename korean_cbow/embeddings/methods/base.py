"""What every builder is: checked settings, and a way to train vectors with them."""

from abc import abstractmethod
from bisect import bisect
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.errors import InputError

Side = Literal["input", "output", "sum", "joined"]
Fraction = Annotated[float, Field(ge=0, le=1)]
LearningRate = Annotated[float, Field(gt=0, le=10)]
Window = Annotated[int, Field(ge=1, le=1_000)]

_MOST_EPOCHS = 50  # Bounds the time spent on a tiny corpus.
# Tokens, and the `min_count` up to each. The last step gained 0.3 points for SIF with a small `a`,
# on a split of NSMC's training file.
_CORPUS_SIZES, _MIN_COUNTS = (200_000, 1_000_000, 2_000_000), (1, 2, 3, 5)


class Builder(BaseModel):
    """The fields are the builder's parameters. One left at None follows the corpus's size.

    The builders' defaults were chosen on a split of NSMC's training file.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
    needs_gensim: ClassVar[bool] = False

    min_count: PositiveInt | None = None
    max_words: PositiveInt = 200_000
    whiten: Fraction = 0.5  # It improved word similarity, and most builders' sentence accuracy.
    unit_length: bool = False

    @abstractmethod
    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        """Vectors for the corpus's `size` commonest words."""

    def vocabulary_size(self, corpus: TokenCorpus) -> int:
        # A small corpus cannot spare its rare words; in a large one they are mostly typos.
        least = self.min_count or _MIN_COUNTS[bisect(_CORPUS_SIZES, corpus.token_count)]
        size = int((corpus.counts >= least).sum())
        if not size:
            raise InputError("No word occurs {n} times in the corpus. Lower min_count.", n=least)
        return min(size, self.max_words)


def epochs_for(work: float, plenty: float, least: int) -> int:
    """`least` passes over `plenty` of items or more; twice as many over a quarter as much."""
    return int(np.clip(round(least * np.sqrt(plenty / work)), least, _MOST_EPOCHS))


def choose_side(side: Side, inputs: np.ndarray, outputs: np.ndarray) -> np.ndarray:
    """A word's input vector, its output (context) vector, their sum, or both end to end."""
    if side == "joined":
        return np.hstack([inputs, outputs])
    if side == "sum":
        return inputs + outputs
    return inputs if side == "input" else outputs
