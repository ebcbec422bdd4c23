"""Finding the training texts' n-grams, and counting them by label."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from korean_cbow.kernels import kernel
from korean_cbow.parallel import Result, slices, thread_map
from korean_cbow.progress import progress
from korean_cbow.sentences.intrinsics import prefetch
from korean_cbow.sentences.ngram_index import Bags, NgramIndex
from korean_cbow.sentences.parts.ngram_sum import NgramSum, hashes_of
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import NgramSizes
from korean_cbow.training.targets import Targets

_CHUNKS_A_ROUND = 32  # Enough to keep the cores busy, and a few tens of MB of hashes.
_SHORT = NgramSizes(syllables=2, affixes=3, jamo=3, tokens=1, pairs=0, scopes=1)
FEW_LABELS = 8  # Up to here, a dense row takes about the memory of a sparse one.


class Collected(NamedTuple):
    keys: np.ndarray  # Commonest first, then by hash: the order they came in would spell the texts.
    counts: np.ndarray  # How many different texts hold each.
    least_counts: np.ndarray  # How many must, for it to be used.
    bags: Bags


def collect_ngrams(
    texts: Tokenized,
    groups: np.ndarray,
    sizes: NgramSizes,
    min_count: int,
    known: NgramIndex | None = None,
) -> Collected:
    """The n-grams that are in `min_count` texts or more, or already `known`.

    A long n-gram must be in two: those of a single text overlap, and could be chained into it.
    For the same reason a group of near copies counts once, and long numbers add no n-gram.
    """
    chunks, short = texts.chunks(NgramSum.chunk_characters), NgramSizes(*map(min, sizes, _SHORT))
    index, exempt = NgramIndex(np.zeros(0, np.uint64)), NgramIndex(np.zeros(0, np.uint64))
    # Most n-grams occur once. A bit marks the first sighting, so that those never take a slot.
    room = len(chunks) * NgramSum.chunk_characters * sum(sizes) // 6
    sighted = np.zeros(1 << room.bit_length(), np.uint8)

    def hashed(chunk: slice, masked: bool = False) -> tuple[np.ndarray, np.ndarray]:
        advance(1)
        return hashes_of(texts[chunk], sizes, masked=masked)[:2]

    with progress("Counting n-grams", 2 * len(chunks)) as advance:
        hash_count = 0
        candidates = _in_rounds(lambda chunk: hashed(chunk, masked=True), chunks)
        for chunk, (hashes, _) in zip(chunks, candidates, strict=True):
            hash_count += len(hashes)
            if known:
                exempt.add(hashes[known.find(hashes) >= 0])
            if min_count == 1:
                exempt.add(hashes_of(texts[chunk], short, masked=True)[0])
            index.add(_sighted_before(hashes, sighted))
        index.add(exempt.keys)
        index = NgramIndex(index.keys)  # Without room to grow, more of it stays in the cache.
        bags = Bags.joined(_in_rounds(lambda chunk: index.bags(*hashed(chunk)), chunks), hash_count)

    counts = _count_groups(*bags, np.argsort(groups, kind="stable"), groups, len(index.keys))
    least_counts = np.where(exempt.find(index.keys) >= 0, 1, max(min_count, 2))
    order = np.flatnonzero(counts >= least_counts)
    order = order[np.argsort(index.keys[order])]
    rarity = -np.minimum(counts[order], np.iinfo(np.int16).max).astype(np.int16)  # Sorts by radix.
    order = order[np.argsort(rarity, kind="stable")]
    new_rows = np.full(len(counts), -1, np.int32)
    new_rows[order] = np.arange(len(order))
    bags = Bags(*_renumber(*bags, new_rows))
    return Collected(index.keys[order], counts[order].astype(np.float32), least_counts[order], bags)


def _in_rounds(work: Callable[[slice], Result], chunks: list[slice]) -> Iterator[Result]:
    """`thread_map`, holding only a few results at a time."""
    for some in slices(len(chunks), _CHUNKS_A_ROUND):
        yield from thread_map(work, chunks[some])


def count_by_label(
    bags: Bags, size: int, targets: Targets, texts: np.ndarray
) -> tuple[np.ndarray | sparse.csr_array, np.ndarray]:
    """Document frequencies among these texts: (size, labels) by label, and (size,) in all."""
    labels = targets.matrix
    if labels.shape[1] <= FEW_LABELS and not targets.multi_label:
        by_label = np.zeros((size, labels.shape[1]), np.float32)
        _count_labels(*bags, texts, labels.indices, by_label)
        return by_label, np.einsum("ij->i", by_label)
    chosen = np.zeros(len(targets), np.float32)
    chosen[texts] = 1
    holds = sparse.csr_array(
        (np.ones(len(bags.rows), np.float32), bags.rows.view(np.int32), bags.offsets),
        (len(targets), size),
    )
    return ((labels.T * chosen).tocsr() @ holds).T.tocsr(), holds.T @ chosen


@kernel
def _sighted_before(hashes: np.ndarray, sighted: np.ndarray) -> np.ndarray:
    """Keep, in place, the hashes whose bit is already set, and set the others'."""
    mask, kept = np.uint64(len(sighted) - 1), np.uint64(0)
    for done, key in enumerate(hashes):
        prefetch(sighted, (hashes[min(done + 32, len(hashes) - 1)] >> np.uint64(32)) & mask)
        byte, bit = (key >> np.uint64(32)) & mask, (key >> np.uint64(8)) & np.uint64(7)
        hashes[kept] = key
        kept += (sighted[byte] >> bit) & np.uint64(1)
        sighted[byte] |= np.uint64(1) << bit
    return hashes[:kept]


@kernel
def _count_groups(
    rows: np.ndarray, offsets: np.ndarray, order: np.ndarray, groups: np.ndarray, size: int
) -> np.ndarray:
    """How many groups hold each row; `order` brings the texts of each group together."""
    tallies = np.zeros((size, 2), np.int32)  # A count, beside the last group counted plus one.
    for text in order:
        stamp = groups[text] + 1
        for row in rows[offsets[text] : offsets[text + 1]]:
            tallies[row, 0] += tallies[row, 1] != stamp
            tallies[row, 1] = stamp
    return tallies[:, 0].copy()


@kernel
def _count_labels(
    rows: np.ndarray, offsets: np.ndarray, texts: np.ndarray, labels: np.ndarray, counts: np.ndarray
) -> None:
    for text in texts:
        for row in rows[offsets[text] : offsets[text + 1]]:
            counts[row, np.uint64(labels[text])] += 1


@kernel
def _renumber(
    rows: np.ndarray, offsets: np.ndarray, new_rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Renumber in place, dropping the rows whose new number is -1."""
    new_offsets, kept = np.zeros(len(offsets), np.int64), np.uint64(0)
    for text in range(len(offsets) - 1):
        for at in range(np.uint64(offsets[text]), np.uint64(offsets[text + 1])):
            row = new_rows[rows[at]]
            rows[kept] = np.uint32(row)
            kept += np.uint64(row >= 0)
        new_offsets[text + 1] = kept
    return rows[:kept], new_offsets
