"""Reading an array four numbers at a time, for loops that write where those numbers say.

Many processors, and most in the cloud, let no read pass a write whose address is still unknown.
Reading ahead of the writes makes such a loop up to twice as fast there.
"""

import numpy as np

from korean_cbow.kernels import kernel

FOUR = np.uint64(4)


@kernel(inline="always")
def four_at(values: np.ndarray, at: int) -> tuple:
    return (
        values[np.uint64(at)],
        values[np.uint64(at) + np.uint64(1)],
        values[np.uint64(at) + np.uint64(2)],
        values[np.uint64(at) + np.uint64(3)],
    )


@kernel(inline="always")
def fours_end(start: np.uint64, stop: np.uint64) -> np.uint64:
    """Where the last whole four ends."""
    return stop - (stop - start) % FOUR
