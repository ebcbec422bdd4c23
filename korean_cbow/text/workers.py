"""Worker processes for taggers that threads cannot speed up."""

import multiprocessing
import multiprocessing.util
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import lru_cache

from korean_cbow.parallel import Item, Result, core_count

_IDLE_SECONDS = 10  # Workers then exit and free their memory; the next batch starts new ones.


def process_map(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Apply `work` to each item on a process per core, keeping the order."""
    done = 0
    if core_count() > 1 and not _is_pool_worker():
        try:
            for result in _pool(os.getpid(), core_count()).map(work, items):
                yield result
                done += 1
        except BrokenExecutor:  # A worker was killed; this process finishes the batch.
            _pool.cache_clear()
    yield from map(work, items[done:])


def _is_pool_worker() -> bool:
    """Workers of joblib or Dask already fill the cores, and a daemon may not have children."""
    process = multiprocessing.current_process()
    return process.daemon or process.name.startswith("LokyProcess")


@lru_cache(maxsize=1)
def _pool(owner: int, size: int) -> Executor:
    """One pool for each process, since a forked child cannot use its parent's."""
    # Unlike multiprocessing, loky neither forks nor runs the user's script again.
    from joblib.externals.loky import ProcessPoolExecutor

    light = {"OPENBLAS_NUM_THREADS": "1"}  # joblib imports NumPy, which the workers never use.
    pool = ProcessPoolExecutor(size, timeout=_IDLE_SECONDS, env=light)
    # A child of multiprocessing waits for its own children before it exits.
    multiprocessing.util.Finalize(None, pool.shutdown, exitpriority=100)
    return pool
