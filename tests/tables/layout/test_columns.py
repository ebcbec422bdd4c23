import pickle

import pytest

from korean_cbow import read_examples
from korean_cbow.tables.table import ChoiceError


def refusal(path, **options):
    """The error, as another process receives it."""
    with pytest.raises(ChoiceError) as caught:
        read_examples(path, **options)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy)) == (ChoiceError, str(caught.value))
    return copy


@pytest.mark.parametrize(
    ("options", "role"),
    [
        ({}, "text"),
        ({"text_column": "없음"}, "text"),
        ({"text_column": "질문"}, "label"),
        ({"text_column": "질문", "label_column": 9}, "label"),
    ],
)
def test_an_error_carries_the_role_and_the_choices(samples, options, role):
    error = refusal(samples / "two_texts.csv", **options)
    assert error.option == f"{role}_column"
    assert error.choices == [(name, name) for name in ("질문", "답변", "유형", "등급")]


def test_a_blank_or_repeated_name_is_chosen_by_number(file):
    path = file(",text,text,label\n7,좋은 영화,또 볼 영화,1\n8,나쁜 영화,안 볼 영화,0\n")
    choices = refusal(path).choices
    assert choices == [("1", "7"), ("2", "text"), ("3", "text"), ("label", "label")]
    assert read_examples(path, text_column=choices[2][0]).text[0] == "또 볼 영화"
