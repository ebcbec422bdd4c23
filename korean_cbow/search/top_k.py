"""Kernels that keep each query's best references while the others stream past."""

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.search.simd import QUERY_LANES, REFERENCE_LANES, panel_cosines

_ROUNDING = 2e-5  # More than float32 can be off in a dot product of unit vectors.


@kernel(fastmath={"reassoc"})
def offer(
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
    """
    last = best_rows.shape[1] - 1
    for at, query in enumerate(query_rows):
        bar = best_cosines[query, last] - _ROUNDING if query >= 0 else np.inf
        for column in range(len(reference_rows)):
            if rough[at, column] < bar or reference_rows[column] < 0:
                continue
            row, cosine = reference_rows[column], 0.0
            for axis in range(queries.shape[1]):
                cosine += np.float64(queries[query, axis]) * references[row, axis]
            for place in range(last, -1, -1):
                held_row, held = best_rows[query, place], best_cosines[query, place]
                if cosine < held or (cosine == held and row > held_row):
                    break
                if place < last:
                    best_rows[query, place + 1], best_cosines[query, place + 1] = held_row, held
                best_rows[query, place], best_cosines[query, place] = row, cosine
            bar = best_cosines[query, last] - _ROUNDING


@kernel
def search_panels(
    query_rows: np.ndarray,
    query_values: np.ndarray,
    reference_rows: np.ndarray,
    reference_values: np.ndarray,
    visiting_order: np.ndarray,
    queries: np.ndarray,
    references: np.ndarray,
    best_rows: np.ndarray,
    best_cosines: np.ndarray,
) -> None:
    """Offer every pair of panels that the bound cannot rule out."""
    bars = np.full(query_rows.shape, -np.inf, np.float32)
    rough = np.empty((QUERY_LANES, REFERENCE_LANES), np.float32)
    for panel in visiting_order:
        for group in range(len(query_rows)):
            if panel_cosines(query_values, group, reference_values, panel, bars, rough):
                rows = query_rows[group]
                offer(
                    rough, rows, reference_rows[panel], queries, references, best_rows, best_cosines
                )
                for lane, query in enumerate(rows):
                    bars[group, lane] = best_cosines[query, -1] - _ROUNDING if query >= 0 else 2
