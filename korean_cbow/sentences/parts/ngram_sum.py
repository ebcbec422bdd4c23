"""Sentence vectors as sums of hashed n-grams' vectors."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from korean_cbow.parallel import thread_map
from korean_cbow.sentences.ngram_index import Bags, NgramIndex
from korean_cbow.sentences.parts.base import NgramRows, Part, Shares, Stored
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.codes import masked_codes
from korean_cbow.text.ngrams import KIND_MASK, PAIR, TOKEN, NgramSizes, code_points, hash_ngrams
from korean_cbow.text.normalize import TEXT_END, mask_long_numbers
from korean_cbow.text.scopes import mark_scopes

_NO_TOKENS = code_points("")


def hashes_of(
    texts: Tokenized, sizes: NgramSizes, with_spans: bool = False, masked: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`hash_ngrams` of the texts; if `masked`, without the digits of their long numbers."""
    tokens = TEXT_END.join([*texts.tabbed, ""]) if texts.tabbed and sizes.need_tokens else ""
    if masked:
        codes, tokens = masked_codes(texts.codes), mask_long_numbers(tokens)
    else:
        codes = texts.codes
    codes = mark_scopes(codes) if sizes.scopes else codes
    token_codes = code_points(tokens) if tokens else _NO_TOKENS
    return hash_ngrams(codes, token_codes, np.array(sizes), with_spans)


@dataclass
class HashedSum(Part):
    """The sum of a text's distinct n-grams' weighted vectors, over the length of the weights."""

    sizes: NgramSizes
    keys: np.ndarray  # (n-grams,): each row's hash
    weights: np.ndarray  # (n-grams,)

    @abstractmethod
    def pooled(self, bags: Bags, by_weights: bool) -> np.ndarray:
        """As `pool` gives it for this part's vectors."""

    @cached_property
    def index(self) -> NgramIndex:
        return NgramIndex(self.keys)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def bags(self, texts: Tokenized) -> Bags:
        return self.index.bags(*hashes_of(texts, self.sizes)[:2])

    def encode(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        bags = self.bags(texts)
        return self.pooled(bags, True), self.evidence(bags)

    def evidence(self, bags: Bags) -> np.ndarray:
        return bags.offsets[1:] > bags.offsets[:-1]

    def attribute(self, text: Tokenized, direction: np.ndarray) -> Shares:
        hashes, _, spans = hashes_of(text, self.sizes, with_spans=True)
        rows = self.index.find(hashes)
        known = rows >= 0
        distinct, which, repeats = np.unique(rows[known], return_inverse=True, return_counts=True)
        one_each = Bags(distinct.astype(np.uint32), np.arange(len(distinct) + 1))
        along = self.pooled(one_each, False) @ direction
        along /= repeats * (np.linalg.norm(self.weights[distinct]) or 1)
        return Shares(spans[known], np.isin(hashes[known] & KIND_MASK, (TOKEN, PAIR)), along[which])


@dataclass
class NgramSum(HashedSum):
    """Its vectors were learned from the labels."""

    counts: np.ndarray  # (n-grams,): document frequencies
    vectors: VectorRows  # (n-grams, dim)
    # Where training left off, for updates to go on from. The prototypes hold the bias too.
    bias: np.ndarray  # (dim,)
    learning_rate: float
    dropout: float

    quantisable = ("ngrams/counts", "ngrams/weights", "ngram_vectors/dense", "ngram_vectors/values")

    @property
    def dim(self) -> int:
        return self.vectors.dense.shape[1]

    @property
    def needs_tokens(self) -> bool:
        return self.sizes.need_tokens

    @property
    def label_bias(self) -> np.ndarray:
        return self.bias

    @property
    def ngram_rows(self) -> NgramRows | None:
        rows = NgramRows(self.sizes, self.keys, self.weights, self.vectors.dense)
        return rows if len(rows.vectors) == len(rows.keys) else None

    def pooled(self, bags: Bags, by_weights: bool) -> np.ndarray:
        return pool(bags, self.weights, self.vectors, by_weights)

    def similarity_to(self, texts: Tokenized) -> Callable[[Tokenized], np.ndarray]:
        """These vectors say only how texts lean, so likeness is in the n-grams that they share."""
        chunks = texts.chunks(self.chunk_characters)
        bags = Bags.joined(thread_map(lambda chunk: self.bags(texts[chunk]), chunks))

        def cosines(text: Tokenized) -> np.ndarray:
            rows, shared = self.bags(text).rows, np.zeros((len(self.weights), 1), np.float32)
            shared[rows, 0] = self.weights[rows] / np.linalg.norm(self.weights[rows])
            return pool(bags, self.weights, VectorRows(shared), True)[:, 0]

        return cosines

    def to_arrays(self) -> Stored:
        own = self.__getstate__()
        sizes, vectors = own.pop("sizes")._asdict(), own.pop("vectors")._asdict()
        return {"ngrams": own, "ngram_sizes": sizes, "ngram_vectors": vectors}

    @classmethod
    def from_arrays(cls, stored: Stored) -> Self:
        sizes, vectors = NgramSizes(**stored["ngram_sizes"]), VectorRows(**stored["ngram_vectors"])
        return cls(sizes, vectors=vectors, **stored["ngrams"])
