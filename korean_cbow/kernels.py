"""The one way to compile a kernel."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numba import njit


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, cached and without the GIL: `@kernel` or `@kernel(fastmath=True)`."""
    if function is None:
        return partial(kernel, **options)
    return njit(cache=True, nogil=True, **options)(function)
