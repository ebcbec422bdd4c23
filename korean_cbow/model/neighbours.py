"""The kept training sentences that are most like a text."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from korean_cbow.model.model import Model
from korean_cbow.parallel import thread_map
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.ngram_sum import CHUNK_CHARACTERS, NgramSum
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized

_SHOWN = 5


@dataclass(frozen=True)
class Neighbour:
    text: str
    label: Any
    cosine: float


def nearest_kept(model: Model, text: Tokenized) -> list[Neighbour]:
    if not model.kept_texts:
        return []
    if model.kept_search is None:
        encoder, kept = model.encoder, model.encoder.tokenize(model.kept_texts)
        model.kept_search = (
            _ByNgrams(encoder.ngrams, kept) if encoder.ngrams else _ByWords(encoder, kept)
        )
    cosines = model.kept_search(text)
    best = np.argsort(-cosines, kind="stable")[:_SHOWN].tolist()
    return [
        Neighbour(model.kept_texts[row], model.kept_labels[row], round(float(cosines[row]), 6))
        for row in best
        if cosines[row] > 0
    ]


class _ByWords:
    def __init__(self, encoder: Encoder, kept: Tokenized) -> None:
        self._encoder, self._vectors = encoder, encoder.encode(kept)[0]

    def __call__(self, text: Tokenized) -> np.ndarray:
        return self._vectors @ self._encoder.encode(text)[0][0]


class _ByNgrams:
    """Supervised vectors say only how texts lean, so likeness is in the n-grams they share."""

    def __init__(self, ngrams: NgramSum, kept: Tokenized) -> None:
        self._ngrams = ngrams
        chunks = kept.chunks(CHUNK_CHARACTERS)
        self._bags = Bags.joined(thread_map(lambda chunk: ngrams.bags(kept[chunk]), chunks))

    def __call__(self, text: Tokenized) -> np.ndarray:
        weights, rows = self._ngrams.weights, self._ngrams.bags(text).rows
        shared = np.zeros((len(weights), 1), np.float32)
        shared[rows, 0] = weights[rows] / np.linalg.norm(weights[rows])
        return pool(self._bags, weights, VectorRows(shared), True)[:, 0]
