"""The one normaliser that training and prediction share."""

import re
import unicodedata
from collections.abc import Sequence

from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_TEXT_CHARACTERS

_SPACES = [*range(0x20), *range(0x7F, 0xA1), 0x1680, *range(0x2000, 0x200B), 0x2028, 0x2029]
_SPACES += [0x202F, 0x205F, 0x3000, 0x3164, 0xFFA0]  # The last two are blank Hangul fillers.
_INVISIBLE = [0xAD, *range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x2070)]
_INVISIBLE += [0xFE0E, 0xFE0F, 0xFEFF, *range(0xD800, 0xE000)]

# NFKC would also do the full-width letters, but it turns ㅋㅋㅠㅠ into ᄏ큐ᅲ.
REPLACEMENTS = {
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys(_INVISIBLE, ""),
    **{code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},
}
_ODD = re.compile(f"[{re.escape(''.join(map(chr, REPLACEMENTS)))}]")
# A noncharacter, so that it can part the texts of a batch; within a text it is dropped.
TEXT_END = "\uffff"
# Seven digits or more, as in a phone, card or account number, however they are grouped.
LEAST_DIGITS, MOST_BETWEEN = 7, 3
_LONG_NUMBER = re.compile(
    rf"[0-9](?:[\s.,/_*()–-]{{0,{MOST_BETWEEN}}}[0-9]){{{LEAST_DIGITS - 1},}}"
)


def normalize(text: str) -> str:
    """Compose Hangul, narrow full-width letters, drop invisible characters and tidy spaces."""
    return " ".join(normalize_joined([text])[:-1].split())


def normalize_all(texts: Sequence[str]) -> list[str]:
    """`normalize` for many texts at once."""
    return [" ".join(text.split()) for text in normalize_joined(texts).split(TEXT_END)[:-1]]


def mask_long_numbers(text: str) -> str:
    """With zeros for the digits of long numbers, so that a model cannot learn them."""
    return _LONG_NUMBER.sub(lambda number: re.sub("[0-9]", "0", number[0]), text)


def normalize_joined(texts: Sequence[str]) -> str:
    """All the texts as one string, each closed by TEXT_END; runs of spaces are left as they are."""
    if (longest := max(map(len, texts), default=0)) > MAX_TEXT_CHARACTERS:
        raise InputError(
            "A text has {n:,} characters; the limit is {limit:,}. Split it into shorter texts.",
            n=longest,
            limit=MAX_TEXT_CHARACTERS,
        )
    joined = TEXT_END.join([*texts, ""])
    if joined.count(TEXT_END) > len(texts):
        joined = TEXT_END.join([*(text.replace(TEXT_END, "") for text in texts), ""])
    joined = _ODD.sub(lambda odd: REPLACEMENTS[ord(odd[0])], joined)
    return unicodedata.normalize("NFC", joined)
