"""A hash table from n-gram hashes to the rows of their vectors."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from korean_cbow.kernels import is_loaded, kernel
from korean_cbow.sentences.intrinsics import prefetch

# A slot holds a bit that says whether a key went past it, the low half of a hash, and its row
# plus one. The high half of the hash chooses the slot. The bit ends most misses at the first slot.
_HALF, _ROW_BITS = np.uint64(32), np.uint64(31)
_LOW_HALF, _ONE = np.uint64(0xFFFFFFFF), np.uint64(1)
_PASSED, _ROWS = np.uint64(1 << 63), np.uint64(1 << 31)
_STRIDE = np.uint64(0x9E3779B1)  # Odd and far, since common rows crowd the first places of a set.
_SET_IN_CACHE = 4096  # Entries that fill half of an L1 cache.
_AHEAD = 24  # Hashes to prefetch ahead: about one wait for memory.


class Bags(NamedTuple):
    """The rows that each text holds: text i has `rows[offsets[i]:offsets[i + 1]]`."""

    rows: np.ndarray
    offsets: np.ndarray

    def take(self, texts: np.ndarray) -> "Bags":
        sizes = np.diff(self.offsets)[texts]
        offsets = np.append(0, np.cumsum(sizes))
        shifts = np.repeat(self.offsets[texts] - offsets[:-1], sizes)
        return Bags(self.rows[np.arange(offsets[-1]) + shifts], offsets)

    @staticmethod
    def joined(parts: Iterable["Bags"], room: int | None = None) -> "Bags":
        """Given `room` for all their rows, the parts need not be held at once."""
        if room is None:
            parts = list(parts)
            room = sum(len(part.rows) for part in parts)
        rows, offsets = np.empty(room, np.uint32), [np.zeros(1, np.int64)]
        for part in parts:
            filled = offsets[-1][-1]
            rows[filled : filled + len(part.rows)] = part.rows
            offsets.append(filled + part.offsets[1:])
        return Bags(rows[: offsets[-1][-1]], np.concatenate(offsets))


class NgramIndex:
    def __init__(self, keys: np.ndarray, room: int = 0) -> None:
        """Index distinct hashes, in row order, leaving room for more."""
        self._keys, self._count = np.empty(len(keys) + room, np.uint64), len(keys)
        self.slots = np.zeros(2 << len(self._keys).bit_length(), np.uint64)
        if is_loaded(_add):  # Twice as fast, but not worth compiling for.
            _add(self.slots, self._keys, 0, np.ascontiguousarray(keys), True)
        else:
            self._keys[: len(keys)] = keys
            _place(self.slots, keys)

    @property
    def keys(self) -> np.ndarray:
        return self._keys[: self._count]

    def add(self, hashes: np.ndarray) -> None:
        """Give the next rows to the hashes that have none."""
        if self._count + len(hashes) > len(self._keys):
            grown = NgramIndex(self.keys, max(self._count, len(hashes)))
            self._keys, self.slots = grown._keys, grown.slots
        self._count = _add(self.slots, self._keys, self._count, hashes, False)

    def find(self, hashes: np.ndarray) -> np.ndarray:
        """Each hash's row, or -1."""
        return _find(self.slots, hashes)

    def bags(self, hashes: np.ndarray, offsets: np.ndarray) -> Bags:
        """Each text's known n-grams, once each."""
        return Bags(*find_bags(self.slots, hashes, offsets))


def _place(slots: np.ndarray, keys: np.ndarray) -> None:
    """Fill an empty table, a step of probing at a time, so that opening a model needs no kernel.

    Of keys that want one slot, the last written stays. That is the earliest, and the commonest.
    """
    backwards, mask = np.ascontiguousarray(keys[::-1]), len(slots) - 1
    at = (backwards >> _HALF).view(np.int64) & mask
    entries = (backwards & _LOW_HALF) << _ROW_BITS | np.arange(len(keys), 0, -1, dtype=np.uint64)
    slots[at] = entries
    while len(lost := np.flatnonzero(slots[at] != entries)):
        at, entries = at[lost], entries[lost]
        slots[at] |= _PASSED
        at = (at + 1) & mask
        free = np.flatnonzero(slots[at] == 0)
        slots[at[free]] = entries[free]


