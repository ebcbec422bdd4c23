"""Sentence vectors from a table of word vectors."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from korean_cbow.embeddings.table import WordVectors
from korean_cbow.search.exact import unit_rows
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts.base import Part, Shares, Stored
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized


@dataclass(frozen=True)
class TokenBags:
    """Texts as rows of a table, and apart from those the tokens that the table lacks."""

    known: Bags
    unseen: Bags  # Rows of `unseen_vectors`.
    unseen_vectors: np.ndarray

    @classmethod
    def of(cls, texts: Tokenized, vectors: WordVectors) -> "TokenBags":
        lines = texts.tabbed or []
        tokens = "\t".join(lines).split("\t") if lines else []
        offsets = np.append(0, np.cumsum(np.fromiter(map(str.count, lines, repeat("\t")), int) + 1))
        rows = vectors.rows(tokens)
        missing = np.flatnonzero(rows < 0) if vectors.subwords else np.zeros(0, int)
        known = np.flatnonzero(rows >= 0)
        numbers: dict[str, int] = {}
        unseen = [numbers.setdefault(tokens[at], len(numbers)) for at in missing.tolist()]
        return cls(
            Bags(rows[known].astype(np.uint32), np.searchsorted(known, offsets)),
            Bags(np.array(unseen, np.uint32), np.searchsorted(missing, offsets)),
            vectors.lookup(list(numbers)),
        )


@dataclass
class WordSum(Part):
    """The weighted sum of a text's token vectors, less a common component, at length one."""

    vectors: WordVectors
    weights: np.ndarray  # (words,); a token with only a subword vector weighs as the heaviest.
    component: np.ndarray | None = None  # (dim,)
    mean: bool = False  # Divide by the number of tokens instead.

    quantisable = ("word_vectors/matrix", "word_vectors/ngram_matrix")
    chunk_characters = 100_000  # Tokens are looked up in Python, where larger batches pay.
    needs_tokens = True

    @property
    def dim(self) -> int:
        return self.vectors.dim

    def encode(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        encoded = self.encode_bags(TokenBags.of(texts, self.vectors))
        return encoded, np.asarray(encoded.any(axis=1))

    def encode_bags(self, bags: TokenBags) -> np.ndarray:
        sums = self._sums(bags)
        if not self.mean:
            return unit_rows(sums)
        has_vector = np.cumsum(bags.unseen_vectors[bags.unseen.rows].any(axis=1))
        counts = np.diff(bags.known.offsets + np.append(0, has_vector)[bags.unseen.offsets])
        return sums / np.maximum(counts, 1).astype(np.float32)[:, None]

    def attribute(self, text: Tokenized, direction: np.ndarray) -> Shares:
        found = list(re.finditer("[^\t]+", text.tabbed[0] if text.tabbed else ""))
        tokens, starts = [token[0] for token in found], [token.start() for token in found]
        vectors = self._sums(TokenBags.of(Tokenized(tokens, tokens), self.vectors))
        values = vectors @ direction / (np.linalg.norm(vectors.sum(axis=0)) or 1)
        return Shares(np.array([starts, starts], int).T, np.ones(len(starts), bool), values)

    def to_arrays(self) -> Stored:
        arrays, table = self.vectors.to_arrays()
        own = {"weights": self.weights, "component": self.component, "mean": self.mean}
        return {"words": own, "word_vectors": arrays, "word_table": table}

    @classmethod
    def from_arrays(cls, stored: Stored) -> Self:
        vectors = WordVectors.from_arrays(stored["word_vectors"], stored["word_table"])
        return cls(vectors, **stored["words"])

    @cached_property
    def _heaviest(self) -> np.float32:
        return self.weights.max()

    def _sums(self, bags: TokenBags) -> np.ndarray:
        sums = pool(bags.known, self.weights, VectorRows(self.vectors.matrix), False)
        if len(bags.unseen_vectors):
            heaviest = np.full(len(bags.unseen_vectors), self._heaviest)
            sums += pool(bags.unseen, heaviest, VectorRows(bags.unseen_vectors), False)
        if self.component is not None:
            sums -= np.einsum("ij,j->i", sums, self.component)[:, None] * self.component
        return sums


def common_component(sentence_vectors: np.ndarray) -> np.ndarray:
    """The first singular vector, uncentred as in Arora et al. (2017)."""
    gram = (sentence_vectors.T @ sentence_vectors).astype(np.float64)
    return np.linalg.eigh(gram)[1][:, -1].astype(np.float32)
