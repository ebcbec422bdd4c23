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
    def label_biases(self) -> list[np.ndarray]:
        """Those of the leading parts, whose axes stand for labels."""
        return [part.label_bias for part in self.parts if len(part.label_bias)]

    def tokenize(self, texts: Sequence[str]) -> Tokenized:
        return Tokenized.of(texts, self.tokenizer, self.needs_tokens)

    def encode(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        """(texts, dim), and each text's evidence: the least of the parts that have any."""
        if len(texts) < 2:
            return self._encode_chunk(texts)
        vectors, evidence = np.empty((len(texts), self.dim), np.float32), np.empty(len(texts))

        def fill(chunk: slice) -> None:
            vectors[chunk], evidence[chunk] = self._encode_chunk(texts[chunk])

        thread_map(fill, texts.chunks(max(part.chunk_characters for part in self.parts)))
        return vectors, evidence

    def _encode_chunk(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        if len(self.parts) == 1:
            return self.parts[0].encode(texts)
        vectors, by_part = zip(*(part.encode(texts) for part in self.parts), strict=True)
        evidence = np.array(by_part, float)
        least = np.minimum.reduce(evidence, where=evidence > 0, initial=1)
        return np.concatenate(vectors, axis=1), least * evidence.any(axis=0)
