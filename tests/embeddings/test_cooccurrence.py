import numpy as np
import pytest

from korean_cbow import InputError
from korean_cbow.embeddings import cooccurrence
from korean_cbow.embeddings.cooccurrence import count_pairs, window_weights
from korean_cbow.embeddings.corpus import TokenCorpus


def test_window_weights():
    assert window_weights(3, "flat") == pytest.approx([1, 1, 1])
    assert window_weights(3, "linear") == pytest.approx([1, 2 / 3, 1 / 3])
    assert window_weights(3, "harmonic") == pytest.approx([1, 1 / 2, 1 / 3])


def test_a_worked_example():
    counts = count_pairs(TokenCorpus(["a\tb\tc\ta", "b\ta"]), 3, window_weights(3, "linear"))
    expected = [[2 / 3, 8 / 3, 5 / 3], [8 / 3, 0, 1], [5 / 3, 1, 0]]
    np.testing.assert_allclose(counts.toarray(), expected, rtol=1e-6)


@pytest.mark.parametrize("threads", ["1", "3"])
def test_many_blocks_match_a_plain_loop(monkeypatch, threads):
    monkeypatch.setenv("KOREAN_CBOW_THREADS", threads)
    monkeypatch.setattr(cooccurrence, "_BLOCK_TOKENS", 2_000)
    rng = np.random.default_rng(0)
    corpus = TokenCorpus("\t".join(map(str, rng.zipf(1.4, n % 20))) for n in range(1_500))
    size, weights = 300, window_weights(4, "harmonic")
    rows, expected = dict(zip(corpus.words, range(size), strict=False)), np.zeros((size, size))
    for sentence in corpus:
        kept = [rows[word] for word in sentence if word in rows]
        for distance, weight in enumerate(weights, 1):
            np.add.at(expected, (kept[:-distance], kept[distance:]), weight)
    counts = count_pairs(corpus, size, weights)
    np.testing.assert_allclose(counts.toarray(), expected + expected.T, rtol=1e-5)
    assert counts.nnz == np.count_nonzero(expected + expected.T)


def test_one_word_sentences_are_refused():
    with pytest.raises(InputError, match="No two words share a sentence"):
        count_pairs(TokenCorpus(["a", "b"]), 2, np.ones(2))
