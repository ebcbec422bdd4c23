"""Exact cosine top-k in bounded memory, on all cores."""

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.parallel import single_threaded_blas, slices, thread_map
from korean_cbow.progress import progress
from korean_cbow.search.panels import Panels, arrange
from korean_cbow.search.simd import QUERY_LANES, REFERENCE_LANES, add_stage

_MANY_QUERIES, _MANY_REFERENCES = 1_000, 2_000  # Below these, arranging costs more than it saves.
_SCORES_AT_ONCE = 1_000_000  # Bounds a tile of float32 cosines to 4 MB.
_GROUPS_A_BLOCK = 64  # Query panels in one thread's task.
_ROUNDING = 2e-5  # More than float32 can be off in a dot product of unit vectors.


def unit_rows(vectors: np.ndarray) -> np.ndarray:
    """The vectors scaled to length one; a zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return vectors / np.where(lengths > 0, lengths, 1)


def nearest(queries: np.ndarray, references: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Rows and cosines of each query's `k` nearest references, best first.

    `queries` is (queries, dim), `references` is (references, dim) and both results are
    (queries, k). The references must have length one. Of equal cosines the lower row comes first.
    A zero query has no neighbour: its rows are -1 and its cosines -inf.
    """
    queries = np.ascontiguousarray(unit_rows(queries), np.float32)
    references = np.ascontiguousarray(references, np.float32)
    k = min(k, len(references))
    rows, cosines = np.full((len(queries), k), -1), np.full((len(queries), k), -np.inf)
    nonzero = np.flatnonzero(queries.any(axis=1) & (k > 0))
    if len(nonzero):
        many = len(nonzero) >= _MANY_QUERIES and len(references) >= _MANY_REFERENCES
        best = rows[nonzero], cosines[nonzero]
        (_pruned_search if many else _brute_force)(queries[nonzero], references, *best)
        rows[nonzero], cosines[nonzero] = best
    return rows, cosines


def _brute_force(queries: np.ndarray, references: np.ndarray, *best: np.ndarray) -> None:
    for block in slices(len(queries), _MANY_QUERIES):
        query_rows = np.arange(block.start, block.stop)
        for tile in slices(len(references), _SCORES_AT_ONCE // len(query_rows)):
            rough, columns = queries[block] @ references[tile].T, np.arange(tile.start, tile.stop)
            _update_top_k(rough, query_rows, columns, queries, references, *best)


def _pruned_search(queries: np.ndarray, references: np.ndarray, *best: np.ndarray) -> None:
    def search(block: slice) -> None:
        some = Panels(query_panels.rows[block], query_panels.values[block])
        # The nearest panels come first, so that the k-th best cosines rise early.
        order = np.argsort(-(centres @ queries[some.rows.ravel()].sum(axis=0)))
        _search_panels(some, panels, order, (queries, references, *best))
        advance(some.rows.size)

    with progress("Finding neighbours", len(queries)) as advance, single_threaded_blas():
        query_panels, panels = arrange(queries, references)
        centres = unit_rows(references[panels.rows[:, ::4]].sum(axis=1))
        thread_map(search, slices(len(query_panels.rows), _GROUPS_A_BLOCK))


@kernel(fastmath={"reassoc"})
def _update_top_k(
    rough: np.ndarray,
    query_rows: np.ndarray,
    reference_rows: np.ndarray,
    queries: np.ndarray,
    references: np.ndarray,
    best_rows: np.ndarray,
    best_cosines: np.ndarray,
) -> None:
    """Enter the pairs whose `rough` cosine nears a query's k-th best into its sorted list.

    They are scored again in float64, so that the order does not depend on how float32 rounds.
    `rough` is (query rows, reference rows); `best_rows` and `best_cosines` are (queries, k).
    """
    last = best_rows.shape[1] - 1
    for at, query in enumerate(query_rows):
        floor = best_cosines[query, last] - _ROUNDING if query >= 0 else np.inf
        for column in range(len(reference_rows)):
            if rough[at, column] < floor or reference_rows[column] < 0:
                continue
            row, cosine = reference_rows[column], 0.0
            for axis in range(queries.shape[1]):
                cosine += np.float64(queries[query, axis]) * references[row, axis]
            for place in range(last, -1, -1):
                old_row, old = best_rows[query, place], best_cosines[query, place]
                if cosine < old or (cosine == old and row > old_row):
                    break
                if place < last:
                    best_rows[query, place + 1], best_cosines[query, place + 1] = old_row, old
                best_rows[query, place], best_cosines[query, place] = row, cosine
            floor = best_cosines[query, last] - _ROUNDING


@kernel
def _search_panels(query_panels: Panels, panels: Panels, order: np.ndarray, arrays: tuple) -> None:
    """Score every pair of panels that the bound cannot rule out, taking `panels` in `order`.

    `arrays` are the last four arguments of `_update_top_k`.
    """
    (query_rows, query_values), (reference_rows, reference_values) = query_panels, panels
    queries, references, best_rows, best_cosines = arrays
    floors = np.full(query_rows.shape, -np.inf, np.float32)
    sums = np.zeros((len(query_rows) + 1, QUERY_LANES, REFERENCE_LANES), np.float32)
    # The groups still in the running after each stage. A list spares a mispredicted branch each.
    stages = query_values.shape[1]
    running = np.empty((stages + 1, len(query_rows)), np.int64)
    for group in range(len(query_rows)):
        running[0, group] = group
    for panel in order:
        count = len(query_rows)
        for stage in range(stages):
            kept = 0
            for at in range(count):
                running[stage + 1, np.uint64(kept)] = group = running[stage, at]
                kept += add_stage(query_values, group, reference_values, panel, stage, floors, sums)
            count = kept
        for at in range(count):
            group = running[stages, at]
            rows, columns = query_rows[group], reference_rows[panel]
            _update_top_k(sums[group], rows, columns, queries, references, best_rows, best_cosines)
            for lane, query in enumerate(rows):
                floors[group, lane] = best_cosines[query, -1] - _ROUNDING if query >= 0 else 2
