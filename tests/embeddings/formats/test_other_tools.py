"""Our readers and writers against gensim's, and against models that fastText itself wrote."""

import numpy as np
import pytest

pytest.importorskip("gensim")

from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model
from gensim.test.utils import datapath

from korean_cbow import InputError, WordVectors
from korean_cbow.embeddings.builders import build_vectors


@pytest.fixture(scope="module")
def gensim_model(topic_corpus):
    return FastText(list(topic_corpus), vector_size=6, min_n=2, max_n=3, bucket=5_000, epochs=1)


@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary", "glove"])
def test_gensim_reads_what_we_write(format, subword_vectors, tmp_path):
    subword_vectors.save(tmp_path / "v", format)
    theirs = KeyedVectors.load_word2vec_format(
        tmp_path / "v", binary="binary" in format, no_header=format == "glove"
    )
    assert theirs.index_to_key == [word.replace(" ", "\u00a0") for word in subword_vectors.words]
    np.testing.assert_array_equal(theirs.vectors, subword_vectors.matrix)


@pytest.mark.parametrize("binary", [False, True])
def test_we_read_what_gensim_writes(binary, gensim_model, topics, tmp_path):
    theirs = gensim_model.wv.vectors_for_all(topics[0], copy_vecattrs=True)
    theirs.save_word2vec_format(tmp_path / "v", binary=binary)
    np.testing.assert_array_equal(
        WordVectors.load(tmp_path / "v").lookup(topics[0]), theirs.vectors
    )


def test_a_binary_file_that_gensim_corrupted_with_a_spaced_word_is_refused(tmp_path):
    theirs = KeyedVectors(2)
    theirs.add_vectors(["제주 도", "서울"], np.float32([[0.1, -0.2], [0.3, 0.4]]))
    theirs.save_word2vec_format(tmp_path / "v.bin", binary=True)
    with pytest.raises(InputError, match="words hold spaces"):
        WordVectors.load(tmp_path / "v.bin")


@pytest.mark.parametrize("save", [save_facebook_model, FastText.save])
def test_fasttext_models_keep_their_subwords_but_invent_nothing(save, gensim_model, tmp_path):
    save(gensim_model, str(tmp_path / "v.bin"))
    ours, theirs = WordVectors.load(tmp_path / "v.bin", trust_pickle=True), gensim_model.wv
    assert ours.words == theirs.index_to_key
    assert ours.counts.tolist() == theirs.expandos["count"].tolist()
    np.testing.assert_allclose(ours.matrix, theirs.vectors, atol=1e-6)
    # Of the unseen word's n-grams, these three are in the vocabulary and four are not.
    seen = [theirs.vectors_ngrams[row] for row in buckets(["<김", "김치", "<김치"], theirs.bucket)]
    np.testing.assert_allclose(ours.lookup(["김치뷁"])[0], np.sum(seen, axis=0) / 7, atol=1e-6)
    assert not ours.lookup(["뷁쉛"]).any()


def buckets(ngrams, count):
    from gensim.models.fasttext import ft_hash_bytes

    return [ft_hash_bytes(ngram.encode()) % count for ngram in ngrams]


@pytest.mark.parametrize("name", ["lee_fasttext", "lee_fasttext_new"])
def test_old_and_new_models_from_fasttext_itself(name):
    ours = WordVectors.load(datapath(f"{name}.bin"))
    theirs = load_facebook_vectors(datapath(f"{name}.bin"))
    words = [word for word in theirs.index_to_key if word != "</s>"]
    np.testing.assert_allclose(ours.lookup(words), theirs[words], atol=1e-5)


def test_gensim_reads_our_fasttext_model(subword_vectors, tmp_path):
    subword_vectors.save(tmp_path / "v.bin", "fasttext-binary")
    theirs = load_facebook_vectors(str(tmp_path / "v.bin"))
    np.testing.assert_allclose(theirs[subword_vectors.words], subword_vectors.matrix, atol=1e-5)
    assert theirs.most_similar("축구장")[0][0].endswith(("구", "공"))


def test_jamo_subwords_are_not_passed_off_as_fasttexts(topic_corpus, tmp_path):
    vectors = build_vectors("fasttext", topic_corpus, dim=4, params={"jamo": True, "epochs": 1})
    with pytest.raises(InputError, match="jamo"):
        vectors.save(tmp_path / "v.bin", "fasttext-binary")
