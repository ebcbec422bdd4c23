import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow.text.alignment import token_starts


def words_of(text, tokens):
    return [text.count(" ", 0, start) for start in token_starts(text, tokens.split())]


@pytest.mark.parametrize(
    ("text", "tokens", "words"),
    [
        ("좋은 영화", "좋 은 영화", [0, 0, 1]),
        ("재밌었고 슬펐지만 지루했다", "재밌다 슬프다 지루하다", [0, 1, 2]),
        ("봤는데 또 보다 잤다", "보다 또 보다 자다", [0, 1, 2, 3]),
        ("좋았는데 왔다", "좋다 오다", [0, 1]),
        ("샤릉해 버슨가 쵝오", "사랑 하다 버스 인가 최고", [0, 0, 1, 1, 2]),
        ("본 영화 했어 영", "보 ᆫ 영화 하 었 어 영", [0, 0, 1, 2, 2, 2, 3]),
        ("ost 최고 최고 였다", "OST BEST BEST 였다", [0, 1, 2, 3]),
        ("배우 " + "그냥 " * 40 + "최고", "배우 최고", [0, 41]),
    ],
)
def test_each_token_lands_in_its_word(text, tokens, words):
    assert words_of(text, tokens) == words


def test_a_long_text_keeps_its_place():
    text, tokens = " ".join(["봤는데 좋았고 왔다"] * 300), "보다 좋다 오다 " * 300
    assert words_of(text, tokens) == list(range(900))


@given(
    words=st.lists(st.text("가간나ㄴaİ´.", min_size=1, max_size=4), min_size=1, max_size=6),
    tokens=st.lists(st.text("가간나ㄴaİ´.x", min_size=1, max_size=3), max_size=8),
)
def test_any_tokens_get_characters_in_order(words, tokens):
    starts = token_starts(text := " ".join(words), tokens)
    assert (len(starts), starts) == (len(tokens), sorted(starts))
    assert all(start >= 0 and text[start] != " " for start in starts)
