"""Hashing the n-grams of texts. Saved models depend on these exact hashes."""

from typing import Any, NamedTuple

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.text.normalize import TEXT_END

# The low bits of a hash say what kind of n-gram it is, in the order of NgramSizes.
SYLLABLE, AFFIX, JAMO, TOKEN, PAIR, EDGE = range(6)
KIND_MASK = np.uint64(7)

_END, _SPACE = ord(TEXT_END), ord(" ")
FIRST_SYLLABLE, LAST_SYLLABLE = 0xAC00, 0xD7A3
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio: Fibonacci hashing.


class NgramSizes(NamedTuple):
    """The longest n-gram of each kind; 0 leaves the kind out."""

    syllables: int  # These run across spaces, since Korean spacing is erratic.
    affixes: int  # The first and the last syllables of each word.
    jamo: int  # From three letters up.
    tokens: int
    pairs: int  # Two tokens with up to this many between them.
    edges: int = 0  # Pairs of words' first and last syllables, up to this far apart among those.
    scopes: int = 0  # Not a kind: with 1, the syllables are first marked by `mark_scopes`.

    @property
    def need_tokens(self) -> bool:
        return bool(self.tokens or self.pairs)


def code_points(joined: str) -> np.ndarray:
    return np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)


@kernel
def extend_hash(state: np.uint64, unit: np.uint64) -> np.uint64:
    state = (state ^ unit) * _MULTIPLIER
    return state ^ (state >> np.uint64(29))


@kernel
def _read_units(
    codes: np.ndarray, at: int, kind: int, units: np.ndarray, positions: np.ndarray
) -> tuple[int, int]:
    """One text's units between two edge marks, and where each starts; their count, and its end."""
    units[0], count, in_token = _END, 1, False
    while codes[at] != _END:
        code: Any = np.int64(codes[at])
        code += 0x20 * ((code >= 0x41) & (code <= 0x5A))  # Latin letters lose their case.
        units[count], positions[count] = code, at
        if kind == TOKEN and in_token and code > _SPACE:
            units[count - 1] = extend_hash(units[count - 1] * _MULTIPLIER, np.uint64(code))
        elif kind == JAMO and FIRST_SYLLABLE <= code <= LAST_SYLLABLE:
            code -= FIRST_SYLLABLE  # Unicode orders syllables by initial, 21 vowels, 28 finals.
            units[count], units[count + 1] = 0x1100 + code // 588, 0x1161 + code % 588 // 28
            units[count + 2] = 0x11A7 + code % 28
            positions[count + 1] = positions[count + 2] = at
            count += 2 + (code % 28 > 0)
        else:
            count += code > _SPACE
        in_token = code > _SPACE
        at += 1
    units[count], positions[count], positions[0] = _END, positions[count - 1], positions[1]
    return count + 1, at


@kernel
def hash_ngrams(
    characters: np.ndarray, tokens: np.ndarray, sizes: np.ndarray, with_spans: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Hashes of every n-gram, where each text's hashes start, and on request their spans.

    Both arrays of code points hold the same texts, each closed by TEXT_END: as written, and as
    tokens parted by tabs. A span is where the first and the last unit start, in its own array.
    The shapes are (ngrams,), (texts + 1,) and (ngrams, 2).
    """
    text_count = 0
    for code in characters:
        text_count += code == _END
    room = (len(characters) + text_count) * (sizes[SYLLABLE] + 2 + 3 * sizes[JAMO] + sizes[EDGE])
    room += (len(tokens) // 2 + 2 * text_count) * (sizes[TOKEN] + sizes[PAIR])
    hashes, offsets = np.empty(room, np.uint64), np.empty(text_count + 1, np.int64)
    spans = np.empty((room if with_spans else 0, 2), np.int64)
    most_units = max(3 * len(characters), len(tokens)) + 2
    units, states = np.empty(most_units, np.uint64), np.empty(most_units, np.uint64)
    positions, edges = np.empty(most_units, np.int64), np.empty(len(characters), np.int64)

    def emit(slot, state, kind, first, last):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        hashes[np.uint64(slot)] = (state & ~KIND_MASK) | np.uint64(kind)
        if with_spans:
            spans[slot, 0], spans[slot, 1] = positions[first], positions[last]

    text_start = text_end = token_start = filled = offsets[0] = 0
    for text in range(text_count):
        for kind in (SYLLABLE, JAMO, TOKEN):
            if kind == TOKEN and len(tokens):
                count, token_end = _read_units(tokens, token_start, kind, units, positions)
                token_start = token_end + 1
            elif kind == SYLLABLE or (kind == JAMO and sizes[JAMO]):
                count, text_end = _read_units(characters, text_start, kind, units, positions)
            else:
                continue
            for first in range(count):
                states[first] = kind
            for size in range(1, sizes[kind] + 1 if count > 2 else 0):
                for first in range(count - size + 1):
                    states[first] = extend_hash(states[first], units[np.uint64(first + size - 1)])
                if kind == JAMO and size < 3:
                    continue
                edge = 1 if size == 1 else 0  # An edge mark alone is in every text.
                for first in range(edge, count - size + 1 - edge):
                    emit(filled, states[np.uint64(first)], kind, first, first + size - 1)
                    filled += 1
            for gap in range(1, sizes[PAIR] + 1 if kind == TOKEN else 0):
                for first in range(1, count - gap - 2):
                    state, last = extend_hash(np.uint64(PAIR), units[first]), first + gap + 1
                    emit(filled, extend_hash(state, units[last]), PAIR, first, last)
                    filled += 1
            first, edge_count = 1, 0
            for last in range(1, count - 1 if kind == SYLLABLE else 0):
                if positions[last + 1] == positions[last] + 1:
                    continue
                prefix, suffix = np.uint64(AFFIX), ~np.uint64(AFFIX)
                for step in range(min(sizes[AFFIX], last - first + 1)):
                    prefix = extend_hash(prefix, units[first + step])
                    suffix = extend_hash(suffix, units[last - step])
                    emit(filled, prefix, AFFIX, first, first + step)
                    emit(filled + 1, suffix, AFFIX, last - step, last)
                    filled += 2
                edges[edge_count] = first
                edge_count += last > first
                edges[edge_count], first = last, last + 1
                edge_count += 1
            for gap in range(1, sizes[EDGE] + 1):
                for at in range(edge_count - gap):
                    first, last = edges[at], edges[at + gap]
                    state = extend_hash(np.uint64(EDGE + (gap > 1)) << np.uint64(32), units[first])
                    emit(filled, extend_hash(state, units[last]), EDGE, first, last)
                    filled += 1
        offsets[text + 1], text_start = filled, text_end + 1
    return hashes[:filled], offsets, spans[:filled]
