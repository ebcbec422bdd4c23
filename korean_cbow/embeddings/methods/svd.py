"""A truncated SVD that reads its matrix a block of rows at a time.

The libraries' solvers hold a dense row for every document, which a large corpus cannot afford.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np
from scipy import linalg, sparse

from korean_cbow.parallel import slices, thread_map
from korean_cbow.progress import progress

_PASSES = 6
_SPARE_DIRECTIONS = 20
_COLUMNS_A_THREAD = 32


def right_singular(
    blocks: Callable[[], Iterable[sparse.sparray]], width: int, dim: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The `dim` largest singular values and their right vectors, as columns; zeros past the rank.

    This is randomised subspace iteration (Halko et al., 2011) on the matrix's Gram matrix.
    """
    image = rng.standard_normal((width, min(width, dim + _SPARE_DIRECTIONS)))
    with progress("Factorising", _PASSES) as advance:
        for _ in range(_PASSES):
            basis = linalg.qr(image, mode="economic", overwrite_a=True, check_finite=False)[0]
            image = np.zeros(basis.shape)
            for block in blocks():
                add = partial(_add_gram_product, block, basis, image)
                thread_map(add, slices(basis.shape[1], _COLUMNS_A_THREAD))
            advance(1)
    squares, rotation = np.linalg.eigh(basis.T @ image)
    kept = np.flatnonzero(squares > 1e-12 * squares[-1])[::-1][:dim]
    values, vectors = np.zeros(dim), np.zeros((width, dim))
    values[: len(kept)] = np.sqrt(squares[kept])
    vectors[:, : len(kept)] = image @ rotation[:, kept] / squares[kept]
    return values, vectors


def _add_gram_product(
    block: sparse.sparray, basis: np.ndarray, image: np.ndarray, columns: slice
) -> None:
    image[:, columns] += block.T @ (block @ basis[:, columns])
