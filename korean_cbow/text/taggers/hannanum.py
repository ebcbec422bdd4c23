"""Hannanum, through konlpy."""

import re

from korean_cbow.text.taggers.guarded import LETTERS_AND_EMOJI
from korean_cbow.text.taggers.java import JavaTagger


class Hannanum(JavaTagger):
    konlpy_class = "Hannanum"
    tags = "N P M I J E X S F"
    noun_tags = ("N",)
    unknown_tag = "S"
    survives_failure = False  # It goes on to answer each call with the previous call's tokens.
    longest_run = 30  # Longer runs overflow its tables.
    # It turns 좋다ㅋㅋ into 좋닼ㅋ and repeats Hanja; konlpy drops the text after a slash.
    withheld = re.compile(rf"{LETTERS_AND_EMOJI}|[\u3400-\u9fff]+|/")
