"""From texts to sentence vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from korean_cbow.parallel import thread_map
from korean_cbow.sentences.parts import Part
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.tokenizer import Tokenizer


@dataclass
class Encoder:
    """A sentence vector is those of the parts, joined in order."""

    tokenizer: Tokenizer
    parts: list[Part]

    @cached_property
    def dim(self) -> int:
        return sum(part.dim for part in self.parts)

    @cached_property
    def needs_tokens(self) -> bool:
        return any(part.needs_tokens for part in self.parts)

    @property
    def label_bias(self) -> np.ndarray:
        """That of the leading axes which stand for labels; empty if none does."""
        return np.concatenate([part.label_bias for part in self.parts])

    def tokenize(self, texts: Sequence[str]) -> Tokenized:
        return Tokenized.of(texts, self.tokenizer, self.needs_tokens)

    def encode(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        """(texts, dim), and whether each text held anything known; if not, its vector is zero."""
        if len(texts) < 2:
            return self._encode_chunk(texts)
        vectors, known = np.empty((len(texts), self.dim), np.float32), np.empty(len(texts), bool)

        def fill(chunk: slice) -> None:
            vectors[chunk], known[chunk] = self._encode_chunk(texts[chunk])

        thread_map(fill, texts.chunks(max(part.chunk_characters for part in self.parts)))
        return vectors, known

    def _encode_chunk(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        if len(self.parts) == 1:
            return self.parts[0].encode(texts)
        vectors, known = zip(*(part.encode(texts) for part in self.parts), strict=True)
        return np.hstack(vectors), np.logical_or.reduce(known)
