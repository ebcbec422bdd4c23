"""Texts on their way to being encoded: checked, tokenized once, and cut into chunks."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.text.codes import normalized_codes
from korean_cbow.text.tokenizer import Tokenizer

_JUST_STR = frozenset([str])


def as_texts(values: Any) -> list[str]:
    """A list of strings from a list, an array, a Series or a one-column table.

    A missing value becomes a blank text, which gives no evidence.
    """
    if type(values) is not list:
        values = _as_list(values)
    if _JUST_STR.issuperset(map(type, values)):
        return values
    return [_as_text(value, row) for row, value in enumerate(values)]


def _as_list(values: Any) -> list[Any]:
    if isinstance(values, str | bytes):
        raise InputError("Expected a list, not one string: write [{text!r}].", text=values[:20])
    shape = getattr(values, "shape", None)
    if shape is not None and tuple(shape[1:]) not in ((), (1,)):
        raise InputError("Expected one column of texts, not a table of shape {shape}.", shape=shape)
    if shape is not None:
        return np.asarray(values, object).ravel().tolist()
    if not isinstance(values, Iterable) or isinstance(values, Mapping | Set):
        raise InputError("Expected a list of texts, not {kind}.", kind=type(values).__name__)
    return list(values)


def _as_text(value: Any, row: int) -> str:
    if isinstance(value, str):
        return str(value)
    if is_missing(value):
        return ""
    raise InputError("Texts must be strings, but position {row} has {x!r:.60}.", row=row, x=value)


def is_missing(value: Any) -> bool:
    """None, NaN, or one of pandas' markers."""
    if isinstance(value, float | np.floating):
        return bool(np.isnan(value))
    return value is None or type(value).__name__ in ("NAType", "NaTType")


@dataclass(slots=True)
class Tokenized:
    """Texts in the two forms that encoders read."""

    characters: Sequence[str]  # As written; but only their tokens if the tokenizer drops some.
    tabbed: Sequence[str] | None  # Tokens joined by tabs, unless nothing needs them.
    _codes: np.ndarray | None = None

    @property
    def codes(self) -> np.ndarray:
        """`normalized_codes` of the characters, made once for all the parts."""
        if self._codes is None:
            self._codes = normalized_codes(self.characters)
        return self._codes

    @classmethod
    def of(cls, texts: Sequence[str], tokenizer: Tokenizer, needs_tokens: bool) -> "Tokenized":
        if not needs_tokens and tokenizer.keeps_characters:
            return cls(texts, None)
        tabbed = tokenizer.tabbed_all(texts)
        drops = tokenizer.stop_words or tokenizer.drop_punctuation or tokenizer.keep_pos
        return cls(tabbed if drops or tokenizer.function else texts, tabbed)

    def __len__(self) -> int:
        return len(self.characters)

    def __getitem__(self, rows: slice) -> "Tokenized":
        return Tokenized(self.characters[rows], self.tabbed and self.tabbed[rows])

    def chunks(self, characters: int) -> list[slice]:
        """Runs of texts of about this many characters, since texts differ widely in length."""
        if len(self) < 2:
            return [slice(0, len(self))]
        ends = np.cumsum(np.fromiter(map(len, self.characters), np.int64, len(self)) + 1)
        cuts = np.flatnonzero(np.diff(ends // characters)) + 1
        return [slice(*bounds) for bounds in pairwise([0, *cuts.tolist(), len(self)])]
