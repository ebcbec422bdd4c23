"""Finding the training texts' n-grams, and counting them by label."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from korean_cbow.kernels import kernel
from korean_cbow.parallel import Result, core_count, map_ahead, thread_map
from korean_cbow.progress import Advance, progress
from korean_cbow.sentences.intrinsics import prefetch
from korean_cbow.sentences.ngram_index import Bags, NgramIndex
from korean_cbow.sentences.parts.ngram_sum import NgramSum, hashes_of
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import NgramSizes
from korean_cbow.training.parts.fours import FOUR, four_at, fours_end
from korean_cbow.training.targets import Targets

_MOST_ROOM = 2_000_000  # N-grams that the index starts with room for; past that, it grows.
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
    keys, by_key, exempt, bags = _candidate_bags(texts, sizes, min_count, known)
    counts = _group_counts(bags, groups, len(keys))
    least_counts = np.full(len(counts), max(min_count, 2), np.int16)
    least_counts[exempt] = 1
    order = by_key[(counts >= least_counts)[by_key]]
    rarity = -np.minimum(counts[order], np.iinfo(np.int16).max).astype(np.int16)  # Sorts by radix.
    order = order[np.argsort(rarity, kind="stable")]
    new_rows = np.full(len(counts), -1, np.int32)
    new_rows[order] = np.arange(len(order))
    bags = Bags(*_renumber(*bags, new_rows))
    return Collected(keys[order], counts[order].astype(np.float32), least_counts[order], bags)


def _candidate_bags(
    texts: Tokenized, sizes: NgramSizes, min_count: int, known: NgramIndex | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray, Bags]:
    """The candidates' keys, their rows sorted by key, the rows that need only one text, and each
    text's rows. The index is large, and is freed on return."""
    chunks = texts.chunks(NgramSum.chunk_characters)
    with progress("Counting n-grams", 2 * len(chunks)) as advance:
        index, exempt, hash_count = _candidates(texts, chunks, sizes, min_count, known, advance)
        by_key = index.find(np.sort(index.keys))  # Quicker than an argsort.

        def bags_of(chunk: slice) -> Bags:
            advance(1)
            return index.bags(*hashes_of(texts[chunk], sizes)[:2])

        bags = Bags.joined(_on_all_cores(bags_of, chunks), hash_count)
    return index.keys, by_key, index.find(exempt), bags


def _candidates(
    texts: Tokenized,
    chunks: list[slice],
    sizes: NgramSizes,
    min_count: int,
    known: NgramIndex | None,
    advance: Advance,
) -> tuple[NgramIndex, np.ndarray, int]:
    """An index of the n-grams that may be common enough, the keys of those among them that need
    only one text, and how many hashes the texts have."""
    short = NgramSizes(*map(min, sizes, _SHORT))
    characters = len(chunks) * NgramSum.chunk_characters
    index = NgramIndex(np.zeros(0, np.uint64), min(characters // 3, _MOST_ROOM))
    exempt, hash_count = NgramIndex(np.zeros(0, np.uint64)), 0
    # Most n-grams occur once. A bit marks the first sighting, so that those never take a slot.
    sighted = np.zeros(1 << (characters * sum(sizes) // 6).bit_length(), np.uint8)

    def hashed(chunk: slice) -> tuple[np.ndarray, list[np.ndarray]]:
        hashes = hashes_of(own := texts[chunk], sizes, masked=True)[0]
        spared = [hashes[known.find(hashes) >= 0]] if known else []
        return hashes, spared + ([hashes_of(own, short, masked=True)[0]] if min_count == 1 else [])

    def repeated(found: tuple[np.ndarray, list[np.ndarray]]) -> np.ndarray:
        nonlocal hash_count
        hash_count += len(found[0])
        for hashes in found[1]:
            exempt.add(hashes)
        return _sighted_before(found[0], sighted)

    # Sighting and indexing must each go in order, but they can go side by side.
    for hashes in map_ahead(repeated, _on_all_cores(hashed, chunks), threads=1):
        index.add(hashes)
        advance(1)
    index.add(exempt.keys)
    return index, exempt.keys, hash_count


def _on_all_cores(work: Callable[[slice], Result], chunks: list[slice]) -> Iterator[Result]:
    return map_ahead(work, chunks, core_count(), 2 * core_count())


def _group_counts(bags: Bags, groups: np.ndarray, size: int) -> np.ndarray:
    """How many groups of texts hold each row."""
    is_alone = np.bincount(groups)[groups] == 1  # Most are, and a plain count is quicker.
    shared = np.flatnonzero(~is_alone)

    def plain_counts(texts: np.ndarray) -> np.ndarray:
        counts = np.zeros((size, 1), np.float32)
        _count_labels(*bags, texts, np.zeros(len(groups), np.int32), counts)
        return counts[:, 0]

    counts = _count_groups(*bags, shared[np.argsort(groups[shared])], groups, size)
    for half in thread_map(plain_counts, np.array_split(np.flatnonzero(is_alone), 2)):
        counts += half.astype(np.int32)
    return counts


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
        start, stop = np.uint64(offsets[text]), np.uint64(offsets[text + 1])
        label = np.uint64(labels[text])
        for at in range(start, fours_end(start, stop), FOUR):
            for row in four_at(rows, at):
                counts[row, label] += 1
        for row in rows[fours_end(start, stop) : stop]:
            counts[row, label] += 1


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
