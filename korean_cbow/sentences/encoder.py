"""From texts to sentence vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from korean_cbow.parallel import thread_map
from korean_cbow.sentences.ngram_sum import CHUNK_CHARACTERS, NgramSum
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.sentences.word_sum import WordSum
from korean_cbow.text.tokenizer import Tokenizer


@dataclass
class Encoder:
    """A sum of supervised n-gram vectors, a sum of word vectors, or both, joined in that order."""

    tokenizer: Tokenizer
    ngrams: NgramSum | None = None
    words: WordSum | None = None

    @property
    def dim(self) -> int:
        return sum(part.dim for part in (self.ngrams, self.words) if part)

    def tokenize(self, texts: Sequence[str]) -> Tokenized:
        needs_tokens = bool(self.words or (self.ngrams and self.ngrams.sizes.need_tokens))
        return Tokenized.of(texts, self.tokenizer, needs_tokens)

    def encode(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        """The vectors, and whether each text held anything known; if not, its vector is zero."""
        chunks = texts.chunks(CHUNK_CHARACTERS * (5 if self.words else 1))
        if len(chunks) == 1:
            return self._encode_chunk(texts)
        vectors, known = np.empty((len(texts), self.dim), np.float32), np.empty(len(texts), bool)

        def fill(chunk: slice) -> None:
            vectors[chunk], known[chunk] = self._encode_chunk(texts[chunk])

        thread_map(fill, chunks)
        return vectors, known

    def _encode_chunk(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        first, *second = [part.encode(texts) for part in (self.ngrams, self.words) if part]
        if not second:
            return first
        return np.hstack([first[0], second[0][0]]), first[1] | second[0][1]
