import numpy as np
import pytest

from korean_cbow import WordVectors
from korean_cbow.embeddings.builders import rescale, whiten
from korean_cbow.embeddings.subwords import NgramRule, Subwords


@pytest.fixture
def vectors():
    """The unseen word "a" has one n-gram, whose vector is the first word's."""
    rng = np.random.default_rng(0)
    matrix = (rng.standard_normal((50, 3)) * [9, 3, 1] + 5).astype(np.float32)
    subwords = Subwords(NgramRule(1, 1), ["a"], np.zeros(1, int), matrix[:1].copy())
    return WordVectors(map(str, range(50)), matrix, rng.integers(1, 99, 50), subwords=subwords)


def variances(vectors):
    return np.linalg.eigvalsh(np.cov(vectors.matrix.T, fweights=vectors.counts))


@pytest.mark.parametrize("strength", [0.5, 1])
def test_whitening_centres_and_evens_out_running_text(strength, vectors):
    before = variances(vectors)
    whiten(vectors, strength)
    evened = before ** (1 - strength)
    np.testing.assert_allclose(variances(vectors), evened * before.sum() / evened.sum(), rtol=1e-4)
    np.testing.assert_allclose(np.average(vectors.matrix, 0, vectors.counts), 0, atol=1e-5)
    np.testing.assert_allclose(vectors.lookup(["a"]), vectors.matrix[:1], atol=1e-5)


def test_one_long_common_vector_does_not_make_all_the_others_alike(vectors):
    vectors.matrix[0] *= 1_000
    vectors.counts[0] = 1_000
    rescale(vectors, 0.5, unit_length=True)
    assert np.median(vectors.matrix @ vectors.matrix.T) < 0.5


def test_a_word_without_a_vector_gets_none(vectors):
    vectors.matrix[7] = 0
    rescale(vectors, 0.5, unit_length=True)
    np.testing.assert_allclose(np.linalg.norm(vectors.matrix, axis=1), np.arange(50) != 7, 1e-6)
