import subprocess
import sys
import unicodedata
from itertools import product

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


def test_indexing_and_similarity_are_gensims(tmp_path):
    models = pytest.importorskip("gensim.models")
    ROYALS.save(tmp_path / "royals.bin")
    theirs = models.KeyedVectors.load_word2vec_format(tmp_path / "royals.bin", binary=True)
    for key in ("왕", ["왕"], ["사과", "왕", "사과"], ("남자", "여자"), np.array(["왕", "여왕"])):
        np.testing.assert_array_equal(ROYALS[key], theirs[key], strict=True)
    for pair in product(ROYALS.words, repeat=2):
        assert ROYALS.similarity(*pair) == pytest.approx(theirs.similarity(*pair), abs=1e-6)
    for table in (ROYALS, theirs):
        assert ("왕" in table, "왕은" in table) == (True, False)
        for key in ("왕은", ["왕", "배"]):
            with pytest.raises(KeyError):
                table[key]
        with pytest.raises(KeyError):
            table.similarity("왕", "배")


@pytest.mark.parametrize(
    ("word", "tokens"),
    [("재미있다", ["재미있"]), ("지루했어요", ["지루"]), ("남자배우들이", ["남자", "배우"])],
)
def test_a_word_with_no_vector_is_looked_up_by_its_roots(word, tokens):
    words = ["재미있", "지루", "남자", "배우", "다"]
    vectors = WordVectors(words, np.eye(5) + 1, tokenizer_name="mecab")
    with pytest.warns(UserWarning, match=f"'{word}' has no vector.*mecab.*'{tokens[-1]}'"):
        found = dict(vectors.most_similar(word))
    mean = vectors[tokens].mean(axis=0)
    cosines = vectors.matrix @ mean / np.linalg.norm(mean) / 8**0.5
    assert found == pytest.approx(
        {w: c for w, c in zip(words, cosines, strict=True) if w not in tokens}
    )


def test_only_the_tables_own_tokenizer_splits_a_word(monkeypatch):
    monkeypatch.setitem(sys.modules, "kiwipiepy", None)
    for name in ("whitespace", "kiwi"):
        with pytest.raises(InputError, match="'왕은' has no vector"):
            WordVectors(ROYALS.words, ROYALS.matrix, tokenizer_name=name).most_similar("왕은")


def test_an_unseen_word_gets_the_mean_of_its_ngrams_and_gibberish_nothing():
    pieces = Subwords(NgramRule(2, 2), ["<가", "가나"], np.arange(2), np.array([[3, 0], [0, 6]]))
    vectors = WordVectors(["가"], [[1, 1]], subwords=pieces)
    assert vectors.lookup(["가", "가나", "뷁쉛"]).tolist() == [[1, 1], [1, 2], [0, 0]]
    assert vectors["가나"].tolist() == [1, 2]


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
        (lambda: ROYALS["배"], "'배' has no vector"),
        (lambda: ROYALS[0], "0 has no vector"),
        (lambda: ROYALS.most_similar(" "), "has no vector"),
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
