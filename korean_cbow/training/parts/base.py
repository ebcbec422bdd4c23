"""What the trainer asks of a part's fitter."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from korean_cbow.sentences.parts import FixedPart, Part
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.splits import Split, held_rows
from korean_cbow.training.targets import Targets


@dataclass(frozen=True)
class FittedPart:
    part: Part
    held_out: np.ndarray  # (held-out texts, dim), each encoded by a part that never saw its label
    encode_training: Callable[[], np.ndarray]  # (training texts, dim)
    learned: dict[str, Any] = field(default_factory=dict)  # For the model's recipe to show.


class Fitter(ABC):
    """The settings of one part, none of them left open."""

    @property
    def cost(self) -> float:
        """Roughly, beside other settings of this fitter on the same texts."""
        return 1

    @property
    def reads_corpus(self) -> bool:
        return False

    @abstractmethod
    def fit(
        self, cache: FitCache, targets: Targets | None, splits: list[Split]
    ) -> Iterator[FittedPart]:
        """The part, or several for the held-out texts to choose among."""


class Scorer(NamedTuple):
    encode: Callable[[np.ndarray], np.ndarray]  # From rows of the training texts to (texts, dim).
    bias: np.ndarray  # (dim,): added to a vector, it gives the labels' scores


class ScoringFitter(Fitter):
    """Its part's axes score the labels, so prototypes need not learn what they mean."""

    @abstractmethod
    def scorers(self, cache: FitCache, targets: Targets, splits: list[Split]) -> list[Scorer]:
        """One for each split, which never saw its held-out texts."""


@dataclass(frozen=True)
class FixedFitter(Fitter):
    kind: type[FixedPart]
    tokenizer: Tokenizer

    def fit(
        self, cache: FitCache, targets: Targets | None, splits: list[Split]
    ) -> Iterator[FittedPart]:
        part = self.kind.from_texts(cache.tokens(self.tokenizer, False))
        vectors = part.encode(cache.tokens(self.tokenizer, part.needs_tokens))[0]
        yield FittedPart(part, vectors[held_rows(splits)], lambda: vectors)
