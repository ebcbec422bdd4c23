"""What the builders that follow a gradient share: the epoch loop and AdaGrad."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from math import sqrt

import numpy as np
from pydantic import Field, PositiveInt

from korean_cbow.embeddings.methods.base import Builder, Side, epochs_for
from korean_cbow.errors import InputError
from korean_cbow.kernels import kernel
from korean_cbow.messages import Message
from korean_cbow.progress import progress


class EpochBuilder(Builder):
    """Trains input and output vectors over several passes."""

    epochs: PositiveInt | None = None
    vectors: Side = "input"

    def epoch_count(self, work: float, plenty: float, least: int) -> int:
        return self.epochs or epochs_for(work, plenty, least)

    def progress(self, total: int) -> AbstractContextManager[Callable[[float], None]]:
        return progress(Message("Training {name}", name=type(self).__name__), total)


def check_finite(values: np.ndarray) -> np.ndarray:
    if not np.isfinite(values).all():
        raise InputError("Training diverged. Lower the learning_rate parameter.")
    return values


class GradientBuilder(EpochBuilder):
    """One whose epoch loop is ours, and so has a learning curve."""

    tolerance: float = Field(0, ge=0)
    vectors: Side = "sum"

    def run_epochs(self, epoch: Callable[[], np.ndarray], epochs: int) -> list[dict[str, float]]:
        """Repeat `epoch`, which returns the mean cost and mean squared gradient of its steps.

        Training stops early once the cost changes by less than `tolerance` of itself.
        """
        history: list[dict[str, float]] = []
        with self.progress(epochs) as advance:
            for number in range(1, epochs + 1):
                cost, squares = map(float, check_finite(epoch()))
                history.append({"epoch": number, "cost": cost, "gradient_norm": sqrt(squares)})
                advance(1)
                if number > 1 and abs(history[-2]["cost"] - cost) < self.tolerance * cost:
                    break
        return history


class Adagrad:
    """Values that learn, with the sums of their squared gradients."""

    def __init__(self, values: np.ndarray, rate: float, first_square: float) -> None:
        self.values = values.astype(np.float32)
        self._squares = np.full_like(self.values, first_square)
        self._rate = np.float32(rate)

    def step(self, gradients: np.ndarray, rows: np.ndarray | None = None) -> float:
        """Descend, on all rows or the given ones in turn. Returns the squared gradient norm."""
        rows = np.arange(len(gradients), dtype=np.int32) if rows is None else rows
        return _adagrad_step(self.values, self._squares, rows, gradients, self._rate)


@kernel(fastmath=True, error_model="numpy")
def _adagrad_step(
    values: np.ndarray, squares: np.ndarray, rows: np.ndarray, grads: np.ndarray, rate: np.float32
) -> float:
    """`values` and `squares` are (table rows, dim); `grads` is (len(rows), dim)."""
    total = np.float32(0)
    for entry, row in enumerate(rows):
        for axis in range(values.shape[1]):
            gradient = grads[entry, axis]
            total += gradient * gradient
            squares[row, axis] += gradient * gradient
            values[row, axis] -= rate * gradient / np.sqrt(squares[row, axis])
    return float(total)
