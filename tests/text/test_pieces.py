from hypothesis import given
from hypothesis import strategies as st

from korean_cbow.text.taggers.guarded import pieces


@given(st.text("가a.  "), st.integers(1, 6), st.integers(0, 9))
def test_pieces_are_short_and_lose_nothing(text, longest_run, more):
    found = list(pieces(text, longest_run + more, longest_run))
    assert "".join(found).replace(" ", "") == text.replace(" ", "")
    for piece in found:
        assert piece == piece.strip() and 0 < len(piece) <= longest_run + more
        assert max(map(len, piece.split())) <= longest_run


def test_a_sentence_end_is_the_preferred_cut():
    assert list(pieces("좋다. 정말 좋은 영화", 9, 9)) == ["좋다.", "정말 좋은 영화"]
    assert list(pieces("좋다. 정말", 9, 9)) == ["좋다. 정말"]
