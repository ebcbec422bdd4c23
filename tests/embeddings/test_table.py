import subprocess
import sys
import unicodedata

import numpy as np
import pytest

from korean_cbow import InputError, WordVectors
from korean_cbow.embeddings.subwords import NgramRule, Subwords

ROYALS = WordVectors(
    ["남자", "여자", "왕", "여왕", "사과"],
    [[1, 0, 0], [1, 1, 0], [3, 0, 3], [1, 1, 1], [-1, 0, 0]],
)


def test_lookup_gives_zeros_for_unknown_tokens():
    found = ROYALS.lookup(["왕", "배", "남자"])
    assert found.dtype == np.float32
    assert found.tolist() == [[3, 0, 3], [0, 0, 0], [1, 0, 0]]
    assert ROYALS.lookup([]).shape == (0, 3)
    assert ROYALS.matrix[-1, 0] == -1


def test_coverage_counts_repeats():
    assert ROYALS.coverage(["왕", "왕", "왕", "배"]) == 0.75
    assert ROYALS.coverage([]) == 0


def test_similar_words_leave_out_the_query_in_any_unicode_form():
    for query in ("여자", unicodedata.normalize("NFD", "여자")):
        words, cosines = zip(*ROYALS.most_similar(query, 2), strict=True)
        assert words == ("여왕", "남자")
        assert cosines == pytest.approx([(2 / 3) ** 0.5, 0.5**0.5])


def test_analogy_leaves_out_its_inputs():
    assert [word for word, _ in ROYALS.analogy("남자", "여자", "왕")] == ["여왕", "사과"]


def test_an_unseen_word_gets_the_mean_of_its_ngrams_and_gibberish_nothing():
    pieces = Subwords(NgramRule(2, 2), ["<가", "가나"], np.arange(2), np.array([[3, 0], [0, 6]]))
    vectors = WordVectors(["가"], [[1, 1]], subwords=pieces)
    assert vectors.lookup(["가", "가나", "뷁쉛"]).tolist() == [[1, 1], [1, 2], [0, 0]]


@pytest.mark.parametrize("lengths", [(1, 1), (1, 3), (2, 4), (3, 6)])
@pytest.mark.parametrize("word", ["밥", "김치찌개", "a😀b"])
def test_ngrams_are_fasttexts(word, lengths):
    compute_ngrams_bytes = pytest.importorskip("gensim.models.fasttext").compute_ngrams_bytes

    expected = [ngram.decode() for ngram in compute_ngrams_bytes(word, *lengths)]
    assert sorted(NgramRule(*lengths).ngrams(word)) == sorted(expected)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: ROYALS.most_similar("배"), "'배' has no vector"),
        (lambda: ROYALS.most_similar("왕", 0), "at least 1"),
        (lambda: ROYALS.lookup("왕"), "list of tokens"),
        (lambda: WordVectors(["가", "나"], [[1.0]]), "one row of numbers for each word"),
        (lambda: WordVectors(["가"], [[1.0]], [1, 2]), "2 counts for 1 words"),
        (lambda: WordVectors(["가"], [[np.nan]]), "'가' holds NaN"),
        (lambda: WordVectors(["가"], np.ones((1, 5_000))), "limit"),
    ],
)
def test_mistakes_are_explained(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_the_table_imports_no_heavy_library():
    code = "import sys, korean_cbow.embeddings.table; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"gensim", "pandas", "sklearn", "scipy", "numba", "pydantic"} & set(loaded)
