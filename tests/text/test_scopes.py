import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow.text.ngrams import code_points
from korean_cbow.text.normalize import TEXT_END, normalize, normalize_joined
from korean_cbow.text.scopes import CONCEDED, LESSENED, NEGATED, mark_scopes


def marked(*texts):
    return mark_scopes(code_points(normalize_joined(texts))).tolist()


@pytest.mark.parametrize(
    ("text", "mark", "expected"),
    [
        ("마감이 깔끔하지 않아요", NEGATED, "깔끔하지"),
        ("맛있고 냄새 없어요", NEGATED, "냄새"),
        ("맛있고 안 짜요 굿", NEGATED, "짜요"),
        ("악취가 안나요", NEGATED, "악취가나요"),
        ("재미가 하나도 없다", NEGATED, "재미가하나도"),
        ("권하고 싶지는 않다", NEGATED, "권하고싶지는"),
        ("좋아요. 흠 없음", NEGATED, "흠"),
        ("안 좋지 않다", NEGATED, "안"),
        ("안내가 안전하다", NEGATED, ""),
        ("이익은 1,130억 원으로 감소했다", LESSENED, "이익은억원으로"),
        ("싸다. 색은 곱지만 금방 끊어졌다", CONCEDED, "색은곱"),
        ("향은 좋다. 근데 양이 적어요", CONCEDED, "향은좋다"),
        ("색이 좋은데요", CONCEDED, ""),
    ],
)
def test_scopes(text, mark, expected):
    pairs = zip(text + TEXT_END, marked(text), strict=True)
    assert "".join(character for character, code in pairs if code & mark) == expected


@given(
    st.lists(st.lists(st.sampled_from([*"안못않없좋고싶 .,1", "  ", "는데", "감소"])).map("".join))
)
def test_marks_depend_on_neither_the_batch_nor_spare_spaces(texts):
    together = marked(*texts)
    assert together == [code for text in texts for code in marked(normalize(text))]
    plain = "".join(chr(code % NEGATED) for code in together)
    assert plain == "".join(normalize(text) + TEXT_END for text in texts)
