"""The one way to compile a kernel.

Compiling takes seconds, and even loading takes a fraction of one, so little jobs run uncompiled.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import cache, partial
from types import FunctionType
from typing import Any, TypeVar

import numba
import numpy as np

from korean_cbow.kernel_cache import KernelCache, global_names

_UNCOMPILED = numba.config.DISABLE_JIT  # type: ignore[attr-defined]
_in_little_job = ContextVar("in_little_job", default=False)

Result = TypeVar("Result")


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """`numba.njit`, cached and without the GIL: `@kernel` or `@kernel(fastmath=True)`.

    Under NUMBA_DISABLE_JIT=1 it runs as plain Python, where a debugger can step through it.
    """
    if function is None:
        return partial(kernel, **options)
    if _UNCOMPILED:
        return _quiet(function)
    # Left unset, fastmath is taken from whichever kernel calls this one first.
    compiled = numba.njit(nogil=True, **{"fastmath": False, **options})(function)
    compiled._cache = KernelCache(compiled)
    # numba asks this only when it has no code yet, so a compiled call pays nothing for the choice.
    compile_for = compiled._compile_for_args
    compiled._compile_for_args = lambda *arguments: (
        _quiet(_plain(compiled)) if _in_little_job.get() else compile_for(*arguments)
    )
    return compiled


def intrinsic(plain: Callable[..., Any]) -> Callable[[Any], Callable[..., Any]]:
    """`numba.extending.intrinsic`, with a `plain` twin for kernels that run uncompiled."""

    def with_twin(definition: Any) -> Any:
        compiled: Any = numba.extending.intrinsic(definition)
        compiled.plain = plain
        return plain if _UNCOMPILED else compiled

    return with_twin


def is_loaded(compiled: Any) -> bool:
    """Whether this process already has machine code for the kernel."""
    return bool(getattr(compiled, "overloads", None))


class PlainBudget:
    """How much work a process does with uncompiled kernels before compiling repays its cost."""

    def __init__(self, amount: int) -> None:
        self.left = amount

    def run(self, amount: int, job: Callable[..., Result], *arguments: Any) -> Result:
        """Do the job; while the budget lasts, without compiling or loading any kernel."""
        self.left -= amount
        token = _in_little_job.set(self.left > 0)
        try:
            return job(*arguments)
        finally:
            _in_little_job.reset(token)


def _quiet(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compiled code never warns, and the hashes rely on wrap-around."""
    return np.errstate(all="ignore")(function)


@cache
def _plain(compiled: Any) -> FunctionType:
    """A kernel's own Python code, calling that of the kernels and intrinsics that it uses."""
    function, names = compiled.py_func, dict(compiled.py_func.__globals__)
    for name in names.keys() & set(global_names(function.__code__)):
        used = names[name]
        names[name] = _plain(used) if hasattr(used, "py_func") else getattr(used, "plain", used)
    return FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
