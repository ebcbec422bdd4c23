import re
from pathlib import Path

import numpy as np
import pytest

from korean_cbow import InputError
from korean_cbow.embeddings.builders import BUILDERS, build_vectors, check_params
from korean_cbow.embeddings.corpus import TokenCorpus

SIX_SENTENCES = ["영화 좋 다", "영화 싫 다", "배우 좋 다", "최고", "돈 아깝 다", "배우 연기 최고"]


def having(parameter):
    return [name for name, builder in BUILDERS.items() if parameter in builder.model_fields]


@pytest.mark.parametrize("name", BUILDERS)
def test_words_of_a_topic_end_up_together(name, topic_corpus, topics):
    dim = 16 if name in having("epochs") else 3  # An SVD's later directions are only noise here.
    vectors = build_vectors(name, topic_corpus, dim=dim, random_state=0)
    assert vectors.words == topic_corpus.words
    assert vectors.counts.tolist() == topic_corpus.counts.tolist()
    assert vectors.tokenizer_name == "whitespace"
    for topic in topics:
        assert all(vectors.most_similar(word, 1)[0][0] in topic for word in topic)


@pytest.mark.parametrize("name", BUILDERS)
def test_six_sentences_give_vectors_longer_than_the_vocabulary(name):
    corpus = TokenCorpus(sentence.replace(" ", "\t") for sentence in SIX_SENTENCES)
    vectors = build_vectors(name, corpus, random_state=0)
    assert vectors.matrix.shape == (9, 100)
    assert vectors.matrix.any(axis=1).all()


@pytest.mark.parametrize("name", BUILDERS)
def test_a_seed_fixes_the_vectors_at_any_thread_count(name, monkeypatch):
    rng = np.random.default_rng(0)
    syllables = [chr(ord("가") + number) for number in range(1_300)]
    corpus = TokenCorpus("\t".join(rng.choice(syllables, 10)) for _ in range(500))
    params = {"epochs": 2} if name in having("epochs") else {}

    def build(threads, seed):
        monkeypatch.setenv("KOREAN_CBOW_THREADS", threads)
        return build_vectors(name, corpus, dim=16, random_state=seed, params=params).matrix

    first = build("1", 7)
    assert np.array_equal(first, build("3", 7))
    assert not np.array_equal(first, build("1", 8))


@pytest.mark.parametrize("name", having("vectors"))
def test_input_and_output_vectors_can_be_summed_or_joined(name, topic_corpus):
    def build(side):
        params = {"vectors": side, "whiten": 0, "unit_length": False}
        params |= {"epochs": 2} if name in having("epochs") else {}
        return build_vectors(name, topic_corpus, dim=6, random_state=0, params=params).matrix

    inputs, outputs = build("input"), build("output")
    assert outputs.any()
    np.testing.assert_allclose(build("sum"), inputs + outputs, atol=1e-4)
    np.testing.assert_array_equal(build("joined"), np.hstack([inputs, outputs]))


@pytest.mark.parametrize("name", having("tolerance"))
def test_the_cost_falls_and_tolerance_stops_early(name, topic_corpus):
    def history(**params):
        params = {"epochs": 30, **params}
        return build_vectors(name, topic_corpus, dim=8, random_state=0, params=params).history

    whole, stopped = history(), history(tolerance=0.2)
    assert [record["epoch"] for record in whole] == list(range(1, 31))
    assert whole[-1]["cost"] < whole[0]["cost"]
    assert all(record["gradient_norm"] > 0 for record in whole)
    assert 1 < len(stopped) < 30
    assert stopped == whole[: len(stopped)]


def test_min_count_and_max_words_bound_the_vocabulary():
    corpus = TokenCorpus(["a\ta\ta\tb\tb\tc"])
    assert build_vectors("lsa", corpus, params={"min_count": 2}).words == ["a", "b"]
    assert build_vectors("lsa", corpus, params={"max_words": 1}).words == ["a"]
    with pytest.raises(InputError, match="Lower min_count"):
        build_vectors("lsa", corpus, params={"min_count": 4})


def test_parameters_may_be_command_line_strings_or_numpy_numbers():
    pytest.importorskip("gensim")
    builder = check_params("fasttext", {"jamo": "false", "window": "3", "epochs": np.int64(2)})
    assert (builder.jamo, builder.window, builder.epochs) == (False, 3, 2)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("glov", {}, "Did you mean 'glove'.*word2vec"),
        ("glove", {"params": {"windw": 3}}, "Did you mean 'window'.*x_max"),
        ("glove", {"params": {"window": 0}}, "window=0. It must be at least 1. Valid names.*x_max"),
        ("glove", {"params": {"x_max": "nan"}}, "x_max='nan'. It must be a finite number"),
        ("glove", {"params": {"x_max": 0}}, "must be above 0"),
        ("glove", {"params": {"window": 1.5}}, "must be a whole number"),
        ("glove", {"params": {"unit_length": "maybe"}}, "true or false"),
        ("nplm", {"params": {"subsample": 1}}, "must be below 1"),
        ("ppmi", {"params": {"decay": "cubic"}}, "'flat', 'linear', 'harmonic'"),
        ("fasttext", {"params": {"min_n": 5, "max_n": 2}}, "above max_n"),
        ("word2vec", {"params": {"start_from": "absent.kvec"}}, "absent.kvec.*file that exists"),
        ("glove", {"params": {"learning_rate": 1e30}}, "learning_rate.*at most 10"),
        ("lsa", {"dim": 0}, "dim must be"),
        ("lsa", {"random_state": -1}, "seed must be"),
    ],
)
def test_bad_settings_are_explained(name, options, message, topic_corpus):
    with pytest.raises(InputError, match=message):
        build_vectors(name, topic_corpus, **options)


def test_an_empty_corpus_is_refused():
    with pytest.raises(InputError, match="no tokens"):
        build_vectors("ppmi", TokenCorpus(["", ""]))


def test_a_corpus_that_teaches_nothing_is_refused():
    with pytest.raises(InputError, match="too small for ppmi"):
        build_vectors("ppmi", TokenCorpus(["a\ta"]))


def test_the_manual_names_every_builder_and_parameter():
    manual = (Path(__file__).parents[2] / "docs" / "vectors.md").read_text(encoding="utf-8")
    names = {*BUILDERS, *(key for builder in BUILDERS.values() for key in builder.model_fields)}
    assert names <= set(re.findall(r"`([\w-]+)`", manual))
