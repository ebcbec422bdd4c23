import re
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from korean_cbow.text.codes import masked_codes
from korean_cbow.text.copies import copy_groups, copy_keys, near_copy_groups
from korean_cbow.text.ngrams import code_points
from korean_cbow.text.normalize import mask_long_numbers


def test_copies_differ_in_spacing_case_and_form_alone():
    same = ["OST 최고", "ost최고", " ＯＳＴ  최 고", unicodedata.normalize("NFD", "Ost 최고")]
    assert len(set(copy_keys(same))) == 1
    assert len(set(copy_keys(["최고", "최고!", "최고ㅋㅋ"]))) == 3


def test_near_copies_also_ignore_signs_and_laughter():
    texts = ["최고 10점", "별로", "최고!! 10점ㅋㅋ", "최고♥ 10점 👍🏻ㅠㅠ", "최고 1점", "별_로..."]
    assert near_copy_groups(texts).tolist() == [0, 1, 0, 0, 4, 1]


def test_a_text_of_signs_matches_only_its_copies_and_a_blank_one_nothing():
    texts = ["", "ㅋㅋ", "!!", "👍", " ", "ㅎㅎ", "ㅋ ㅋ"]
    assert near_copy_groups(texts).tolist() == [0, 1, 2, 3, 4, 5, 1]
    assert near_copy_groups([]).tolist() == []


@given(st.lists(st.text("가나aA1 .ㅋㅠ😀\uffff", max_size=3), max_size=30))
def test_groups_equal_a_plain_reference(texts):
    copies = copy_keys(texts)
    keys = [re.sub(r"[\Wㅋㅠ]", "", key) or key or row for row, key in enumerate(copies)]
    assert near_copy_groups(texts).tolist() == [keys.index(key) for key in keys]
    firsts = [copies.index(key) if key else row for row, key in enumerate(copies)]
    assert copy_groups(texts).tolist() == firsts


def test_groups_reach_across_batches_and_scripts(monkeypatch):
    monkeypatch.setattr("korean_cbow.text.copies._TEXTS_AT_ONCE", 2)
    assert near_copy_groups(["", "Éa", "", "ΟΔΟΣ", "éA😀", "οδος"]).tolist() == [0, 1, 2, 3, 1, 3]


def test_only_long_numbers_are_masked():
    text = "10점 만점, 2024년, 15,000원, 010-9876-1234, 9410 2873 6652 0917, (02) 345-6789"
    masked = "10점 만점, 2024년, 15,000원, 000-0000-0000, 0000 0000 0000 0000, (00) 000-0000"
    assert mask_long_numbers(text) == masked


@given(st.text("123456 -가", max_size=60))
def test_code_points_are_masked_as_their_text_is(text):
    assert masked_codes(code_points(text)).tolist() == list(map(ord, mask_long_numbers(text)))
