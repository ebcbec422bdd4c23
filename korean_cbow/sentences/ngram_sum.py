"""Sentence vectors from n-gram vectors that were learned from the labels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from korean_cbow.sentences.ngram_index import Bags, NgramIndex
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import KIND_MASK, TOKEN, NgramSizes, code_points, hash_ngrams
from korean_cbow.text.normalize import TEXT_END, mask_long_numbers, normalize_joined

CHUNK_CHARACTERS = 20_000  # The hashes of a chunk stay in the L2 cache.
_NO_TOKENS = code_points("")


def hashes_of(
    texts: Tokenized, sizes: NgramSizes, with_spans: bool = False, masked: bool = False
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`hash_ngrams` of the texts; if `masked`, without the digits of their long numbers."""
    characters = normalize_joined(texts.characters)
    tokens = TEXT_END.join([*texts.tabbed, ""]) if texts.tabbed and sizes.need_tokens else ""
    if masked:
        characters, tokens = mask_long_numbers(characters), mask_long_numbers(tokens)
    token_codes = code_points(tokens) if tokens else _NO_TOKENS
    return hash_ngrams(code_points(characters), token_codes, np.array(sizes), with_spans)


@dataclass
class NgramSum:
    """The sum of a text's distinct n-grams' weighted vectors, over the length of the weights."""

    sizes: NgramSizes
    keys: np.ndarray  # Each row's hash.
    counts: np.ndarray  # How many training texts held it.
    weights: np.ndarray
    vectors: VectorRows
    bias: np.ndarray  # Where training left it. The prototypes hold it; updates go on from it.

    @property
    def dim(self) -> int:
        return self.vectors.dense.shape[1]

    @cached_property
    def index(self) -> NgramIndex:
        return NgramIndex(self.keys)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "index"}

    def bags(self, texts: Tokenized) -> Bags:
        return self.index.bags(*hashes_of(texts, self.sizes)[:2])

    def encode(self, texts: Tokenized) -> tuple[np.ndarray, np.ndarray]:
        """The vectors, and whether each text had a known n-gram."""
        bags = self.bags(texts)
        return pool(bags, self.weights, self.vectors, True), bags.offsets[1:] > bags.offsets[:-1]

    def shares(self, text: Tokenized, direction: np.ndarray) -> tuple[np.ndarray, ...]:
        """For each n-gram of one text: its span, whether that is among the tokens, and its share
        of the text's vector along `direction`."""
        hashes, _, spans = hashes_of(text, self.sizes, with_spans=True)
        rows = self.index.find(hashes)
        known = rows >= 0
        distinct, which, repeats = np.unique(rows[known], return_inverse=True, return_counts=True)
        one_each = Bags(distinct.astype(np.uint32), np.arange(len(distinct) + 1))
        along = pool(one_each, self.weights, self.vectors, False) @ direction
        along /= repeats * (np.linalg.norm(self.weights[distinct]) or 1)
        return spans[known], (hashes[known] & KIND_MASK) >= TOKEN, along[which]
