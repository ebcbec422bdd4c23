"""The two meanings of "the same text".

Copies differ only in spacing, case or Unicode form. They should have the same label.
Near copies also differ in punctuation, emoji and laughter. They are not separate evidence.
"""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.text.ngrams import code_points, extend_hash
from korean_cbow.text.normalize import TEXT_END, normalize_joined

_LAUGHTER_AND_TEARS = code_points("ㅋㅎㅠㅜㅡ")
_END, _SPACE = ord(TEXT_END), ord(" ")


def copy_keys(texts: Sequence[str], keep_case: bool = False) -> list[str]:
    """Strings that are equal for copies."""
    joined = normalize_joined(texts).replace(" ", "")
    return (joined if keep_case else joined.lower()).split(TEXT_END)[:-1]


def fingerprints(texts: Sequence[str], keep_case: bool = False) -> list[str]:
    """Hashes that are equal for copies, for a model to recognise a text without holding it."""
    return [blake2b(key.encode(), digest_size=8).hexdigest() for key in copy_keys(texts, keep_case)]


def near_copy_groups(texts: Sequence[str]) -> np.ndarray:
    """For each text, the position of the first text that it is a near copy of, or its own.

    A text with no letter or digit, such as "ㅋㅋ" or "!!", matches only its copies.
    """
    codes = code_points(normalize_joined(texts).lower())
    characters = np.arange(codes.max(initial=_END) + 1, dtype=np.uint32).view("U1")
    is_letter = np.strings.isalnum(characters)
    is_letter[_LAUGHTER_AND_TEARS] = False
    keys = _near_copy_keys(codes, is_letter, len(texts))
    _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
    return firsts[groups]


@kernel
def _near_copy_keys(codes: np.ndarray, is_letter: np.ndarray, count: int) -> np.ndarray:
    """A hash of each text's letters; failing those, of its signs; failing those, its position."""
    keys, text = np.empty(count, np.uint64), 0
    letters = signs = np.uint64(0)
    for code in codes:
        if code == _END:
            keys[text] = letters or signs or np.uint64(text)
            letters = signs = np.uint64(0)
            text += 1
        elif is_letter[code]:
            letters = extend_hash(letters, np.uint64(code))
        elif code != _SPACE:
            signs = extend_hash(signs, np.uint64(code))
    return keys
