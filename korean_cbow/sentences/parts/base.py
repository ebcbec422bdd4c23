"""What the encoder, the model file, explanations and updates ask of a part."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.search.exact import unit_rows
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import NgramSizes

# Groups of named arrays and JSON values. Each kind of part has group names of its own.
Stored = dict[str, dict[str, Any]]

_LEAST_EVIDENCE = 0.25  # So that an off-topic text keeps its label, at 0.625 at most.


class Topic(NamedTuple):
    """What the training texts were about. Under `threshold`, a text counts for less and less."""

    familiarity: np.ndarray  # (n-grams, 1): summed as vectors are
    threshold: float
    ramp: float


@kernel
def on_topic(familiarity: Any, threshold: float, ramp: float) -> Any:
    """The evidence of a text, or of each in an array."""
    return np.minimum(np.maximum(1 - (threshold - familiarity) / ramp, _LEAST_EVIDENCE), 1)


class Shares(NamedTuple):
    """How a text's score splits among stretches of it."""

    spans: np.ndarray  # (stretches, 2): where the first and the last unit start
    among_tokens: np.ndarray  # (stretches,): whether the span counts in the tabbed tokens
    values: np.ndarray  # (stretches,)


class NgramRows(NamedTuple):
    """A part's n-grams, each with a weight and a whole vector."""

    sizes: NgramSizes
    keys: np.ndarray  # (n-grams,)
    weights: np.ndarray  # (n-grams,)
    vectors: np.ndarray  # (n-grams, dim)
    topic: Topic | None = None


class Part(ABC):
    quantisable: ClassVar[tuple[str, ...]] = ()  # The "group/name" of arrays that may be rounded.
    chunk_characters: ClassVar[int] = 20_000  # The n-gram hashes of so many stay in the L2 cache.

    @property
    @abstractmethod
    def dim(self) -> int: ...

    @property
    def needs_tokens(self) -> bool:
        return False

    @property
    def label_bias(self) -> np.ndarray:
        """(dim,) if the axes stand for labels: what to add to a vector to get their scores."""
        return np.zeros(0, np.float32)

    @property
    def ngram_rows(self) -> NgramRows | None:
        """If the part is no more than this, `JointSum` can sum it in one pass with the others."""
        return None

    @abstractmethod
    def encode(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        """(texts, dim) float32 vectors, and each text's evidence: 0 if it held nothing known, 1 if
        it did, and between them if it is off topic."""

    @abstractmethod
    def attribute(self, text: Tokenized, direction: np.ndarray) -> Shares:
        """Shares that add up to one text's vector along `direction`."""

    @abstractmethod
    def to_arrays(self) -> Stored: ...

    @classmethod
    @abstractmethod
    def from_arrays(cls, stored: Stored) -> Self: ...

    def similarity_to(self, texts: Tokenized) -> Callable[[Tokenized], np.ndarray]:
        """A function from one text to its cosine with each of these."""
        vectors = unit_rows(self.encode(texts)[0])
        return lambda text: vectors @ unit_rows(self.encode(text)[0])[0]


class FixedPart(Part):
    """A part that needs no labels and no settings, and so no fitter of its own."""

    @classmethod
    @abstractmethod
    def from_texts(cls, texts: Tokenized) -> "FixedPart":
        """The part for these training texts."""
