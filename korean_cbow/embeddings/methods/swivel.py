"""Swivel (Shazeer et al., 2016): PMI factorised shard by shard, learning from absent pairs too."""

import numpy as np
from pydantic import Field, PositiveInt
from scipy import sparse

from korean_cbow.embeddings.cooccurrence import Decay, count_pairs, window_weights
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.adagrad import Adagrad
from korean_cbow.embeddings.methods.base import (
    Fraction,
    LearningRate,
    Side,
    Window,
    choose_side,
    epochs_for,
)
from korean_cbow.embeddings.methods.epochs import GradientBuilder
from korean_cbow.embeddings.methods.shards import Shards
from korean_cbow.embeddings.table import WordVectors


class Swivel(GradientBuilder):
    max_words: PositiveInt = 40_000  # An epoch visits every pair of words, seen together or not.
    whiten: Fraction = 0
    window: Window = 10
    decay: Decay = "harmonic"
    shard_size: int = Field(512, ge=16, le=8_192)
    learning_rate: LearningRate = 0.2
    vectors: Side = "sum"

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        rng = np.random.default_rng(seed or 0)
        counts = count_pairs(corpus, size, window_weights(self.window, self.decay))
        shards = Shards(counts, self.shard_size)
        halves = shards.split(surprises(counts))
        del counts
        words, contexts = (
            [Adagrad(group, self.learning_rate, 0.1) for group in shards.split(side)]
            for side in rng.standard_normal((2, size, dim), np.float32) * 0.1 / dim**0.5
        )

        def train_shard(row_group: int, column_group: int) -> tuple[float, float]:
            own = shards.entries(row_group, column_group)
            left, right = words[row_group], contexts[column_group]
            cost, for_left, for_right = shard_gradients(
                *(left.values, right.values, halves[row_group], halves[column_group]),
                *(shards.rows[own], shards.columns[own], shards.counts[own]),
            )
            return cost, left.step(for_left) + right.step(for_right)

        history = self.run_epochs(
            lambda: shards.sweep(train_shard, rng) / len(shards.counts),
            epochs_for(size * size, 1.2e9, 5),
        )
        sides = (shards.join([group.values for group in side]) for side in (words, contexts))
        return WordVectors(corpus.words[:size], choose_side(self.vectors, *sides), history=history)


def surprises(counts: sparse.csr_array) -> np.ndarray:
    """A number for each word, such that PMI = log count + the sum of the two words' numbers."""
    totals = np.maximum(counts.sum(axis=1, dtype=np.float64), 1)
    return (np.log(totals.sum()) / 2 - np.log(totals)).astype(np.float32)


def shard_gradients(
    words: np.ndarray,
    contexts: np.ndarray,
    word_surprises: np.ndarray,
    context_surprises: np.ndarray,
    rows: np.ndarray,
    columns: np.ndarray,
    counts: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    """The loss of a shard whose seen pairs are listed, and its gradients for words and contexts.

    A seen pair costs ½·(0.1 + 0.25·√count)·(w·c - PMI)². An unseen one costs log(1 + exp(excess)),
    where the excess is w·c less the PMI that one sighting would give.
    """
    excess = words @ contexts.T
    excess -= word_surprises[:, None]
    excess -= context_surprises
    errors = excess[rows, columns] - np.log(counts)
    seen_slopes = (0.1 + 0.25 * np.sqrt(counts)) * errors
    odds = np.exp(np.clip(excess, -30, 60, out=excess), out=excess)  # No overflow, no denormals.
    odds[rows, columns] = 0
    one_plus_odds = odds + 1
    slopes = np.divide(odds, one_plus_odds, out=odds)
    slopes[rows, columns] = seen_slopes
    unseen_cost = np.log(one_plus_odds, out=one_plus_odds).sum()
    return float(unseen_cost + 0.5 * seen_slopes @ errors), slopes @ contexts, slopes.T @ words
