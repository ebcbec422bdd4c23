"""Tokenizing a large batch: on all cores, with a progress bar, and from the cache."""

import multiprocessing
import multiprocessing.util
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor
from functools import lru_cache
from itertools import chain

from korean_cbow.parallel import Item, Result, core_count, slices, thread_map
from korean_cbow.progress import progress
from korean_cbow.text.taggers.base import Tagger, Work
from korean_cbow.text.token_cache import TokenCache

Chunks = list[Sequence[str]]

# Characters in a chunk, the unit of progress and of a worker's task.
_CHUNK = 50_000
_SLOW_CHUNK = 10_000
_CHUNKS_WORTH_PROCESSES = 8  # Fewer do not repay the start of the workers.
_IDLE_SECONDS = 10  # Workers then exit and free their memory; the next batch starts new ones.


def run_batch(work: Work, texts: Sequence[str], tagger: type[Tagger], key: str) -> Iterator[str]:
    """One line for each text, as they are ready, so that the caller works beside the workers.

    A slow tagger's lines are cached. `key` must name all but the text that a line depends on.
    """
    if not tagger.is_slow:
        return chain.from_iterable(_chunk_lines(work, _chunks(texts, _CHUNK), tagger))

    def keep(chunk: Sequence[str], lines: list[str]) -> None:
        known.update(new := dict(zip(chunk, lines, strict=True)))
        cache.write(new)  # Chunk by chunk, so that an interrupted run resumes.

    def work_and_keep(chunk: Sequence[str]) -> None:
        keep(chunk, work(chunk))
        advance(1)

    cache = TokenCache(key)
    known = cache.read(texts)
    chunks = _chunks([text for text in dict.fromkeys(texts) if text not in known], _SLOW_CHUNK)
    if tagger.needs_processes:
        for chunk, lines in zip(chunks, _chunk_lines(work, chunks, tagger), strict=True):
            keep(chunk, lines)
    else:
        with progress("Tokenizing", len(chunks)) as advance:
            thread_map(work_and_keep, chunks)
    return map(known.__getitem__, texts)


def _chunk_lines(work: Work, chunks: Chunks, tagger: type[Tagger]) -> Iterator[list[str]]:
    in_processes = tagger.needs_processes and len(chunks) >= _CHUNKS_WORTH_PROCESSES
    with progress("Tokenizing", len(chunks)) as advance:
        for lines in process_map(work, chunks) if in_processes else map(work, chunks):
            advance(1)
            yield lines


def _chunks(texts: Sequence[str], characters: int) -> Chunks:
    size = max(1, characters * len(texts) // (sum(map(len, texts)) + 1))
    return [texts[part] for part in slices(len(texts), size)]


def process_map(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Apply `work` to each item on a process per core, keeping the order."""
    done, process = 0, multiprocessing.current_process()
    # Workers of joblib or Dask already fill the cores, and a daemon may not have children.
    if core_count() > 1 and not (process.daemon or process.name.startswith("LokyProcess")):
        try:
            for result in _pool(os.getpid(), core_count()).map(work, items):
                yield result
                done += 1
        except BrokenExecutor:  # A worker was killed; this process finishes the batch.
            _pool.cache_clear()
    yield from map(work, items[done:])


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
