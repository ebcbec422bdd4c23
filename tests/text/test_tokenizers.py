import copy
import subprocess
import sys
import threading

import pytest

from korean_cbow import InputError, get_tokenizer
from korean_cbow.text.tokenizers import tokenizer_from_config

TEXT = "이 영화는 정말 재밌다!! ㅋㅋ ♥"


def test_import_and_one_sentence_stay_light():
    code = """
import sys
from korean_cbow.text.tokenizers import get_tokenizer
get_tokenizer().morphs_all(["a"])
print(*{"numpy", "joblib", "rich", "pandas", "sqlite3", "jpype"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


def test_the_plain_splitters():
    assert get_tokenizer("syllable").tabbed_all(["좋은 a", " "]) == ["좋\t은\ta", ""]
    assert get_tokenizer("whitespace").morphs_all([" 좋은\t a", ""]) == [["좋은", "a"], []]


def test_only_unfiltered_splitters_keep_characters():
    assert get_tokenizer("syllable").keeps_characters
    assert get_tokenizer("whitespace").keeps_characters
    assert not get_tokenizer("syllable", drop_punctuation=True).keeps_characters
    assert not get_tokenizer("mecab").keeps_characters


def test_a_misspelt_name_lists_the_valid_ones():
    with pytest.raises(InputError, match=r"Did you mean 'mecab'.*kiwi"):
        get_tokenizer("mecap")


def test_a_tokenizer_passes_through_but_takes_no_new_options():
    tokenizer = get_tokenizer()
    assert get_tokenizer(tokenizer) is tokenizer
    with pytest.raises(InputError, match="already has its options"):
        get_tokenizer(tokenizer, stop_words=["이"])


@pytest.mark.parametrize("texts", ["한 문장", ["좋다", None], [float("nan")], [b"bytes"]])
def test_anything_but_a_list_of_strings_is_refused(texts):
    with pytest.raises(InputError, match="string"):
        get_tokenizer().morphs_all(texts)


def test_filters():
    filtered = get_tokenizer(stop_words=["이", "는", "다"], drop_punctuation=True)
    assert filtered.morphs(TEXT) == ["영화", "정말", "재밌", "ㅋㅋ", "♥"]
    assert [token for token, _ in filtered.pos(TEXT)] == filtered.morphs(TEXT)
    assert get_tokenizer(keep_pos="NN, VA").morphs(TEXT) == ["영화", "재밌"]
    assert get_tokenizer(keep_pos=["VA", "NN"]) == get_tokenizer(keep_pos="NN,VA")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("mecab", {"keep_pos": ["Noun"]}, "Unknown mecab tag 'Noun'.*NNG"),
        ("mecab", {"user_words": ["꿀잼\tNOUN"]}, "Unknown mecab tag"),
        ("syllable", {"keep_pos": ["NN"]}, "parts of speech"),
        ("mecab", {"stop_words": "missing.txt"}, "no file missing.txt"),
        ("mecab", {"stop_words": [1]}, "takes strings"),
    ],
)
def test_wrong_options_are_refused(name, options, message):
    with pytest.raises(InputError, match=message):
        get_tokenizer(name, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
def test_word_files_are_stored_by_content(tmp_path, encoding):
    path = tmp_path / "words.txt"
    path.write_bytes("정말\r\n\r\n 영화 \r\n".encode(encoding))
    config = get_tokenizer(stop_words=path, user_words=str(path)).config()
    path.unlink()
    words = ["영화", "정말"]
    assert tokenizer_from_config(config) == get_tokenizer(stop_words=words, user_words=words)


def test_mecab_user_words_take_particles_and_spare_longer_words():
    tokenizer = get_tokenizer(user_words=["사과", "뷁뷁", "AI", "갓띵작\tNNG"])
    assert tokenizer.morphs("감사과정 사과문 사과를") == ["감사", "과정", "사과문", "사과", "를"]
    assert tokenizer.morphs("AIR AI가 뷁뷁뷁뷁") == ["AIR", "AI", "가", "뷁뷁", "뷁뷁"]
    assert tokenizer.pos("갓띵작은") == [("갓띵작", "NNG"), ("은", "JX")]


def test_mecab_takes_the_longest_text_allowed():
    text = "a" * 300_000 + " 좋다." * 20_000
    assert "".join(get_tokenizer().morphs(text)) == text.replace(" ", "")
    with pytest.raises(InputError, match="limit"):
        get_tokenizer().morphs("가" * 1_000_001)


def test_a_function_gets_normalised_text_and_its_tokens_are_tidied():
    tokenizer = get_tokenizer(lambda text: [text, "", "a\tb\n"], stop_words=["x"])
    assert tokenizer.morphs_all(["Ａ  b", "x", ""]) == [["A b", "a b"], ["a b"], []]


@pytest.mark.parametrize("result", ["한 문장", None, [("영화", "NNG")]])
def test_a_function_must_return_strings(result):
    with pytest.raises(InputError, match="list of strings"):
        get_tokenizer(lambda text: result).morphs("영화")


def test_a_function_that_cannot_be_copied_still_clones():
    class Splitter:
        def __init__(self):
            self.lock = threading.Lock()

        def __call__(self, text):
            return text.split()

    assert copy.deepcopy(get_tokenizer(Splitter())).morphs("a b") == ["a", "b"]


def test_a_recorded_function_must_be_passed_again():
    tokenizer = get_tokenizer(str.split, drop_punctuation=True)
    assert tokenizer_from_config(tokenizer.config(), str.split) == tokenizer
    assert tokenizer_from_config(tokenizer.config(), tokenizer) == tokenizer
    with pytest.raises(InputError, match="pass the function again"):
        tokenizer_from_config(tokenizer.config())
    with pytest.raises(InputError, match="its own tokenizer"):
        tokenizer_from_config(get_tokenizer().config(), str.split)


@pytest.mark.parametrize("options", [{"stop_words": __file__}, {"stem": True}])
def test_a_record_with_strange_options_is_refused(options):
    with pytest.raises(InputError, match="damaged"):
        tokenizer_from_config({**get_tokenizer().config(), "options": options})


def test_another_dictionary_warns():
    with pytest.warns(UserWarning, match=r"trained with mecab-ko-dic 0\.1"):
        tokenizer_from_config({**get_tokenizer().config(), "dictionary": "mecab-ko-dic 0.1"})


def test_repr_names_the_options():
    tokenizer = get_tokenizer(stop_words=["이", "가"], keep_pos="NN")
    assert repr(tokenizer) == "Tokenizer('mecab', stop_words=<2 words>, keep_pos=('NN',))"
