"""What fits on the same texts share, such as tokens and word vectors."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.text.tokenizer import Tokenizer

Made = TypeVar("Made")


class FitCache:
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self.saved_seconds: dict[Hashable, float] = {}  # By slot, since it was last cleared.
        self._slots: dict[Hashable, tuple[Any, Any, float]] = {}

    @cached_property
    def characters(self) -> int:
        return sum(map(len, self.texts))

    @cached_property
    def groups(self) -> np.ndarray:
        return near_copy_groups(self.texts)

    @property
    def group_count(self) -> int:
        return int(np.count_nonzero(self.groups == np.arange(len(self.groups))))

    def tokens(self, tokenizer: Tokenizer, needs_tokens: bool = True) -> Tokenized:
        tagged = needs_tokens or not tokenizer.keeps_characters
        return self.once(
            (tokenizer, tagged), None, lambda: Tokenized.of(self.texts, tokenizer, tagged)
        )

    def once(self, slot: Hashable, key: Any, make: Callable[[], Made]) -> Made:
        """What `make` gives. A slot holds one value, until it is asked for with another key."""
        if slot not in self._slots or self._slots[slot][0] != key:
            self._slots.pop(slot, None)  # Free the old one first.
            started, self.saved_seconds[slot] = perf_counter(), 0
            self._slots[slot] = key, make(), perf_counter() - started
        _, made, seconds = self._slots[slot]
        self.saved_seconds.setdefault(slot, seconds)
        return made
