"""Vectors for unseen words, made from the character n-grams that training really saw."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np

NO_FINAL = "\u11ff"  # An archaic letter: not a space, and absent from modern text.

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = NO_FINAL + "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"


@dataclass(frozen=True)
class NgramRule:
    """How a word is cut into n-grams: fastText's way, over its characters or its jamo."""

    min_n: int
    max_n: int
    jamo: bool = False

    def ngrams(self, word: str) -> list[str]:
        word = to_jamo(word) if self.jamo else word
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
    rows: np.ndarray  # (ngrams,) into `matrix`; in fastText's files n-grams share rows.
    matrix: np.ndarray  # (rows, dim)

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


def to_jamo(text: str) -> str:
    """Each syllable as three compatibility jamo, so that typos and endings share n-grams."""
    return text.translate(_spellings())


@cache
def _spellings() -> dict[int, str]:
    return dict(enumerate(map("".join, product(_INITIALS, _VOWELS, _FINALS)), start=ord("가")))
