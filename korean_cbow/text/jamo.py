"""Spelling Hangul syllables out as letters, so that typos and endings share n-grams."""

from functools import cache
from itertools import product

NO_FINAL = "\u11ff"  # An archaic letter: not a space, and absent from modern text.

_INITIALS = "ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ"
_VOWELS = "ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ"
_FINALS = NO_FINAL + "ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ"


def to_jamo(text: str) -> str:
    """Three compatibility jamo for each syllable; other characters stay as they are."""
    return text.translate(_spellings())


@cache
def _spellings() -> dict[int, str]:
    return dict(enumerate(map("".join, product(_INITIALS, _VOWELS, _FINALS)), start=ord("가")))
