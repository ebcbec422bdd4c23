"""The weighted sum of a text's vectors, which training and prediction share."""

from typing import NamedTuple

import numpy as np

from korean_cbow.kernels import kernel
from korean_cbow.sentences.intrinsics import add_scaled
from korean_cbow.sentences.ngram_index import Bags


class VectorRows(NamedTuple):
    """Vectors by row. Those past `dense` are sparse, as rare n-grams are among many labels."""

    dense: np.ndarray  # (common rows, dim)
    starts: np.ndarray = np.zeros(1, np.int64)  # The other rows, in CSR form.
    columns: np.ndarray = np.zeros(0, np.uint16)
    values: np.ndarray = np.zeros(0, np.float32)


@kernel(fastmath=True, inline="always")
def add_rows(
    rows: np.ndarray,
    weights: np.ndarray,
    dense: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    sums: np.ndarray,
    text: int,
) -> np.float32:
    """Add the rows' weighted vectors to `sums[text]`; return the sum of the squared weights."""
    squares = single = np.float32(0)
    if dense.shape[1] == 1:  # Two labels, the commonest job, need no inner loop.
        for at in range(len(rows)):
            squares += weights[rows[at]] * weights[rows[at]]
            single += weights[rows[at]] * dense[rows[at], 0]
        sums[text, 0] += single
        return squares
    if dense.shape[1] == 3 and not len(values):  # Nor does sentiment, whose sums fit registers.
        second = third = np.float32(0)
        for row in rows:
            weight = weights[row]
            squares, single = squares + weight * weight, single + weight * dense[row, 0]
            second, third = second + weight * dense[row, 1], third + weight * dense[row, 2]
        for axis, total in enumerate((single, second, third)):
            sums[text, axis] += total
        return squares
    for row in rows:
        weight = weights[row]
        squares += weight * weight
        if row < len(dense):
            add_scaled(sums, text, dense, row, weight)
        else:
            rare = row - len(dense)
            for at in range(np.uint64(starts[rare]), np.uint64(starts[rare + 1])):
                sums[np.uint64(text), columns[at]] += weight * values[at]
    return squares


@kernel
def _pool(
    rows: np.ndarray,
    offsets: np.ndarray,
    weights: np.ndarray,
    dense: np.ndarray,
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    by_weights: bool,
) -> np.ndarray:
    sums = np.zeros((len(offsets) - 1, dense.shape[1]), np.float32)
    for text in range(len(sums)):
        bag = rows[offsets[text] : offsets[text + 1]]
        squares = add_rows(bag, weights, dense, starts, columns, values, sums, text)
        if by_weights and squares > 0:
            for column in range(sums.shape[1]):
                sums[text, column] /= np.sqrt(squares)
    return sums


def pool(bags: Bags, weights: np.ndarray, vectors: VectorRows, by_weights: bool) -> np.ndarray:
    """Each bag's weighted sum; `by_weights` divides it by the length of its weights."""
    return _pool(*bags, weights, *vectors, by_weights)
