"""The two splitters that need no dictionary."""

from korean_cbow.text.taggers.base import Tagger


class Syllable(Tagger):
    """Every character but the space is a token."""

    keeps_characters = True

    def tabbed(self, text: str) -> str:
        return "\t".join(text.replace(" ", ""))


class Whitespace(Tagger):
    """Splits at spaces."""

    keeps_characters = True

    def tabbed(self, text: str) -> str:
        return text.replace(" ", "\t")
