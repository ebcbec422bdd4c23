import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow import InputError
from korean_cbow.limits import MAX_TEXT_CHARACTERS
from korean_cbow.text.codes import normalized_codes, replace_each
from korean_cbow.text.ngrams import code_points
from korean_cbow.text.normalize import normalize, normalize_all, normalize_joined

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


@given(st.lists(any_text))
def test_code_points_are_those_of_the_normaliser(texts):
    assert normalized_codes(texts).tolist() == list(map(ord, normalize_joined(texts)))


def test_no_character_that_is_only_looked_up_changes_under_nfc():
    second_halves = {
        int(parts[1], 16)
        for code in range(0x20000)
        if len(parts := unicodedata.decomposition(chr(code)).split()) == 2 and parts[0][0] != "<"
    }
    looked_up = 0
    for code in [*range(0xFFFF), *range(0x1EF00, 0x20100)]:
        if len(found := replace_each(code_points(text := f"가{chr(code)}\uffff"), 1)):
            looked_up += 1
            assert "".join(map(chr, found)) == normalize_joined([text[:-1]])
            assert code not in second_halves
            assert not unicodedata.combining(chr(code))
    assert looked_up > 60_000


@pytest.mark.parametrize("work", [normalize_all, normalized_codes])
def test_an_overlong_text_is_refused(work):
    work(["짧다", "가" * MAX_TEXT_CHARACTERS])
    with pytest.raises(InputError, match="limit is 1,000,000"):
        work(["짧다", "가" * (MAX_TEXT_CHARACTERS + 1)])
