import numpy as np
import pytest

from korean_cbow import SentenceEncoder, WordVectors

VECTORS = WordVectors(["가", "나", "다"], [[2, 0], [0, 1], [1, 1]])
TEXTS = ["가 가 나", "가 다 라"]


def encoded(texts, **options):
    encoder = SentenceEncoder(tokenizer="whitespace", embedding=VECTORS, **options)
    return encoder.fit(TEXTS).transform(texts)


def unit(vector):
    return np.array(vector) / np.linalg.norm(vector)


def test_sum_and_mean_by_hand():
    assert encoded(TEXTS, weighting="sum") == pytest.approx(np.array([unit([4, 1]), unit([3, 1])]))
    assert encoded([*TEXTS, "라", ""], weighting="mean") == pytest.approx(
        np.array([[4 / 3, 1 / 3], [1.5, 0.5], [0, 0], [0, 0]])
    )


def test_sif_counts_the_corpus_or_else_the_training_texts():
    of_texts = [0.5 / (0.5 + 3 / 6) * 2, 0.5 / (0.5 + 1 / 6)]
    assert encoded(["가 나"], sif_a=0.5)[0] == pytest.approx(unit(of_texts))
    of_corpus = [1 * 2, 0.5 / (0.5 + 3 / 4)]
    assert encoded(["가 나"], sif_a=0.5, corpus=["나 나 나 다"])[0] == pytest.approx(
        unit(of_corpus)
    )


def test_the_common_component_is_removed(sample):
    plain, without = (
        SentenceEncoder(
            embedding="ppmi", dim=10, remove_component=remove, random_state=0
        ).fit_transform(sample.text)
        for remove in (False, True)
    )
    assert np.abs(without @ np.linalg.svd(plain, full_matrices=False)[2][0]).max() < 1e-3


def test_fasttext_gives_an_unseen_word_a_vector_and_word2vec_does_not(sample):
    lengths = [
        np.linalg.norm(
            SentenceEncoder(tokenizer="whitespace", embedding=name, embedding_params={"epochs": 1})
            .fit(sample.text)
            .transform(["재밌었구만유"])
        )
        for name in ("fasttext", "word2vec")
    ]
    assert lengths == pytest.approx([1, 0])
