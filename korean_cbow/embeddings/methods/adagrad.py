"""AdaGrad steps on chosen rows of a table."""

import numpy as np

from korean_cbow.kernels import kernel


class Adagrad:
    """Values that learn, with the sums of their squared gradients."""

    def __init__(self, values: np.ndarray, rate: float, first_square: float) -> None:
        self.values = values.astype(np.float32)
        self._squares = np.full_like(self.values, first_square)
        self._rate = np.float32(rate)

    def step(self, gradients: np.ndarray, rows: np.ndarray | None = None) -> float:
        """Descend, on all rows or the given ones in turn. Returns the squared gradient norm."""
        rows = np.arange(len(gradients), dtype=np.int32) if rows is None else rows
        return _step(self.values, self._squares, rows, gradients, self._rate)


@kernel(fastmath=True, error_model="numpy")
def _step(
    values: np.ndarray,
    squares: np.ndarray,
    rows: np.ndarray,
    gradients: np.ndarray,
    rate: np.float32,
) -> float:
    total = np.float32(0)
    for entry, row in enumerate(rows):
        for axis in range(values.shape[1]):
            gradient = gradients[entry, axis]
            total += gradient * gradient
            squares[row, axis] += gradient * gradient
            values[row, axis] -= rate * gradient / np.sqrt(squares[row, axis])
    return float(total)
