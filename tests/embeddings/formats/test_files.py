import gzip
import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow import InputError, WordVectors
from korean_cbow.embeddings.formats.files import FORMATS

WORDS = ["영화", "제 3 공화국", "2024", "로마 2", "#", '"', "NA", "😀"]
TABLE = WordVectors(WORDS, np.random.default_rng(0).standard_normal((len(WORDS), 5)))


def assert_same(loaded, expected):
    assert loaded.words == expected.words
    np.testing.assert_array_equal(loaded.matrix, expected.matrix)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_round_trips_and_is_known_by_content(format, tmp_path):
    for name in ["vectors"] if format == "kvec" else ["vectors", "vectors.gz"]:
        TABLE.save(tmp_path / name, format)
        assert_same(WordVectors.load(tmp_path / name), TABLE)


@given(
    words=st.lists(st.text("가a1.-e #", min_size=1).filter(str.strip), min_size=1, max_size=3),
    values=st.lists(st.floats(-(2.0**99), 2.0**99, width=32), min_size=1, max_size=3),
    ending=st.sampled_from([".kvec", ".vec", ".bin", ".glove", ".tsv"]),
)
def test_tiny_odd_tables_round_trip(words, values, ending, tmp_path_factory):
    table, path = WordVectors(words, [values] * len(words)), tmp_path_factory.mktemp("v") / "v"
    table.save(path.with_suffix(ending))
    assert_same(WordVectors.load(path.with_suffix(ending)), table)


def test_binary_values_that_begin_like_a_text_line(tmp_path):
    table = WordVectors(["a"], np.frombuffer(b"7\n\x80?" * 5, "<f4").reshape(1, 5))
    table.save(tmp_path / "v.bin")
    assert_same(WordVectors.load(tmp_path / "v.bin"), table)


def test_kvec_keeps_everything(subword_vectors, tmp_path):
    subword_vectors.save(tmp_path / "v.kvec")
    loaded = WordVectors.load(tmp_path / "v.kvec")
    assert_same(loaded, subword_vectors)
    assert loaded.counts.tolist() == subword_vectors.counts.tolist()
    assert loaded.lookup(["김치국"]).any()
    np.testing.assert_array_equal(loaded.lookup(["김치국"]), subword_vectors.lookup(["김치국"]))


def test_a_version_1_file_still_loads():
    loaded = WordVectors.load(Path(__file__).with_name("version_1.kvec"))
    assert loaded.lookup(["영화", "제주 도", "여", "뷁"]).tolist() == [
        [1, 2],
        [3, 4],
        [2, 1],
        [0, 0],
    ]
    assert (loaded.counts.tolist(), loaded.tokenizer_name) == ([5, 2], "kiwi")
    assert loaded.history == [{"epoch": 1, "cost": 0.5, "gradient_norm": 0.25}]


def test_a_version_1_file_keeps_the_switches_of_its_tokenizer():
    loaded = WordVectors.load(Path(__file__).with_name("version_1_stem.kvec"))
    assert loaded.lookup(["재밌다", "영화"]).tolist() == [[1, 2], [3, 4]]
    assert (loaded.tokenizer_name, loaded.tokenizer_switches) == ("okt", ("stem",))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("2 2\r\n가 1 2 \r\n나 다 3e0 -.5 \r\n\r\n", "utf-8-sig"),
        ("가 1 2\n나 다 3 -0.5", "cp949"),
        ("가\t1\t2\n나 다\t3\t-0.5\n", "utf-16"),
    ],
)
def test_text_as_other_tools_write_it(text, encoding, tmp_path):
    (tmp_path / "v.txt").write_bytes(text.encode(encoding))
    loaded = WordVectors.load(tmp_path / "v.txt")
    assert_same(loaded, WordVectors(["가", "나 다"], [[1, 2], [3, -0.5]]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("영화가 좋다\n", "not a vector file"),
        ("3 2\na 1 2\nb 3 4\n", "line 3 after 2 words.*promises 3"),
        ("1 2\na 1 2\nb 3 4\n", "promises 1"),
        ("2 2\na 1 2\nb 3\n", "line 3: expected a word and 2 numbers, found 1"),
        ("a 1 2\n\nb 3 4 5\n", "line 3: expected a word and 2 numbers, found 3"),
        ("a 1 2\nb\n", "line 2: expected"),
        ("a\t1\t2\nb\t3\tx\n", "line 2: a value is not a finite number"),
        ("a 1 2\nb nan 4\n", "line 2: a value is not a finite number"),
        ("a 1 2\nb 1e60 4\n", "line 2: a value is not a finite number"),
        ("999999999999 300\n", "promises 999,999,999,999"),
    ],
)
def test_a_bad_text_file_is_refused_with_its_line(text, message, tmp_path):
    (tmp_path / "v.vec").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=message):
        WordVectors.load(tmp_path / "v.vec")


@pytest.mark.parametrize("format", ["kvec", "word2vec-binary", "fasttext-binary"])
def test_a_binary_file_cut_anywhere_is_refused(format, tmp_path):
    TABLE.save(tmp_path / "v.bin", format)
    content = (tmp_path / "v.bin").read_bytes()
    unused_tail = TABLE.matrix.nbytes + 17 if format == "fasttext-binary" else 1
    for length in range(0, len(content) - unused_tail, 7):
        (tmp_path / "cut.bin").write_bytes(content[:length])
        with pytest.raises(InputError, match=r"cut\.bin"):
            WordVectors.load(tmp_path / "cut.bin")


def test_a_cut_gzip_file_is_refused(tmp_path):
    (tmp_path / "v.gz").write_bytes(gzip.compress(b"a 1 2\n" * 100)[:-9])
    with pytest.raises(InputError, match="cut or damaged"):
        WordVectors.load(tmp_path / "v.gz")


def test_a_pickle_is_not_opened_without_trust(tmp_path):
    pytest.importorskip("gensim")

    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "v.bin").write_bytes(pickle.dumps(Touch()))
    with pytest.raises(InputError, match="trust_pickle=True"):
        WordVectors.load(tmp_path / "v.bin")
    assert not (tmp_path / "ran").exists()
    with pytest.raises(InputError, match="gensim cannot read"):
        WordVectors.load(tmp_path / "v.bin", trust_pickle=True)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    TABLE.save(tmp_path / "v.vec")
    with pytest.raises(InputError, match=r"Use a \.kvec"):
        WordVectors(["a", "b\nc"], [[1], [2]]).save(tmp_path / "v.vec")
    with pytest.raises(InputError, match=r"\.kvec.*swivel"):
        TABLE.save(tmp_path / "v.dat")
    assert_same(WordVectors.load(tmp_path / "v.vec"), TABLE)
    assert [path.name for path in tmp_path.iterdir()] == ["v.vec"]
