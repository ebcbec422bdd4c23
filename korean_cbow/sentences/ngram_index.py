"""A hash table from n-gram hashes to the rows of their vectors."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.sentences.intrinsics import prefetch

# A slot holds the low half of a hash above its row plus one; the high bits choose the slot.
_HALF = np.uint64(32)
_LOW_HALF = np.uint64(0xFFFFFFFF)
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
        self._keys = np.empty(len(keys) + room, np.uint64)
        self._slots = np.zeros(2 << len(self._keys).bit_length(), np.uint64)
        self._count = _add(self._slots, self._keys, 0, np.ascontiguousarray(keys), True)

    @property
    def keys(self) -> np.ndarray:
        return self._keys[: self._count]

    def add(self, hashes: np.ndarray) -> None:
        """Give the next rows to the hashes that have none."""
        if self._count + len(hashes) > len(self._keys):
            grown = NgramIndex(self.keys, max(self._count, len(hashes)))
            self._keys, self._slots = grown._keys, grown._slots
        self._count = _add(self._slots, self._keys, self._count, hashes, False)

    def find(self, hashes: np.ndarray) -> np.ndarray:
        """Each hash's row, or -1."""
        return _find(self._slots, hashes)

    def bags(self, hashes: np.ndarray, offsets: np.ndarray) -> Bags:
        """Each text's known n-grams, once each."""
        return Bags(*_distinct(_find(self._slots, hashes), offsets))


@kernel(inline="always")
def _probe(slots: np.ndarray, key: np.uint64) -> np.uint64:
    """The slot that holds the key, or the empty one where it belongs."""
    mask = np.uint64(len(slots) - 1)
    at = (key >> _HALF) & mask
    while slots[at] and slots[at] >> _HALF != key & _LOW_HALF:
        at = (at + np.uint64(1)) & mask
    return at


@kernel
def _add(slots: np.ndarray, keys: np.ndarray, count: int, hashes: np.ndarray, all_new: bool) -> int:
    mask = np.uint64(len(slots) - 1)
    for done, key in enumerate(hashes):
        prefetch(slots, (hashes[min(done + _AHEAD, len(hashes) - 1)] >> _HALF) & mask)
        at = _probe(slots, key)
        # Two keys may look alike in a slot. Each still takes its row, or later rows would shift.
        if all_new or not slots[at]:
            keys[count] = key
            count += 1
            slots[at] = (key << _HALF) | np.uint64(count)
    return count


@kernel
def _find(slots: np.ndarray, hashes: np.ndarray) -> np.ndarray:
    rows, mask = np.empty(len(hashes), np.int32), np.uint64(len(slots) - 1)
    for at in range(len(hashes)):
        prefetch(slots, (hashes[min(at + _AHEAD, len(hashes) - 1)] >> _HALF) & mask)
        slot = slots[(hashes[at] >> _HALF) & mask]
        if min(slot, (slot >> _HALF) ^ (hashes[at] & _LOW_HALF)):  # Taken, and by another key.
            slot = slots[_probe(slots, hashes[at])]
        rows[at] = np.int64(slot & _LOW_HALF) - 1
    return rows


@kernel
def _distinct(rows: np.ndarray, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Drop each text's unknown and repeated rows, in place."""
    size = 256
    for text in range(len(offsets) - 1):
        while size < 4 * (offsets[text + 1] - offsets[text]):
            size *= 2
    # A small set whose entries carry their text's number, so that it never needs clearing.
    seen, mask = np.zeros(size, np.int64), np.uint64(size - 1)
    kept_offsets, kept = np.zeros(len(offsets), np.int64), np.uint64(0)
    for text in range(len(offsets) - 1):
        start, stamp = kept, (text + 1) << 32
        for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            rows[kept] = rows[at]
            kept += np.uint64(rows[at] >= 0)
        stop, kept = kept, start
        for at in range(start, stop):
            entry = stamp + np.int64(rows[at])
            slot = (np.uint64(rows[at]) * np.uint64(0x9E3779B1) >> np.uint64(8)) & mask
            while seen[slot] >= stamp and seen[slot] != entry:
                slot = (slot + np.uint64(1)) & mask
            rows[kept] = rows[at]
            kept += np.uint64(seen[slot] != entry)
            seen[slot] = entry
        kept_offsets[text + 1] = kept
    return rows[:kept].view(np.uint32), kept_offsets
