"""The final consonants of Hangul syllables."""

from korean_cbow.text.ngrams import FIRST_SYLLABLE, LAST_SYLLABLE

NIEUN, RIEUL = 4, 8  # The numbers of the finals ㄴ and ㄹ.
_FINALS = 28  # Unicode lists each syllable with no final, and then with each of 27.

ENDING_IN_NIEUN = "".join(map(chr, range(FIRST_SYLLABLE + NIEUN, LAST_SYLLABLE, _FINALS)))


def is_syllable(character: str) -> bool:
    return FIRST_SYLLABLE <= ord(character) <= LAST_SYLLABLE


def final_of(character: str) -> int:
    """The number of a syllable's final consonant, from 1; 0 if it has none."""
    return (ord(character) - FIRST_SYLLABLE) % _FINALS if is_syllable(character) else 0
