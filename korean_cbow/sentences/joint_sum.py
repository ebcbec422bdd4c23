"""Summing all of a model's parts in one pass, where each has a few numbers for each n-gram.

The parts share most n-grams, so each is then hashed, looked up and fetched only once.
"""

from collections.abc import Sequence

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.sentences.intrinsics import SUM_LANES, sum_rows
from korean_cbow.sentences.ngram_index import NgramIndex, find_bags
from korean_cbow.sentences.parts.base import NgramRows, Part, on_topic
from korean_cbow.text.copies import first_places
from korean_cbow.text.ngrams import NgramSizes, hash_ngrams
from korean_cbow.text.normalize import TEXT_END

_END = ord(TEXT_END)
_MOST_AXES = 16  # Two parts of eight labels. Wider rows cost more memory than they save time.
_BLOCK_CHARACTERS = 2_000  # The hashes of so many stay in the L2 cache.


class JointSum:
    """A table with a row for each n-gram of any part.

    For each part, the row has the squared weight, the weighted vector and, if the part has a
    topic, the weighted familiarity. They are zero if the part lacks that n-gram.
    """

    def __init__(self, parts: Sequence[NgramRows]) -> None:
        keys, rows = _union([part.keys for part in parts])
        self.sizes = NgramSizes(*np.max([part.sizes for part in parts], axis=0).tolist())
        width = sum(1 + part.vectors.shape[1] + bool(part.topic) for part in parts)
        terms, layout, column = np.zeros(len(keys) * width + SUM_LANES, np.float32), [], 0
        table = terms[:-SUM_LANES].reshape(-1, width)
        for part, own in zip(parts, rows, strict=True):
            familiarity, threshold, ramp = part.topic or (part.vectors[:, :0], 0, 0)
            layout.append((part.vectors.shape[1], threshold, ramp))
            for values in (part.weights, *part.vectors.T, *familiarity.T):
                table[own, column] = part.weights * values
                column += 1
        slots = NgramIndex(keys).slots
        self.arrays = np.array(self.sizes), slots, terms, np.array(layout, float)

    @classmethod
    def of(cls, parts: Sequence[Part]) -> "JointSum | None":
        """None, unless every part can take part."""
        if sum(part.dim for part in parts) > _MOST_AXES:
            return None
        found = [rows for part in parts if (rows := part.ngram_rows)]
        alike = len(found) == len(parts) and len({rows.sizes.scopes for rows in found}) == 1
        return cls(found) if alike else None


def _union(key_sets: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray | slice]]:
    """The distinct keys in the order that they come, and the rows of each set among them."""
    keys = key_sets[0]
    rows: list[np.ndarray | slice] = [slice(len(keys))]
    for more in key_sets[1:]:
        both = np.append(keys, more)
        firsts = first_places(both)
        is_new = firsts == np.arange(len(both))
        rows.append((np.cumsum(is_new) - 1)[firsts[len(keys) :]])
        keys = both[is_new]
    return keys, rows


@kernel(inline="always")
def joint_vectors(
    texts: int,
    characters: np.ndarray,
    tokens: np.ndarray,
    sizes: np.ndarray,
    slots: np.ndarray,
    terms: np.ndarray,
    layout: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """As `Encoder.encode`, given `JointSum.arrays`.

    `layout` has each part's axes, threshold and ramp; a ramp of 0 means no topic.
    """
    dim = width = 0
    for part in range(len(layout)):
        dim, width = dim + int(layout[part, 0]), width + 1 + int(layout[part, 2] > 0)
    width += dim
    vectors, evidence = np.zeros((texts, dim), np.float32), np.zeros(texts)
    sums, text, start, token_start = np.empty(width + SUM_LANES, np.float32), 0, 0, 0
    while start < len(characters):
        stop = min(start + _BLOCK_CHARACTERS, len(characters))
        while characters[stop - 1] != _END:
            stop += 1
        token_stop = token_start
        for at in range(start, stop if len(tokens) else start):
            if characters[at] == _END:
                while tokens[token_stop] != _END:
                    token_stop += 1
                token_stop += 1
        block = characters[start:stop], tokens[token_start:token_stop]
        hashes, offsets, _ = hash_ngrams(block[0], block[1], sizes, False)
        rows, offsets = find_bags(slots, hashes, offsets)
        for at in range(len(offsets) - 1):
            sum_rows(sums, terms, width, rows[offsets[at] : offsets[at + 1]])
            evidence[text] = _finish(sums, layout, vectors[text])
            text += 1
        start, token_start = stop, token_stop
    return vectors, evidence


@kernel
def _finish(sums: np.ndarray, layout: np.ndarray, vector: np.ndarray) -> float:
    """Divide each part's sums by the length of its weights; give the text's evidence."""
    column, axis, least, known = 0, 0, np.float64(1), False
    for part in range(len(layout)):
        axes, threshold, ramp = int(layout[part, 0]), layout[part, 1], layout[part, 2]
        if sums[column] > 0:
            length, known = np.sqrt(sums[column]), True
            for step in range(axes):
                vector[axis + step] = sums[column + 1 + step] / length
            if ramp > 0:
                familiarity = np.float64(sums[column + 1 + axes] / length)
                least = min(least, on_topic(familiarity, threshold, ramp))
        column, axis = column + 1 + axes + int(ramp > 0), axis + axes
    return least if known else 0.0
