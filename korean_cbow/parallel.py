"""Running kernels that release the GIL on all cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from threading import Lock
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """The cores this process may use; KOREAN_CBOW_THREADS overrides it."""
    chosen = os.environ.get("KOREAN_CBOW_THREADS", "")
    if chosen.isdecimal():
        return max(1, int(chosen))
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Apply `work` to each item on a thread per core, keeping the order."""
    if len(items) < 2 or core_count() == 1:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(min(core_count(), len(items)))
    try:
        context = copy_context()  # It holds the user's language.
        return list(pool.map(lambda item: context.copy().run(work, item), items))
    finally:
        pool.shutdown(cancel_futures=True)


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int = 2, ahead: int = 2
) -> Iterator[Result]:
    """`map` on other threads, so many items `ahead` of this one, which fetches the next item and
    uses the last result. Of two threads, one runs while the other waits for the GIL."""
    if core_count() == 1:
        yield from map(work, items)
        return
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(copy_context().run, work, item))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def slices(length: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `length` items."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


_blas_lock = Lock()
_blas_users: list[Any] = []  # The limit, once for each caller that is inside.


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """Keep BLAS on one thread, for work that has its own threads or must round the same way.

    The setting is the process's, so of overlapping callers the last to leave restores it.
    """
    from threadpoolctl import threadpool_limits

    with _blas_lock:
        _blas_users.append(_blas_users[0] if _blas_users else threadpool_limits(1, "blas"))
    try:
        yield
    finally:
        with _blas_lock:
            limit = _blas_users.pop()
            if not _blas_users:
                limit.restore_original_limits()
