"""GloVe (Pennington et al., 2014): w·c + b + b' fitted to log counts, by AdaGrad."""

from itertools import pairwise

import numpy as np
from pydantic import PositiveFloat
from scipy import sparse

from korean_cbow.embeddings.cooccurrence import Decay, count_pairs, window_weights
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import Fraction, LearningRate, Window, choose_side
from korean_cbow.embeddings.methods.epochs import GradientBuilder
from korean_cbow.embeddings.methods.shards import Shards
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.kernels import kernel

_GROUP_SIZE = 1_024  # Words on a shard's side, so that their rows stay in the CPU's cache.
_LANES = 16  # Vectors are padded with zeros to a multiple of this, for whole SIMD registers.


class Glove(GradientBuilder):
    window: Window = 10
    decay: Decay = "harmonic"
    x_max: PositiveFloat = 10
    power: Fraction = 0.75
    learning_rate: LearningRate = 0.15

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        weights = window_weights(self.window, self.decay)
        model = GloveModel(count_pairs(corpus, size, weights), dim, self, seed)
        history = self.run_epochs(model.epoch, self.epoch_count(model.pairs, plenty=2e7, least=15))
        matrix = choose_side(self.vectors, *(side[:, :dim] for side in model.parameters()))
        return WordVectors(corpus.words[:size], matrix, history=history)


class GloveModel:
    """Each word has a row of its vector, padding and bias, and a row of their AdaGrad sums.

    A group of words, or of contexts, is thus (words, 2, padded dim + 1).
    """

    def __init__(
        self, counts: sparse.csr_array, dim: int, settings: Glove, seed: int | None
    ) -> None:
        self.pairs = counts.nnz
        self._rng = rng = np.random.default_rng(seed or 0)
        self._rate = np.float32(settings.learning_rate)
        self._shards = shards = Shards(counts, _GROUP_SIZE)
        for first, last in pairwise(shards.starts):
            order = first + rng.permutation(last - first)
            for column in (shards.rows, shards.columns, shards.counts):
                column[first:last] = column[order]
        self._weights = np.minimum(shards.counts / settings.x_max, 1) ** settings.power
        self._targets = np.log(shards.counts)
        state = np.zeros((2, shards.size, 2, dim + -dim % _LANES + 1), np.float32)
        state[:, :, 0, :dim] = (rng.random((2, shards.size, dim), np.float32) - 0.5) / dim
        state[:, :, 1] = 1
        self._words, self._contexts = map(shards.split, state)

    def epoch(self) -> np.ndarray:
        return self._shards.sweep(self._train_shard, self._rng) / self.pairs

    def parameters(self) -> list[np.ndarray]:
        """The words' rows and the contexts' rows."""
        return [self._shards.join(side)[:, 0] for side in (self._words, self._contexts)]

    def _train_shard(self, row_group: int, column_group: int) -> tuple[float, float]:
        shards, own = self._shards, self._shards.entries(row_group, column_group)
        pairs = shards.rows[own], shards.columns[own], self._targets[own], self._weights[own]
        return train_pairs(self._words[row_group], self._contexts[column_group], pairs, self._rate)


@kernel(fastmath=True, error_model="numpy")
def train_pairs(words: np.ndarray, contexts: np.ndarray, pairs: tuple, rate: np.float32) -> tuple:
    """A step on ½·weight·(w·c + b + b' - target)² for each pair; sums of cost and gradient²."""
    rows, columns, targets, weights = pairs  # Each is (pairs,).
    bias = words.shape[2] - 1
    cost = squared_gradient = 0.0
    for pair in range(len(rows)):
        row, column = rows[pair], columns[pair]
        error = words[row, 0, bias] + contexts[column, 0, bias] - targets[pair]
        for axis in range(bias):
            error += words[row, 0, axis] * contexts[column, 0, axis]
        slope = weights[pair] * error
        squares = np.float32(2) * slope * slope
        for axis in range(bias):
            for_word, for_context = slope * contexts[column, 0, axis], slope * words[row, 0, axis]
            squares += for_word * for_word + for_context * for_context
            _descend(words, row, axis, for_word, rate)
            _descend(contexts, column, axis, for_context, rate)
        _descend(words, row, bias, slope, rate)
        _descend(contexts, column, bias, slope, rate)
        cost += 0.5 * slope * error
        squared_gradient += squares
    return cost, squared_gradient


@kernel(fastmath=True, error_model="numpy")
def _descend(state: np.ndarray, row: int, axis: int, gradient: float, rate: np.float32) -> None:
    square = state[row, 1, axis] + gradient * gradient
    state[row, 1, axis] = square
    state[row, 0, axis] -= rate * gradient / np.sqrt(square)
