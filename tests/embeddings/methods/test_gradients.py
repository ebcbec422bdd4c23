"""Each hand-written gradient against finite differences of its loss, written out plainly."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logsumexp

from korean_cbow.embeddings.corpus import END
from korean_cbow.embeddings.methods.epochs import Adagrad
from korean_cbow.embeddings.methods.glove import Glove, GloveModel, train_pairs
from korean_cbow.embeddings.methods.nplm import preceding, sampled_loss
from korean_cbow.embeddings.methods.shards import Shards
from korean_cbow.embeddings.methods.swivel import pmi_offsets, shard_gradients


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_glove_step_is_adagrad_on_the_weighted_squared_error(rng, numeric_gradient):
    values = rng.standard_normal((2, 17))  # A word and a context, each with its bias last.

    def loss():
        return 0.5 * 0.7 * (values[0, :-1] @ values[1, :-1] + values[:, -1].sum() - 1.5) ** 2

    gradient = numeric_gradient(loss, values)
    state = np.stack([values, np.ones_like(values)], axis=1).astype(np.float32)
    pair = np.zeros(1, np.uint16), np.zeros(1, np.uint16), np.float32([1.5]), np.float32([0.7])
    cost, squares = train_pairs(state[:1], state[1:], pair, np.float32(0.1))
    assert (cost, squares) == pytest.approx((loss(), (gradient**2).sum()), rel=1e-4)
    np.testing.assert_allclose(state[:, 1], 1 + gradient**2, rtol=1e-4)
    stepped = values - 0.1 * gradient / np.sqrt(1 + gradient**2)
    np.testing.assert_allclose(state[:, 0], stepped, atol=1e-5)


def test_glove_weights_pairs_and_fits_their_log_counts():
    counts = np.float32([[200, 3], [3, 0.5]])
    settings = Glove(x_max=100, learning_rate=1e-9)
    still = GloveModel(sparse.csr_array(counts), 1_000, settings, 0)
    weights = np.array([[1, 0.03**0.75], [0.03**0.75, 0.005**0.75]])
    assert still.epoch()[0] == pytest.approx((0.5 * weights * np.log(counts) ** 2).mean(), rel=1e-3)

    model = GloveModel(sparse.csr_array(counts), 4, Glove(x_max=1, learning_rate=0.5), 0)
    for _ in range(300):
        model.epoch()
    words, contexts = model.parameters()
    fitted = words[:, :-1] @ contexts[:, :-1].T + words[:, -1:] + contexts[:, -1]
    np.testing.assert_allclose(fitted, np.log(counts), atol=0.01)


def test_swivel_fits_pmi_and_hinges_on_unseen_pairs(rng, numeric_gradient):
    counts = np.array([[4.0, 0, 1], [0, 2, 9], [1, 9, 0]])
    words, contexts = rng.standard_normal((2, 3, 4))
    totals = counts.sum(axis=1)
    pmi = np.log(np.maximum(counts, 1) * counts.sum() / np.outer(totals, totals))

    def loss():
        errors = words @ contexts.T - pmi
        seen = 0.5 * (0.1 + 0.25 * np.sqrt(counts)) * errors**2
        return np.where(counts > 0, seen, np.log1p(np.exp(errors))).sum()

    offsets = pmi_offsets(sparse.csr_array(counts))
    seen = *np.nonzero(counts), counts[counts > 0]
    cost, for_words, for_contexts = shard_gradients(words, contexts, (offsets, offsets), seen)
    assert cost == pytest.approx(loss(), rel=1e-5)
    np.testing.assert_allclose(for_words, numeric_gradient(loss, words), atol=1e-4)
    np.testing.assert_allclose(for_contexts, numeric_gradient(loss, contexts), atol=1e-4)


def test_nplm_gradients(rng, numeric_gradient):
    inputs, hidden, outputs = map(rng.standard_normal, [(2, 3, 4), (13, 4), (5, 5)])
    words, log_noise = np.array([7, 8, 9, 7, 6]), -rng.random(5)

    def loss():
        total = 0
        for example, candidates in enumerate([[0, 2, 4], [1, 2, 3, 4]]):  # 7 is no noise for 7.
            state = np.tanh(inputs[example].ravel() @ hidden[:-1] + hidden[-1])
            scores = (outputs[:, :-1] @ state + outputs[:, -1] - log_noise)[candidates]
            total += logsumexp(scores) - scores[0]
        return total

    cost, *gradients = sampled_loss(inputs, hidden, outputs, words, log_noise)
    assert cost == pytest.approx(loss())
    for gradient, values in zip(gradients, [inputs, hidden, outputs], strict=True):
        np.testing.assert_allclose(gradient, numeric_gradient(loss, values), atol=1e-6)


def test_nplm_contexts_stay_within_the_sentence():
    block = np.int32([1, 2, 3, END, 4, 5, END])
    found = preceding(block, np.array([0, 2, 5]), 3, padding=9)
    assert found.tolist() == [[9, 9, 9], [2, 1, 9], [4, 9, 9]]


def test_adagrad_applies_repeated_rows_in_turn(rng):
    values, gradients = rng.standard_normal((2, 3, 5), np.float32)
    table, squares, rows = Adagrad(values, 0.3, 0.1), np.full((3, 5), 0.1), np.int32([2, 0, 2])
    assert table.step(gradients, rows) == pytest.approx((gradients**2).sum(), rel=1e-5)
    for row, gradient in zip(rows, gradients, strict=True):
        squares[row] += gradient**2
        values[row] -= 0.3 * gradient / np.sqrt(squares[row])
    np.testing.assert_allclose(table.values, values, atol=1e-5)


def test_a_sweep_of_the_shards_meets_every_pair_once(rng):
    counts = (rng.random((23, 23)) * (rng.random((23, 23)) < 0.3)).astype(np.float32)
    shards, rebuilt = Shards(sparse.csr_array(counts), 5), np.zeros_like(counts)
    members = shards.split(np.arange(23))

    def visit(row_group, column_group):
        own = shards.entries(row_group, column_group)
        cells = members[row_group][shards.rows[own]], members[column_group][shards.columns[own]]
        rebuilt[cells] += shards.counts[own]
        return 1, 0

    assert shards.sweep(visit, rng)[0] == 25
    np.testing.assert_array_equal(rebuilt, counts)
    assert shards.join(members).tolist() == list(range(23))
