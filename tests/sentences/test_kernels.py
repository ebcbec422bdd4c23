from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from korean_cbow.sentences.ngram_index import Bags, NgramIndex
from korean_cbow.sentences.pooling import VectorRows, pool

KEYS = np.random.default_rng(0).integers(2**63, size=400, dtype=np.uint64)


def index_of(keys, with_kernel):
    with patch("korean_cbow.sentences.ngram_index.is_loaded", return_value=with_kernel):
        return NgramIndex(keys)


@given(
    st.lists(st.lists(st.integers(0, 399), max_size=120), min_size=1, max_size=4),
    st.sampled_from([10, 255]),
    st.booleans(),
)
def test_bags_hold_each_known_ngram_once_in_order(texts, first, with_kernel):
    index = index_of(KEYS[:first], with_kernel)
    assert index.find(KEYS).tolist() == [*range(first), *[-1] * (len(KEYS) - first)]
    index.add(KEYS[5:300])
    flat = KEYS[[number for text in texts for number in text]]
    bags = index.bags(flat, np.cumsum([0, *map(len, texts)]))
    found = [part.tolist() for part in np.split(bags.rows, bags.offsets[1:-1])]
    assert found == [[number for number in dict.fromkeys(text) if number < 300] for text in texts]


def test_repeats_are_dropped_among_many_rows_and_texts():
    """Rows then share places in the set, and the texts' stamps wrap around."""
    rng = np.random.default_rng(0)
    keys = rng.integers(2**63, size=300_000, dtype=np.uint64)
    rows = rng.integers(len(keys), size=(50, 30))[np.arange(5_000) % 50]
    rows[:, 20:] = rows[:, :10]
    bags = NgramIndex(keys).bags(keys[rows.ravel()], np.arange(0, rows.size + 1, 30))
    assert bags.rows.tolist() == [row for text in rows.tolist() for row in dict.fromkeys(text)]


@pytest.mark.parametrize("with_kernel", [False, True])
def test_keys_that_look_alike_in_a_slot_do_not_shift_later_rows(with_kernel):
    keys = np.array([5, 5 + 2**63, 77], np.uint64)
    assert index_of(keys, with_kernel).find(keys[2:]).tolist() == [2]


@pytest.mark.parametrize("by_weights", [False, True])
@pytest.mark.parametrize(("dim", "dense_count"), [(1, 50), (3, 50), (23, 50), (100, 20)])
def test_pooling_equals_a_matrix_product(dim, dense_count, by_weights):
    rng = np.random.default_rng(0)
    table = (rng.normal(size=(50, dim)) * (rng.random((50, dim)) < 0.6)).astype(np.float32)
    weights, holds = rng.random(50).astype(np.float32), rng.random((9, 50)) < 0.2
    holds[4] = False
    rare, bags = sparse.csr_array(table[dense_count:]), sparse.csr_array(holds)
    vectors = VectorRows(
        table[:dense_count], rare.indptr.astype(np.int64), rare.indices.astype(np.uint16), rare.data
    )
    bags = Bags(bags.indices.astype(np.uint32), bags.indptr.astype(np.int64))
    expected = (holds * weights) @ table
    if by_weights:
        expected /= np.maximum(np.linalg.norm(holds * weights, axis=1, keepdims=True), 1e-9)
    assert np.allclose(pool(bags, weights, vectors, by_weights), expected, atol=1e-5)
    some = np.array([7, 4, 0])
    assert np.allclose(
        pool(bags.take(some), weights, vectors, by_weights), expected[some], atol=1e-5
    )
