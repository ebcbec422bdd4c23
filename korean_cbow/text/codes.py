"""Texts as normalised code points, without holding the GIL for each character."""

import unicodedata
from collections.abc import Sequence
from itertools import chain

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.limits import MAX_TEXT_CHARACTERS
from korean_cbow.text.ngrams import code_points
from korean_cbow.text.normalize import (
    LEAST_DIGITS,
    MOST_BETWEEN,
    REPLACEMENTS,
    TEXT_END,
    mask_long_numbers,
    normalize_joined,
)

_END = ord(TEXT_END)
_DROPPED, _MAY_COMPOSE = 0, 1  # No code point is left as one of these: both become spaces.
_EMOJI = (0x1F000, 0x1FFFF)
_JAMO = slice(0x1100, 0x1200)


def _outcomes() -> np.ndarray:
    """What the normaliser makes of each code point up to U+FFFF, if that needs no neighbour."""
    outcomes = np.arange(0x10000, dtype=np.uint16)
    # NFC leaves Latin letters, ideographs and whole syllables alone, unless a mark follows.
    for code in chain(range(0x300, 0x3100), range(0xA600, 0xAC00), range(0xF900, 0xFF00)):
        is_mark = unicodedata.category(chr(code)).startswith("M")
        if is_mark or not unicodedata.is_normalized("NFC", chr(code)):
            outcomes[code] = _MAY_COMPOSE
    outcomes[_JAMO] = _MAY_COMPOSE
    outcomes[list(REPLACEMENTS)] = [ord(new) if new else _DROPPED for new in REPLACEMENTS.values()]
    return outcomes


_OUTCOMES = _outcomes()


@kernel
def replace_each(codes: np.ndarray, texts: int) -> np.ndarray:
    """Normalise, in place, the code points of so many texts, each closed by TEXT_END.

    It gives none if that takes more than replacing each, or if a text is too long.
    """
    size = start = 0
    for at in range(len(codes)):
        code = np.int64(codes[at])
        if code < _END:
            code = np.int64(_OUTCOMES[np.uint64(code)])
        elif code == _END and at - start <= MAX_TEXT_CHARACTERS:
            texts, start = texts - 1, at + 1
        elif not _EMOJI[0] <= code <= _EMOJI[1]:
            code = np.int64(_MAY_COMPOSE)
        if code == _MAY_COMPOSE:
            return codes[:0]
        codes[np.uint64(size)], size = code, size + (code != _DROPPED)
    return codes[: 0 if texts else size]


def normalized_codes(texts: Sequence[str]) -> np.ndarray:
    """`code_points(normalize_joined(texts))`. Most batches need only a look-up in a table."""
    codes = replace_each(code_points(TEXT_END.join([*texts, ""])), len(texts))
    return codes if len(codes) else code_points(normalize_joined(texts))


def masked_codes(codes: np.ndarray) -> np.ndarray:
    """`mask_long_numbers` for code points. It reads only where enough digits stand close."""
    masked, digits = codes.copy(), np.flatnonzero(codes - np.uint32(ord("0")) < 10)
    edges = np.flatnonzero(np.diff(digits, prepend=-np.inf, append=np.inf) > MOST_BETWEEN + 1)
    for run in np.flatnonzero(np.diff(edges) >= LEAST_DIGITS):
        span = slice(digits[edges[run]], digits[edges[run + 1] - 1] + 1)
        masked[span] = code_points(mask_long_numbers("".join(map(chr, codes[span].tolist()))))
    return masked
