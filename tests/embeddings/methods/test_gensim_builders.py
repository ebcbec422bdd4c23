import numpy as np
import pytest

from korean_cbow import InputError, WordVectors
from korean_cbow.embeddings.builders import build_vectors
from korean_cbow.embeddings.corpus import TokenCorpus

pytest.importorskip("gensim")

QUICK = {"epochs": 5, "subsample": 0}


def build(name, corpus, dim=8, **params):
    return build_vectors(name, corpus, dim=dim, random_state=0, params=QUICK | params)


@pytest.mark.parametrize("name", ["word2vec", "fasttext"])
def test_cbow_learns_the_topics(name, topic_corpus, topics):
    vectors = build(name, topic_corpus, architecture="cbow")
    assert not np.allclose(vectors.matrix, build(name, topic_corpus).matrix)
    assert all(vectors.most_similar(topic[-1], 1)[0][0] in topic for topic in topics)


def test_words_late_in_a_very_long_sentence_are_trained():
    corpus = TokenCorpus(["\t".join(["a", "b"] * 6_000 + ["c", "d"] * 100)])
    vectors = build("word2vec", corpus, epochs=1, vectors="input", whiten=0)
    assert np.linalg.norm(vectors.lookup(["c"])) > 0.5  # It starts below 0.36.


def test_unseen_words_land_in_their_topic_and_gibberish_nowhere(subword_vectors, topics):
    assert subword_vectors.most_similar("김치찌개맛", 1)[0][0] in topics[0]
    assert not subword_vectors.lookup(["뷁쉛", "qzx", ""]).any()


def test_jamo_reaches_a_typo_that_shares_no_syllable(topic_corpus, topics):
    assert not build("fasttext", topic_corpus, jamo=False).lookup(["깅칭"]).any()
    assert build("fasttext", topic_corpus, jamo=True).most_similar("깅칭", 1)[0][0] in topics[0]


def test_max_ngrams_bounds_the_table(topic_corpus):
    assert len(build("fasttext", topic_corpus, max_ngrams=10).subwords.matrix) == 10


@pytest.mark.parametrize("name", ["word2vec", "fasttext"])
def test_continued_training_adds_words_and_keeps_the_rest(name, topic_corpus, topics, tmp_path):
    first = build(name, topic_corpus, whiten=0)
    first.save(tmp_path / "first.kvec")
    rng = np.random.default_rng(0)
    added = [[*topics[0], "라면"], topics[1]]
    more = TokenCorpus("\t".join(rng.choice(added[n % 2], 7)) for n in range(300))
    second = build(name, more, whiten=0, start_from=tmp_path / "first.kvec")

    assert set(second.words) == {*first.words, "라면"}
    assert second.counts.sum() == first.counts.sum() + more.token_count
    assert second.most_similar("라면", 1)[0][0] in topics[0]
    untouched = [*topics[2], "서울시"]
    np.testing.assert_array_equal(second.lookup(untouched), first.lookup(untouched))
    before, after = first.lookup(["김치"])[0], second.lookup(["김치"])[0]
    assert before @ after > 0.9 * np.linalg.norm(before) * np.linalg.norm(after)


def test_continuing_with_other_settings_is_refused(subword_vectors, topic_corpus, tmp_path):
    subword_vectors.save(start := tmp_path / "start.kvec")
    for params, message in [({"dim": 9}, "8 dimensions"), ({"jamo": True}, "jamo=False")]:
        with pytest.raises(InputError, match=message):
            build("fasttext", topic_corpus, start_from=start, **params)


def test_training_continues_from_a_file_without_counts(topic_corpus, tmp_path):
    WordVectors(["김치", "우주"], np.eye(2, 8)).save(tmp_path / "start.vec")
    assert "우주" in build("fasttext", topic_corpus, start_from=tmp_path / "start.vec")
