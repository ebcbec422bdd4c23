"""Exact cosine top-k in bounded memory, on all cores."""

import numpy as np

from korean_cbow.parallel import single_threaded_blas, slices, thread_map
from korean_cbow.progress import progress
from korean_cbow.search.panels import arrange
from korean_cbow.search.top_k import offer, search_panels

_MANY_QUERIES, _MANY_REFERENCES = 1_000, 2_000  # Below these, arranging costs more than it saves.
_SCORES_AT_ONCE = 1_000_000
_GROUPS_A_BLOCK = 64


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """The vectors scaled to length one; a zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def nearest(queries: np.ndarray, references: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows and cosines of each query's `k` nearest references, best first.

    The references must have length one. Of equal cosines the lower row comes first. A zero query
    has no neighbour: its rows are -1 and its cosines -inf.
    """
    queries = np.ascontiguousarray(unit_rows(queries), np.float32)
    references = np.ascontiguousarray(references, np.float32)
    k = min(k, len(references))
    rows, cosines = np.full((len(queries), k), -1), np.full((len(queries), k), -np.inf)
    asked = np.flatnonzero(queries.any(axis=1) & (k > 0))
    if len(asked):
        many = len(asked) >= _MANY_QUERIES and len(references) >= _MANY_REFERENCES
        best = rows[asked], cosines[asked]
        (_search_arranged if many else _search_plainly)(queries[asked], references, *best)
        rows[asked], cosines[asked] = best
    return rows, cosines


def _search_plainly(queries: np.ndarray, references: np.ndarray, *best: np.ndarray) -> None:
    for block in slices(len(queries), _MANY_QUERIES):
        query_rows = np.arange(block.start, block.stop)
        for tile in slices(len(references), _SCORES_AT_ONCE // len(query_rows)):
            rough = queries[block] @ references[tile].T
            offer(rough, query_rows, np.arange(tile.start, tile.stop), queries, references, *best)


def _search_arranged(queries: np.ndarray, references: np.ndarray, *best: np.ndarray) -> None:
    def search(block: slice) -> None:
        rows = asked.rows[block]
        # The nearest panels come first, so that the bar is soon high.
        order = np.argsort(-(centres @ queries[rows.ravel()].sum(axis=0)))
        search_panels(rows, asked.values[block], *held, order, queries, references, *best)
        advance(rows.size)

    with progress("Finding neighbours", len(queries)) as advance, single_threaded_blas():
        asked, held = arrange(queries, references)
        centres = unit_rows(references[held.rows[:, ::4]].sum(axis=1))
        thread_map(search, slices(len(asked.rows), _GROUPS_A_BLOCK))
