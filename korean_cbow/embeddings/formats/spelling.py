"""Words in formats that end a word at a space."""

from korean_cbow.errors import InputError

# The normaliser turns this into a space, so no token holds one; other tools keep it in the word.
_NO_BREAK_SPACE = "\u00a0"


def escape_word(word: str, separator: str) -> str:
    if not word or any(character in word for character in "\t\n\r\0"):
        raise InputError(f"The word {word!r} cannot be written in this format. Use a .kvec file.")
    return word.replace(" ", _NO_BREAK_SPACE) if separator == " " else word


def unescape_word(word: str) -> str:
    return word.replace(_NO_BREAK_SPACE, " ")
