"""Counting which words occur near which: the one counter behind PPMI, GloVe and Swivel."""

from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np
from scipy import sparse

from korean_cbow.embeddings.corpus import END, TokenCorpus
from korean_cbow.errors import InputError
from korean_cbow.kernels import kernel
from korean_cbow.parallel import core_count, thread_map
from korean_cbow.progress import progress

Decay = Literal["flat", "linear", "harmonic"]

_BLOCK_TOKENS = 4_000_000  # Counted at once; it bounds the memory beside the result.


def window_weights(window: int, decay: Decay) -> np.ndarray:
    """What a pair counts at each distance: 1; (1, 2/3, 1/3) for a window of 3; or 1/distance."""
    distances = np.arange(1, window + 1, dtype=np.float64)
    if decay == "linear":
        return distances[::-1] / window
    return 1 / distances if decay == "harmonic" else np.ones(window)


def count_pairs(corpus: TokenCorpus, size: int, weights: np.ndarray) -> sparse.csr_array:
    """Weighted pair counts, (size, size) and symmetric. Windows stay within a sentence."""
    parts: list[sparse.csr_array] = []
    with progress("Counting word pairs", corpus.token_count) as advance:
        for block in corpus.blocks(size, tokens=_BLOCK_TOKENS):
            parts.append(_count_block(block, size, weights))
            # Merging only parts of like size keeps the work near linear in the corpus.
            while len(parts) > 1 and 2 * parts[-1].nnz >= parts[-2].nnz:
                parts.append(parts.pop() + parts.pop())
            advance(len(block))
    counts = sum(parts[1:], parts[0])
    if not counts.nnz:
        raise InputError(
            "No two words share a sentence in the corpus, so there is nothing to learn from. "
            "Give longer texts, a finer tokenizer or a lower min_count."
        )
    return counts


def _count_block(block: np.ndarray, size: int, weights: np.ndarray) -> sparse.csr_array:
    starts, positions = _positions_by_word(block, size)
    even_shares = np.searchsorted(starts, np.linspace(0, starts[-1], 4 * core_count(), False))
    bounds = np.unique([*even_shares, size])
    count_rows = partial(_count_rows, block, positions, weights, size)
    parts = thread_map(count_rows, [starts[first : last + 1] for first, last in pairwise(bounds)])
    lengths, columns, values = map(np.concatenate, zip(*parts, strict=True))
    row_starts = np.append(0, lengths.cumsum()).astype(sparse.get_index_dtype(maxval=len(values)))
    return sparse.csr_array((values, columns, row_starts), shape=(size, size))


@kernel
def _positions_by_word(block: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """A counting sort: word w is at `positions[starts[w] : starts[w + 1]]` in the block."""
    starts = np.zeros(size + 2, np.int64)
    for word in block:
        if word != END:
            starts[word + 2] += 1
    starts = starts.cumsum()
    positions = np.empty(starts[-1], np.int32)
    for position, word in enumerate(block):
        if word != END:
            positions[starts[word + 1]] = position
            starts[word + 1] += 1
    return starts[:-1], positions


@kernel
def _count_rows(
    block: np.ndarray, positions: np.ndarray, weights: np.ndarray, size: int, starts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Count a word's neighbours in one dense row that stays in cache: no sorting, no hashing."""
    room = np.minimum((starts[1:] - starts[:-1]) * 2 * len(weights), size).sum() + 1
    columns, values = np.empty(room, np.int32), np.empty(room, np.float32)
    lengths, row, filled = np.zeros(len(starts) - 1, np.int64), np.zeros(size), 0
    for word in range(len(lengths)):
        first = filled
        for position in positions[starts[word] : starts[word + 1]]:
            for direction in (-1, 1):
                for distance in range(len(weights)):
                    # The block ends with END, so index -1 also stops a window at its start.
                    other = block[position + direction * (distance + 1)]
                    if other == END:
                        break
                    columns[filled] = other
                    filled += row[other] == 0
                    row[other] += weights[distance]
        for entry in range(first, filled):
            values[entry] = row[columns[entry]]
            row[columns[entry]] = 0
        lengths[word] = filled - first
    return lengths, columns[:filled], values[:filled]
