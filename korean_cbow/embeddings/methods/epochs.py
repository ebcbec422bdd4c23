"""The epoch loop of the builders that follow a gradient."""

from collections.abc import Callable
from math import isfinite, sqrt

import numpy as np
from pydantic import Field, PositiveInt

from korean_cbow.embeddings.methods.base import Builder
from korean_cbow.errors import InputError
from korean_cbow.progress import progress


class GradientBuilder(Builder):
    epochs: PositiveInt | None = None
    tolerance: float = Field(0, ge=0)

    def run_epochs(
        self, epoch: Callable[[], np.ndarray], default_epochs: int
    ) -> list[dict[str, float]]:
        """Repeat `epoch`, which returns the mean cost and mean squared gradient of its steps.

        Training stops early once the cost changes by less than `tolerance` of itself.
        """
        history: list[dict[str, float]] = []
        epochs = self.epochs or default_epochs
        with progress(f"Training {type(self).__name__}", epochs) as advance:
            for number in range(1, epochs + 1):
                cost, squared_gradient = map(float, epoch())
                if not isfinite(cost + squared_gradient):
                    raise InputError("Training diverged. Lower the learning_rate parameter.")
                history.append(
                    {"epoch": number, "cost": cost, "gradient_norm": sqrt(squared_gradient)}
                )
                advance(1)
                if number > 1 and abs(history[-2]["cost"] - cost) < self.tolerance * cost:
                    break
        return history
