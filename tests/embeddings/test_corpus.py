import gzip
import tracemalloc

import numpy as np
import pytest

from korean_cbow import InputError, get_tokenizer
from korean_cbow.embeddings.corpus import END, TokenCorpus
from korean_cbow.text import stream

SYLLABLES = get_tokenizer("syllable")


def test_words_run_from_common_to_rare_and_sentences_repeat():
    corpus = TokenCorpus(["다\t나\t제주 도", "", "나\t\t가\t나\t가"])
    assert corpus.words == ["나", "가", "다", "제주 도"]
    assert corpus.counts.tolist() == [3, 2, 1, 1]
    assert list(corpus) == list(corpus) == [["다", "나", "제주 도"], ["나", "가", "나", "가"]]
    assert next(corpus.blocks(1)).tolist() == [0, END, END, 0, 0, END]


def test_shuffling_keeps_every_sentence_whole(monkeypatch):
    monkeypatch.setattr(stream, "_BATCH_CHARACTERS", 9_000)
    sentences = [[f"w{n}"] * (1 + n % 7) for n in range(4_000)] + [["long"] * 9_000]
    corpus = TokenCorpus(map("\t".join, sentences))
    shuffled = list(corpus.sentences(len(corpus.words), np.random.default_rng(0)))
    assert list(corpus) == sentences != shuffled
    assert sorted(shuffled) == sorted(sentences)


def test_sources_of_every_kind_are_joined(tmp_path):
    (tmp_path / "raw.txt.gz").write_bytes(gzip.compress("영화\n배우\n".encode("cp949")))
    (tmp_path / "tabbed.txt").write_text("제주 도\t가\t보\t자\n혼자\n좋\t다\n", encoding="utf-8")
    (tmp_path / "table.tsv").write_text("text\tlabel\n최고\t1\n별로\t0\n", encoding="utf-8")
    files = [tmp_path / name for name in ("raw.txt.gz", "tabbed.txt", "table.tsv")]
    corpus = TokenCorpus.build(SYLLABLES, ["훈련\t문장"], [*files, iter(["목록"])])
    assert ["/".join(sentence) for sentence in corpus] == [
        *["훈련/문장", "영/화", "배/우", "제주 도/가/보/자", "혼자", "좋/다"],
        *["최/고", "별/로", "목/록"],
    ]
    assert corpus.tokenizer_name == "syllable"


def test_a_corpus_split_by_spaces_is_taken_as_it_is_on_request(tmp_path):
    path = tmp_path / "tokens.txt"
    path.write_text("the film , alas\n영화 가 , 별로\n", encoding="utf-8")
    corpus = TokenCorpus.build(SYLLABLES, sources=[path], tokenized=True)
    assert list(corpus) == [["the", "film", ",", "alas"], ["영화", "가", ",", "별로"]]


@pytest.mark.parametrize(
    ("given", "message"),
    [(["absent.txt"], "absent.txt"), ("a.txt", "list of corpus files"), ([[None]], "string")],
)
def test_bad_sources_are_explained(given, message):
    with pytest.raises(InputError, match=message):
        TokenCorpus.build(SYLLABLES, sources=given)


def test_memory_follows_the_vocabulary_not_the_corpus(monkeypatch):
    monkeypatch.setattr(stream, "_BATCH_CHARACTERS", 20_000)

    def peak(sentences):
        tracemalloc.start()
        TokenCorpus("a\tb\tc\td\te\tf\tg\th" for _ in range(sentences))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    token_bytes = 50_000 * 8 * 4
    assert peak(50_000) - peak(5_000) < token_bytes / 4
