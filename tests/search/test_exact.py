import tracemalloc

import numpy as np
import pytest

from korean_cbow.search.exact import nearest, unit_rows


def vectors(count, dim, decay, seed):
    """Off-centre and with a falling spectrum, as sentence vectors are; decay 0 has no structure."""
    spread = np.random.default_rng(seed).normal(size=(count, dim)) / np.arange(1, dim + 1) ** decay
    return unit_rows((spread + 0.2 * decay).astype(np.float32))


def brute_force(queries, references, k):
    cosines = np.einsum("ik,jk->ij", unit_rows(queries).astype(float), references.astype(float))
    rows = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
    return rows, np.take_along_axis(cosines, rows, axis=1)


@pytest.mark.parametrize("query_count", [3, 1_003])
@pytest.mark.parametrize(
    ("dim", "decay", "k"), [(100, 0.7, 1), (100, 0.7, 25), (37, 0, 5), (1, 0, 3)]
)
def test_equals_brute_force_with_ties_going_to_the_lower_row(query_count, dim, decay, k):
    references, queries = vectors(2_501, dim, decay, 0), vectors(query_count, dim, decay, 1)
    references[2_000:2_400], queries[:2] = references[:400], references[:2]
    rows, cosines = nearest(queries, references, k)
    expected_rows, expected_cosines = brute_force(queries, references, k)
    assert np.array_equal(rows, expected_rows)
    assert np.allclose(cosines, expected_cosines, atol=1e-9)


def test_a_zero_query_has_no_neighbour_and_k_stops_at_the_references():
    rows, cosines = nearest(np.array([[0.0, 0.0], [0.0, 3.0]]), np.eye(2), 5)
    assert rows.tolist() == [[-1, -1], [1, 0]]
    assert cosines.tolist() == [[-np.inf, -np.inf], [1, 0]]


def test_memory_is_far_below_the_table_of_all_cosines():
    references, queries = vectors(20_000, 20, 0.7, 0), vectors(10_000, 20, 0.7, 1)
    nearest(queries[:1_000], references[:2_000], 1)
    tracemalloc.start()
    nearest(queries, references, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(queries) * len(references) * 4 / 20
