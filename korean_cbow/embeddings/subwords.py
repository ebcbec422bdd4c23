"""Vectors for unseen words, made from the character n-grams that training really saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class NgramRule:
    """How a word is cut into n-grams: fastText's way, over its characters or its jamo."""

    min_n: int
    max_n: int
    jamo: bool = False

    def ngrams(self, word: str) -> list[str]:
        if self.jamo:
            from korean_cbow.text.jamo import to_jamo

            word = to_jamo(word)
        marked = f"<{word}>"
        found = list(word) if self.min_n == 1 else []  # A lone boundary mark says nothing.
        for size in range(max(self.min_n, 2), min(self.max_n, len(marked)) + 1):
            found += [marked[start : start + size] for start in range(len(marked) - size + 1)]
        return found


@dataclass(frozen=True, eq=False)
class Subwords:
    """N-grams are kept by name, so no hash collision can give an unseen one a vector."""

    rule: NgramRule
    ngrams: list[str]
    rows: np.ndarray  # Of `matrix`, one for each n-gram; in fastText's files n-grams share rows.
    matrix: np.ndarray

    @cached_property
    def _row_of(self) -> dict[str, int]:
        return dict(zip(self.ngrams, self.rows.tolist(), strict=True))

    def compose(self, words: Sequence[str]) -> np.ndarray:
        """The mean of each word's n-gram vectors, in which an unseen n-gram counts as zero."""
        vectors = np.zeros((len(words), self.matrix.shape[1]), np.float32)
        for vector, word in zip(vectors, words, strict=True):
            ngrams = self.rule.ngrams(word)
            if rows := [row for row in map(self._row_of.get, ngrams) if row is not None]:
                vector[:] = self.matrix[rows].sum(axis=0, dtype=np.float32) / len(ngrams)
        return vectors
