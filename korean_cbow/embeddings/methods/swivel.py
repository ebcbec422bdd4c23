"""Swivel (Shazeer et al., 2016): PMI factorised shard by shard, learning from absent pairs too."""

import numpy as np
from pydantic import Field, PositiveInt
from scipy import sparse

from korean_cbow.embeddings.cooccurrence import Decay, count_pairs, window_weights
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.base import Fraction, LearningRate, Window, choose_side
from korean_cbow.embeddings.methods.epochs import Adagrad, GradientBuilder
from korean_cbow.embeddings.methods.shards import Shards
from korean_cbow.embeddings.table import WordVectors


class Swivel(GradientBuilder):
    max_words: PositiveInt = 40_000  # An epoch visits every pair of words, seen together or not.
    whiten: Fraction = 0
    window: Window = 10
    decay: Decay = "harmonic"
    shard_size: int = Field(512, ge=16, le=8_192)
    learning_rate: LearningRate = 0.2

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        rng = np.random.default_rng(seed or 0)
        counts = count_pairs(corpus, size, window_weights(self.window, self.decay))
        shards = Shards(counts, self.shard_size)
        offsets = shards.split(pmi_offsets(counts))
        del counts
        words, contexts = (
            [Adagrad(group, self.learning_rate, 0.1) for group in shards.split(side)]
            for side in rng.standard_normal((2, size, dim), np.float32) * 0.1 / dim**0.5
        )

        def train_shard(row_group: int, column_group: int) -> tuple[float, float]:
            own = shards.entries(row_group, column_group)
            left, right = words[row_group], contexts[column_group]
            shifts = offsets[row_group], offsets[column_group]
            seen = shards.rows[own], shards.columns[own], shards.counts[own]
            cost, d_left, d_right = shard_gradients(left.values, right.values, shifts, seen)
            return cost, left.step(d_left) + right.step(d_right)

        pairs, epochs = len(shards.counts), self.epoch_count(size**2, plenty=1.2e9, least=5)
        history = self.run_epochs(lambda: shards.sweep(train_shard, rng) / pairs, epochs)
        sides = (shards.join([group.values for group in side]) for side in (words, contexts))
        return WordVectors(corpus.words[:size], choose_side(self.vectors, *sides), history=history)


def pmi_offsets(counts: sparse.csr_array) -> np.ndarray:
    """A number for each word, such that PMI = log count + the sum of the two words' numbers."""
    totals = np.maximum(counts.sum(axis=1, dtype=np.float64), 1)
    return (np.log(totals.sum()) / 2 - np.log(totals)).astype(np.float32)


def shard_gradients(words: np.ndarray, contexts: np.ndarray, offsets: tuple, seen: tuple) -> tuple:
    """The loss of a shard whose seen pairs are listed, and its gradients for words and contexts.

    A seen pair costs ½·(0.1 + 0.25·√count)·(w·c - PMI)². An unseen one costs log(1 + exp(excess)),
    where the excess is w·c less the PMI that a count of one would give.

    `words` and `contexts` are (group size, dim), and `offsets` holds the `pmi_offsets` of each.
    """
    rows, columns, counts = seen  # Each is (seen pairs,).
    excess = words @ contexts.T
    excess -= offsets[0][:, None]
    excess -= offsets[1]
    errors = excess[rows, columns] - np.log(counts)
    seen_slopes = (0.1 + 0.25 * np.sqrt(counts)) * errors
    odds = np.exp(np.clip(excess, -30, 60, out=excess), out=excess)  # No overflow, no denormals.
    odds[rows, columns] = 0
    one_plus_odds = odds + 1
    slopes = np.divide(odds, one_plus_odds, out=odds)
    slopes[rows, columns] = seen_slopes
    unseen_cost = np.log(one_plus_odds, out=one_plus_odds).sum()
    return float(unseen_cost + 0.5 * seen_slopes @ errors), slopes @ contexts, slopes.T @ words