@kernel(inline="always")
def _home(slots: np.ndarray, key: np.uint64) -> np.uint64:
    return (key >> _HALF) & np.uint64(len(slots) - 1)


@kernel(inline="always")
def _look_up(slots: np.ndarray, hashes: np.ndarray, at: np.uint64) -> np.uint64:
    """The row of `hashes[at]`; if it has none, `_ROWS` or more."""
    prefetch(slots, _home(slots, hashes[min(at + np.uint64(_AHEAD), np.uint64(len(hashes) - 1))]))
    place, mark = _home(slots, hashes[at]), (hashes[at] & _LOW_HALF) << _ROW_BITS
    found = slots[place] ^ mark
    while found >= _PASSED + _ROWS:  # Another key's slot, and some key went further.
        place = (place + _ONE) & np.uint64(len(slots) - 1)
        found = slots[place] ^ mark
    return (found & ~_PASSED) - _ONE


@kernel
def _add(slots: np.ndarray, keys: np.ndarray, count: int, hashes: np.ndarray, all_new: bool) -> int:
    for at in range(len(hashes)):
        # Two keys may look alike in a slot. Each still takes its row, or later rows would shift.
        if _look_up(slots, hashes, np.uint64(at)) >= _ROWS or all_new:
            place = _home(slots, hashes[at])
            while slots[place]:
                slots[place] |= _PASSED
                place = (place + _ONE) & np.uint64(len(slots) - 1)
            keys[count] = hashes[at]
            count += 1
            slots[place] = (hashes[at] & _LOW_HALF) << _ROW_BITS | np.uint64(count)
    return count


@kernel
def _find(slots: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    rows = np.empty(len(hashes), np.int32)
    for at in range(len(hashes)):
        row = _look_up(slots, hashes, np.uint64(at))
        rows[at] = np.int64(row) if row < _ROWS else -1
    return rows


@kernel
def find_bags(slots: np.ndarray, hashes: np.ndarray, offsets: np.ndarray) -> tuple:
    """The arrays of `NgramIndex.bags`, for other kernels."""
    rows, ends = np.empty(len(hashes), np.uint32), np.zeros(len(offsets), np.int64)
    kept, most = np.uint64(0), 0
    for text in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            row = _look_up(slots, hashes, np.uint64(at))
            rows[kept] = row & _LOW_HALF
            kept += np.uint64(row < _ROWS)
        ends[text + 1] = kept
        most = max(most, ends[text + 1] - ends[text])

    # Repeats are dropped through a small set. Its entries are rows plus a stamp for their text, so
    # that it seldom needs clearing.
    size, step, stamp = 256, np.uint64(len(slots)), np.uint64(0)
    while size < max(4 * most, min(4 * int(ends[-1]), _SET_IN_CACHE)):
        size *= 2
    seen, mask, kept, start = np.zeros(size, np.uint32), np.uint64(size - 1), np.uint64(0), 0
    for text in range(1, len(ends)):
        stamp += step
        if stamp > _LOW_HALF:
            seen, stamp = np.zeros(size, np.uint32), step
        for at in range(np.uint64(start), np.uint64(ends[text])):
            row = np.uint64(rows[at])
            place = row & mask
            while (seen[place] ^ (stamp + row)) - _ONE < step - _ONE:  # Another row of this text.
                place = (place + _STRIDE) & mask
            rows[kept] = row
            kept += np.uint64(seen[place] != stamp + row)
            seen[place] = stamp + row
        start, ends[text] = ends[text], kept
    return rows[:kept], ends
