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
LONGEST = 8  # Of an n-gram, in its units.
_unsigned = np.uint64  # As an index, it spares the check for a negative one.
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


def utf_32(joined: str) -> bytes:
    """It starts with a byte order mark. Python has a shortcut for this codec."""
    return joined.encode("utf-32", "surrogatepass")


def code_points(joined: str) -> np.ndarray:
    """Writable, as the kernels' own arrays are, since each kind would be compiled for apart."""
    return np.frombuffer(bytearray(utf_32(joined)), np.uint32)[1:]


@kernel
def extend_hash(state: np.uint64, unit: np.uint64) -> np.uint64:
    state = (state ^ unit) * _MULTIPLIER
    return state ^ (state >> np.uint64(29))


@kernel
def _lowered(code: int) -> int:
    return code + 0x20 * ((code >= 0x41) & (code <= 0x5A))


@kernel
def _read_syllables(codes: np.ndarray, at: int, units: np.ndarray, positions: np.ndarray) -> tuple:
    """Put one text's units, and where each starts, from place 1 on; the next place, and its end.

    Here and below, a value is always written and then kept by moving on. A branch on the text
    would often be mispredicted.
    """
    count = 1
    while codes[_unsigned(at)] != _END:
        code: Any = np.int64(codes[_unsigned(at)])
        units[_unsigned(count)], positions[_unsigned(count)] = _lowered(code), at
        count, at = count + (code > _SPACE), at + 1
    return count, at


@kernel
def _read_letters(codes: np.ndarray, at: int, units: np.ndarray, positions: np.ndarray) -> tuple:
    count = 1
    while codes[_unsigned(at)] != _END:
        code: Any = np.int64(codes[_unsigned(at)])
        # Unicode orders syllables by initial, then 21 vowels, then 28 finals.
        number = (code - FIRST_SYLLABLE) & 0xFFFFFF
        pair, initial = number // 28, number // 588
        splits, final = number <= LAST_SYLLABLE - FIRST_SYLLABLE, number - 28 * pair
        first = _lowered(code) + splits * (0x1100 + initial - code)
        for step, letter in enumerate((first, 0x1161 + pair - 21 * initial, 0x11A7 + final)):
            units[_unsigned(count + step)], positions[_unsigned(count + step)] = letter, at
        count, at = count + (code > _SPACE) + splits + (splits & (final > 0)), at + 1
    return count, at


@kernel
def _read_tokens(codes: np.ndarray, at: int, units: np.ndarray, positions: np.ndarray) -> tuple:
    count, in_token = 1, False
    while codes[at] != _END:
        code = _lowered(np.int64(codes[at]))
        if in_token and code > _SPACE:
            units[count - 1] = extend_hash(units[count - 1] * _MULTIPLIER, np.uint64(code))
        else:
            units[count], positions[count] = code, at
            count += code > _SPACE
        in_token, at = code > _SPACE, at + 1
    return count, at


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
    room += (len(tokens) // 2 + 2 * text_count) * (sizes[TOKEN] + sizes[PAIR]) + 2
    hashes, offsets = np.empty(room, np.uint64), np.empty(text_count + 1, np.int64)
    spans = np.empty((room if with_spans else 0, 2), np.int64)
    most_units = max(3 * len(characters), len(tokens)) + 2 + LONGEST
    units, positions = np.empty(most_units, np.uint64), np.empty(most_units, np.int64)
    word_ends, edges = np.empty(most_units, np.int64), np.empty(most_units, np.int64)

    def emit(slot, state, kind, first, last):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        hashes[_unsigned(slot)] = (state & ~KIND_MASK) | np.uint64(kind)
        if with_spans:
            spans[slot, 0], spans[slot, 1] = positions[first], positions[last]

    def emit_runs(filled, count, kind, shortest):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        """Runs of the units, with an edge mark at each end. One alone is in every text."""
        units[0] = units[count] = _END
        positions[count], positions[0] = positions[count - 1], positions[1]
        longest = sizes[kind]
        for first in range(count if count > 1 else 0):
            state = np.uint64(kind)
            for step in range(LONGEST):  # A constant, so that the loop is unrolled.
                if step == longest:
                    break
                state = extend_hash(state, units[_unsigned(first + step)])
                if step + 1 >= shortest:
                    emit(filled, state, kind, first, first + step)
                    filled += first + step <= count if step else first > 0
        return filled

    def emit_pairs(filled, kind, seed, count, gap):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        for at in range(count - gap):
            first, last = _unsigned(edges[_unsigned(at)]), _unsigned(edges[_unsigned(at + gap)])
            state = extend_hash(extend_hash(np.uint64(seed), units[first]), units[last])
            emit(filled + at, state, kind, first, last)
        return filled + max(count - gap, 0)

    start = token_start = filled = offsets[0] = 0
    for text in range(text_count):
        count, end = _read_syllables(characters, start, units, positions)
        filled, words = emit_runs(filled, count, SYLLABLE, 1), 0
        for last in range(1, count):
            word_ends[_unsigned(words)] = last
            words += positions[_unsigned(last + 1)] != positions[_unsigned(last)] + 1
        first, edge_count, longest = 1, 0, sizes[AFFIX]
        for word in range(words):
            prefix, suffix, last = np.uint64(AFFIX), ~np.uint64(AFFIX), word_ends[word]
            for step in range(LONGEST):
                if step == longest:
                    break
                prefix = extend_hash(prefix, units[_unsigned(first + step)])
                suffix = extend_hash(suffix, units[_unsigned(max(last - step, 0))])
                emit(filled, prefix, AFFIX, first, first + step)
                emit(filled + 1, suffix, AFFIX, max(last - step, 0), last)
                filled += 2 * (first + step <= last)
            edges[_unsigned(edge_count)], edge_count = first, edge_count + (last > first)
            edges[_unsigned(edge_count)], edge_count, first = last, edge_count + 1, last + 1
        for gap in range(1, sizes[EDGE] + 1):
            filled = emit_pairs(filled, EDGE, (EDGE + (gap > 1)) << 32, edge_count, gap)
        if sizes[JAMO]:
            count, _ = _read_letters(characters, start, units, positions)
            filled = emit_runs(filled, count, JAMO, 3)
        if len(tokens):
            count, token_end = _read_tokens(tokens, token_start, units, positions)
            filled, token_start = emit_runs(filled, count, TOKEN, 1), token_end + 1
            for at in range(1, count):
                edges[at - 1] = at
            for gap in range(1, sizes[PAIR] + 1):
                filled = emit_pairs(filled, PAIR, PAIR, count - 1, gap + 1)
        offsets[text + 1], start = filled, end + 1
    return hashes[:filled], offsets, spans[:filled]
