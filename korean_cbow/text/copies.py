"""The two meanings of "the same text".

Copies differ only in spacing, case or Unicode form. They should have the same label.
Near copies also differ in punctuation, emoji and laughter. They are not separate evidence.
"""

from collections.abc import Sequence
from functools import cache
from hashlib import blake2b

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.parallel import slices, thread_map
from korean_cbow.text.codes import normalized_codes
from korean_cbow.text.ngrams import code_points, extend_hash
from korean_cbow.text.normalize import TEXT_END, normalize_joined

_LAUGHTER_AND_TEARS = code_points("ㅋㅎㅠㅜㅡ")
_END, _SPACE = ord(TEXT_END), ord(" ")
_TEXTS_AT_ONCE = 5_000


def copy_keys(texts: Sequence[str], keep_case: bool = False) -> list[str]:
    """Strings that are equal for copies."""
    joined = normalize_joined(texts).replace(" ", "")
    return (joined if keep_case else joined.lower()).split(TEXT_END)[:-1]


def fingerprints(texts: Sequence[str], keep_case: bool = False) -> list[str]:
    """Hashes that are equal for copies, for a model to recognise a text without holding it."""
    return [blake2b(key.encode(), digest_size=8).hexdigest() for key in copy_keys(texts, keep_case)]


def copy_groups(texts: Sequence[str]) -> np.ndarray:
    """For each text, the position of the first text that it is a copy of, or its own."""
    return _groups(texts, near=False)


def near_copy_groups(texts: Sequence[str]) -> np.ndarray:
    """For each text, the position of the first text that it is a near copy of, or its own.

    A text with no letter or digit, such as "ㅋㅋ" or "!!", matches only its copies.
    """
    return _groups(texts, near=True)


def _groups(texts: Sequence[str], near: bool) -> np.ndarray:
    def keys_of(rows: slice) -> np.ndarray:
        codes = normalized_codes(texts[rows])
        lower, is_letter = _tables(0x10000 if codes.max() <= _END else 0x110000)
        return _keys(codes, lower, is_letter if near else is_letter[:0], rows.start, rows.stop)

    keys = thread_map(keys_of, slices(len(texts), _TEXTS_AT_ONCE))
    return first_places(np.concatenate([np.zeros(0, np.uint64), *keys]))


@cache
def _tables(size: int) -> tuple[np.ndarray, np.ndarray]:
    """For each code point, its lower case and whether it is a letter or a digit."""
    codes = np.arange(size, dtype=np.uint32)
    is_letter = np.strings.isalnum(codes.view("U1"))
    is_letter[_LAUGHTER_AND_TEARS] = False
    every = codes.tobytes().decode("utf-32-le", "surrogatepass")
    # Of all letters, only İ grows when it is lowered, and only Σ has two lower cases.
    return code_points(every.replace("İ", "i").lower().replace("ς", "σ")), is_letter


def first_places(keys: np.ndarray) -> np.ndarray:
    """Where each key first occurs. Unlike `np.unique`, it needs no stable sort, which is slow."""
    order = np.argsort(keys)
    starts = np.flatnonzero(np.diff(keys[order], prepend=~keys[order[:1]]))
    firsts = np.empty_like(order)
    firsts[order] = np.repeat(np.minimum.reduceat(order, starts), np.diff(starts, append=len(keys)))
    return firsts


@kernel
def _keys(
    codes: np.ndarray, lower: np.ndarray, is_letter: np.ndarray, start: int, stop: int
) -> np.ndarray:
    """A hash of each text's letters; failing those, of its signs; failing those, its position."""
    keys, text = np.empty(stop - start, np.uint64), 0
    letters = signs = np.uint64(0)
    for code in codes:
        if code == _END:
            keys[text] = letters or signs or np.uint64(start + text)
            letters = signs = np.uint64(0)
            text += 1
        elif code < len(is_letter) and is_letter[code]:
            letters = extend_hash(letters, np.uint64(lower[code]))
        elif code != _SPACE:
            signs = extend_hash(signs, np.uint64(lower[code]))
    return keys
