"""What every tagger must do, run against the real libraries."""

import copy
import json
import pickle
import re
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow import InputError, get_tokenizer
from korean_cbow.text.normalize import normalize
from korean_cbow.text.tokenizers import tokenizer_from_config

SENTENCE = "배우들의 연기가 정말 좋은 영화였다"
ODD = {
    "empty": "",
    "spaces": "   ",
    "control": "\x07",
    "newline and tab": "좋다\n \n나쁘다\t보통",
    "nul": "앞부분\0 after 7",
    "emoji": "최고😀👍🏻 영화",
    "surrogate": "영화\ud83d 좋다",
    "letters": "ㄷ" * 30,
    "archaic letters": "가\ud7a6\ua960나",
    "vowel run": "아" * 60,
    "unspaced": "정말재미있는영화" * 18,
    "slash": "연기/연출 a_b/c_d 10/10 +/",
    "hanja": "가@漢su",
    "zero width": "\u200b",
    "100 KB": "정말 재미있는 영화 no.1 입니다. " * 2_600,
}


def foreign(text):
    """What no analysis may change: taggers respell Hangul (했 is 하 + 았), but nothing else."""
    return re.sub(r"[\s가-힣\u1100-\u11ff\u3130-\u318f]", "", text)


def assert_faithful(tokens, text):
    assert all(token and token == " ".join(token.split()) for token in tokens)
    joined, text = "".join(tokens), normalize(text).replace(" ", "")
    kept = iter(foreign(joined))
    assert all(character in kept for character in foreign(text))
    # Hannanum's and khaiii's dictionaries add a full stop or a comma to a few words.
    assert re.sub(r"[.,]", "", foreign(joined)) == re.sub(r"[.,]", "", foreign(text))
    assert len(joined) >= 0.7 * len(text)


@pytest.mark.parametrize("case", ODD)
def test_odd_input_loses_nothing_and_spoils_no_later_call(tokenizer, case):
    before = tokenizer.morphs(SENTENCE)
    text = ODD[case]
    assert_faithful(tokenizer.morphs(text), text)
    assert tokenizer.morphs(SENTENCE) == before


def test_arbitrary_unicode(tokenizer):
    parts = st.one_of(
        st.text(st.characters(exclude_categories=()), max_size=8),
        st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7FF), max_size=6),
        st.text("영화가좋다 ㅋㅠ.!/+\n\0", max_size=8),
    )

    @given(st.lists(parts, max_size=8).map("".join))
    def check(text):
        tokens = tokenizer.morphs(text)
        assert_faithful(tokens, text)
        assert tokenizer.morphs_all([text]) == [tokens]

    check()


def test_real_reviews(tokenizer, reviews):
    texts = reviews[:300] if tokenizer.name == "kkma" else reviews
    rows = tokenizer.morphs_all(texts)
    for tokens, text in zip(rows, texts, strict=True):
        assert_faithful(tokens, text)
    assert rows[::20] == [tokenizer.morphs(text) for text in texts[::20]]


def test_decomposed_and_full_width_text_give_the_usual_tokens(tokenizer):
    assert tokenizer.morphs(unicodedata.normalize("NFD", SENTENCE)) == tokenizer.morphs(SENTENCE)
    assert tokenizer.morphs("ＢＥＳＴ　영화\u200b１０점！") == tokenizer.morphs("BEST 영화10점!")


@pytest.mark.parametrize("feeling", ["ㅋㅋ", "ㅠㅠ", "ㅋㅋㅠㅠ", "😀"])
def test_feelings_survive(tokenizer, feeling):
    assert "".join(tokenizer.morphs(f"정말 좋다{feeling}")).endswith(feeling)


def test_tags_and_nouns(tokenizer):
    if not tokenizer.tagger_type.tags:
        with pytest.raises(InputError, match="no parts of speech"):
            tokenizer.nouns(SENTENCE)
        return
    tagged = tokenizer.pos(SENTENCE)
    assert [token for token, _ in tagged] == tokenizer.morphs(SENTENCE)
    assert all(tag.startswith(tuple(tokenizer.tagger_type.tags.split())) for _, tag in tagged)
    assert tokenizer.pos_all([SENTENCE, ""]) == [tagged, []]
    assert {"연기", "영화"} <= set(tokenizer.nouns(SENTENCE))
    assert "가" not in tokenizer.nouns(SENTENCE)


def test_user_words_stay_whole(tokenizer):
    words = ["갓띵작꿀잼", "해변의 붉은 고양이"]
    if not tokenizer.tagger_type.takes_user_words:
        with pytest.raises(InputError, match="mecab, komoran, kiwi"):
            get_tokenizer(tokenizer.name, user_words=words)
        return
    text = "해변의 붉은 고양이는 갓띵작꿀잼이다"
    assert set(words) <= set(get_tokenizer(tokenizer.name, user_words=words).nouns(text))
    assert not set(words) <= set(tokenizer.morphs(text))


def test_copies_of_a_started_tokenizer_agree(tokenizer):
    tokens = tokenizer.morphs(SENTENCE)
    recorded = tokenizer_from_config(json.loads(json.dumps(tokenizer.config())))
    for other in (pickle.loads(pickle.dumps(tokenizer)), copy.deepcopy(tokenizer), recorded):
        assert other == tokenizer
        assert other.morphs(SENTENCE) == tokens


def test_threads_get_their_own_tokens(tokenizer):
    texts = [f"{number}번째 {SENTENCE[number % 9 :]}" for number in range(24)]
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(tokenizer.morphs, texts)) == list(map(tokenizer.morphs, texts))


@pytest.mark.parametrize(
    ("name", "module", "message"),
    [
        ("kiwi", "kiwipiepy", r'pip install ".\[kiwi\]"'),
        ("okt", "konlpy", r'pip install ".\[konlpy\]"'),
        ("khaiii", "khaiii", "github.com/kakao/khaiii"),
    ],
)
def test_a_missing_library_gives_the_way_to_install_it(monkeypatch, name, module, message):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=message):
        get_tokenizer(name)
