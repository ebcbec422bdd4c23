import numpy as np
import pytest
from scipy import sparse

from korean_cbow.embeddings.builders import build_vectors
from korean_cbow.embeddings.corpus import TokenCorpus
from korean_cbow.embeddings.methods.lsa import right_singular

SENTENCES = ["a\tb\ta", "a\tc", "b\tc\tc\ta"]  # The words' order is a, c, b.
DOCUMENTS = np.array([[2, 1, 1], [0, 1, 2], [1, 0, 1]])
NEIGHBOURS = np.array([[0, 2, 2], [2, 2, 1], [2, 1, 0]])
# Of 12 pairs, a is in 4, c in 5 and b in 3.
PMI = np.log([[1, 2 * 12 / 20, 2 * 12 / 12], [2 * 12 / 20, 1, 1], [2 * 12 / 12, 1, 1]])
SMOOTHED = np.sqrt([4, 5, 3]) / np.sqrt([4, 5, 3]).sum()


def tfidf():
    from sklearn.feature_extraction.text import TfidfTransformer

    return TfidfTransformer().fit_transform(DOCUMENTS.T).toarray().T


@pytest.mark.parametrize(
    ("name", "params", "matrix"),
    [
        ("lsa", {}, lambda: DOCUMENTS),
        ("lsa-tfidf", {}, tfidf),
        ("lsa-context", {"window": 1}, lambda: NEIGHBOURS),
        ("ppmi", {"window": 1, "smoothing": 1}, lambda: PMI),
        (
            "ppmi",
            {"window": 1, "smoothing": 0.5},
            lambda: np.log(np.maximum(NEIGHBOURS / [[4], [5], [3]] / SMOOTHED, 1)),
        ),
        (
            "sppmi",
            {"window": 1, "smoothing": 1, "shift": 1.5},
            lambda: np.maximum(PMI - np.log(1.5), 0),
        ),
    ],
)
def test_each_method_factorises_its_worked_matrix(name, params, matrix):
    """At full rank, U·S has the same dot products as the rows of the matrix."""
    params = {"exponent": 1, "whiten": 0, "unit_length": False, **params}
    params |= {"vectors": "input"} if "window" in params else {}
    vectors = build_vectors(name, TokenCorpus(SENTENCES), dim=5, params=params).matrix
    np.testing.assert_allclose(vectors @ vectors.T, matrix() @ matrix().T, atol=1e-5)


def test_the_svd_of_blocks_matches_numpy():
    rng = np.random.default_rng(0)
    matrix = rng.standard_normal((200, 80)) * 0.9 ** np.arange(80) @ rng.standard_normal((80, 80))
    blocks = [sparse.csr_array(part) for part in np.split(matrix, 4)]
    values, vectors = right_singular(lambda: blocks, 80, 15, rng)
    _, expected_values, expected_rows = np.linalg.svd(matrix)
    np.testing.assert_allclose(values, expected_values[:15], rtol=1e-6)
    np.testing.assert_allclose(abs(expected_rows[:15] @ vectors), np.eye(15), atol=1e-4)
