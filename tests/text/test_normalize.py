import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow import InputError
from korean_cbow.limits import MAX_TEXT_CHARACTERS
from korean_cbow.text.normalize import normalize, normalize_all

any_text = st.text(st.characters() | st.sampled_from("\uffff\u1100\u1161\u200b\ud800 \n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (unicodedata.normalize("NFD", "재밌다"), "재밌다"),
        ("ＯＳＴ　최고！", "OST 최고!"),
        ("ㅋㅋㅠㅠ 👍", "ㅋㅋㅠㅠ 👍"),
        (" 앞\x00뒤\r\n\t끝\u200b\ud800 ", "앞 뒤 끝"),
    ],
)
def test_examples(text, expected):
    assert normalize(text) == expected


@given(st.lists(any_text))
def test_a_batch_equals_its_texts_one_by_one_and_is_final(texts):
    normalized = normalize_all(texts)
    assert normalized == [normalize(text) for text in texts]
    assert normalize_all(normalized) == normalized


def test_an_overlong_text_is_refused():
    with pytest.raises(InputError, match="limit is 1,000,000"):
        normalize("가" * (MAX_TEXT_CHARACTERS + 1))
