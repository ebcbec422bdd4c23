"""Cutting a co-occurrence matrix into shards that threads can train on without sharing a word."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from korean_cbow.kernels import kernel
from korean_cbow.parallel import thread_map


class Shards:
    """Word w belongs to group w % groups, as its member w // groups; a shard pairs two groups.

    Every group thus has common and rare words, and a shard's vectors fit in the CPU's cache.
    """

    def __init__(self, counts: sparse.csr_array, group_size: int) -> None:
        self.size = counts.shape[0]
        self.groups = -(-self.size // group_size)
        self.starts, self.rows, self.columns, self.counts = _sort_by_shard(
            counts.indptr, counts.indices, counts.data, self.groups
        )

    def entries(self, row_group: int, column_group: int) -> slice:
        """Where a shard's pairs lie in `rows`, `columns` and `counts`."""
        shard = row_group * self.groups + column_group
        return slice(self.starts[shard], self.starts[shard + 1])

    def split(self, by_word: np.ndarray) -> list[np.ndarray]:
        """A contiguous copy of each group's rows."""
        return [by_word[group :: self.groups].copy() for group in range(self.groups)]

    def join(self, by_group: list[np.ndarray]) -> np.ndarray:
        by_word = np.empty((self.size, *by_group[0].shape[1:]), by_group[0].dtype)
        for group, members in enumerate(by_group):
            by_word[group :: self.groups] = members
        return by_word

    def sweep(
        self, train: Callable[[int, int], tuple[float, float]], rng: np.random.Generator
    ) -> np.ndarray:
        """Train on every shard once and add up the results.

        Shards that run together share no row or column, so any thread count gives the same result.
        """
        results = []
        partners = rng.permutation(self.groups)
        for offset in rng.permutation(self.groups):
            together = list(enumerate(np.roll(partners, offset).tolist()))
            results += thread_map(lambda shard: train(*shard), together)
        return np.sum(results, axis=0)


@kernel
def _sort_by_shard(
    row_starts: np.ndarray, columns: np.ndarray, counts: np.ndarray, groups: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """A counting sort of CSR entries by shard, renumbering words as members of their groups."""
    starts = np.zeros(groups * groups + 2, np.int64)
    for row in range(len(row_starts) - 1):
        for entry in range(row_starts[row], row_starts[row + 1]):
            starts[row % groups * groups + columns[entry] % groups + 2] += 1
    starts = starts.cumsum()
    members, sorted_counts = np.empty((2, len(counts)), np.uint16), np.empty_like(counts)
    for row in range(len(row_starts) - 1):
        for entry in range(row_starts[row], row_starts[row + 1]):
            shard = row % groups * groups + columns[entry] % groups
            at = starts[shard + 1]
            members[0, at], members[1, at] = row // groups, columns[entry] // groups
            sorted_counts[at] = counts[entry]
            starts[shard + 1] += 1
    return starts[:-1], members[0], members[1], sorted_counts
