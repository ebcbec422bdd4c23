"""The feed-forward language model of Bengio et al. (2003), with a sampled softmax."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from pydantic import Field

from korean_cbow.embeddings.corpus import END, TokenCorpus
from korean_cbow.embeddings.methods.base import LearningRate, choose_side
from korean_cbow.embeddings.methods.epochs import Adagrad, GradientBuilder
from korean_cbow.embeddings.table import WordVectors
from korean_cbow.parallel import slices, thread_map

_BATCH = 512  # Examples that share one draw of noise words.
_BATCHES_AT_ONCE = 4  # Fixed, so that the result does not depend on the thread count.


class Nplm(GradientBuilder):
    window: int = Field(4, ge=1, le=32)
    negative: int = Field(64, ge=1, le=4_096)
    subsample: float = Field(1e-3, ge=0, lt=1)
    learning_rate: LearningRate = 0.1

    def train(self, corpus: TokenCorpus, size: int, dim: int, seed: int | None) -> WordVectors:
        rng = np.random.default_rng(seed or 0)
        shares = corpus.counts[:size] / corpus.counts[:size].sum()
        keep = np.minimum(np.sqrt(self.subsample / shares), 1) if self.subsample else np.ones(size)
        noise = (shares * keep) ** 0.75  # word2vec's noise distribution.
        noise /= noise.sum()
        cumulative, log_noise = noise.cumsum()[:-1], np.log(noise, dtype=np.float32)
        # The last input row stands for the padding before a sentence starts.
        inputs = Adagrad(rng.normal(0, 0.01, (size + 1, dim)), self.learning_rate, 0.1)
        width = self.window * dim
        hidden = Adagrad(rng.normal(0, width**-0.5, (width + 1, dim)), 0.02, 0.1)
        outputs = Adagrad(np.zeros((size, dim + 1)), self.learning_rate, 0.1)
        outputs.values[:, -1] = np.log(shares * keep)

        def differentiate(batch: tuple[np.ndarray, np.ndarray]) -> tuple:
            contexts, words = batch
            rows = inputs.values[contexts], hidden.values, outputs.values[words]
            return sampled_loss(*rows, words, log_noise[words])

        def batches() -> Iterator[tuple[np.ndarray, np.ndarray]]:
            for block in corpus.blocks(size, rng):
                chosen = np.flatnonzero((block != END) & (rng.random(len(block)) < keep[block]))
                rng.shuffle(chosen)
                for part in slices(len(chosen), _BATCH):
                    drawn = np.searchsorted(cumulative, rng.random(self.negative)).astype(np.int32)
                    at = chosen[part]
                    yield preceding(block, at, self.window, size), np.r_[block[at], drawn]

        def epoch() -> np.ndarray:
            totals, examples, remaining = np.zeros(2), 0, batches()
            while group := list(islice(remaining, _BATCHES_AT_ONCE)):
                results = thread_map(differentiate, group)
                for (contexts, words), (cost, *slopes) in zip(group, results, strict=True):
                    squares = inputs.step(slopes[0].reshape(-1, dim), contexts.ravel())
                    squares += hidden.step(slopes[1]) + outputs.step(slopes[2], words)
                    totals += cost, squares
                    examples += len(contexts)
            return totals / max(examples, 1)

        history = self.run_epochs(epoch, self.epoch_count(corpus.token_count, plenty=12e6, least=2))
        matrix = choose_side(self.vectors, inputs.values[:-1], outputs.values[:, :-1])
        return WordVectors(corpus.words[:size], matrix, history=history)


def preceding(block: np.ndarray, positions: np.ndarray, window: int, padding: int) -> np.ndarray:
    """The words before each position, nearest first, padded where the sentence has no more."""
    # The block ends with END, so wrapping round also stops a window at its start.
    words = block.take(positions[:, None] - np.arange(1, window + 1), mode="wrap")
    return np.where(np.logical_or.accumulate(words == END, axis=1), np.int32(padding), words)


def sampled_loss(
    inputs: np.ndarray, hidden: np.ndarray, outputs: np.ndarray, ids: np.ndarray, log_q: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """The cross-entropy of a batch, and its gradients for `inputs`, `hidden` and `outputs`.

    `inputs` is (examples, window, dim). `ids` lists each example's next word and then the noise
    words that all examples share; `outputs` has their rows, and `log_q` their log chances of being
    drawn as noise. Biases come last in both layers.
    """
    count = len(inputs)
    joined = inputs.reshape(count, -1)
    state = np.ones((count, outputs.shape[1]), inputs.dtype)
    state[:, :-1] = np.tanh(joined @ hidden[:-1] + hidden[-1])

    true_rows, noise_rows = outputs[:count], outputs[count:]
    true_scores = np.einsum("ij,ij->i", state, true_rows) - log_q[:count]
    noise_scores = noise_rows @ state.T - log_q[count:, None]
    noise_scores[ids[count:, None] == ids[:count]] = -np.inf  # The right word is not noise.
    scores = np.vstack([true_scores, noise_scores])
    scores -= scores.max(axis=0)
    slopes = np.exp(scores)
    totals = slopes.sum(axis=0)
    cost = float((np.log(totals) - scores[0]).sum())
    slopes /= totals
    slopes[0] -= 1

    d_outputs = np.vstack([slopes[0, :, None] * state, slopes[1:] @ state])
    d_state = slopes[0, :, None] * true_rows + slopes[1:].T @ noise_rows
    d_sums = (d_state * (1 - state * state))[:, :-1]
    d_hidden = np.vstack([joined.T @ d_sums, d_sums.sum(axis=0)])
    return cost, (d_sums @ hidden[:-1].T).reshape(inputs.shape), d_hidden, d_outputs
