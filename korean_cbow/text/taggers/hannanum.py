"""Hannanum, through konlpy."""

from korean_cbow.text.taggers.guarded import LETTERS_AND_EMOJI
from korean_cbow.text.taggers.java import JavaTagger


class Hannanum(JavaTagger):
    konlpy_class = "Hannanum"
    tags = "N P M I J E X S F"
    noun_tags = ("N",)
    unknown_tag = "S"
    longest_run = 30  # Longer runs overflow its tables.
    withheld = LETTERS_AND_EMOJI  # It turns 좋다ㅋㅋ into 좋닼ㅋ.
