"""Tokenizing a large batch: on all cores, with a progress bar, and from the cache."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain

from korean_cbow.parallel import slices, thread_map
from korean_cbow.progress import progress
from korean_cbow.text.taggers.base import Tagger
from korean_cbow.text.token_cache import TokenCache
from korean_cbow.text.workers import process_map

Work = Callable[[Sequence[str]], list[str]]
Chunks = list[Sequence[str]]

_DESCRIPTION = "Tokenizing"
# Characters in a chunk, the unit of progress and of a worker's task.
_CHUNK = 50_000
_SLOW_CHUNK = 10_000
_CHUNKS_WORTH_PROCESSES = 8


def run_batch(
    work: Work, texts: Sequence[str], tagger: type[Tagger], settings: str
) -> Iterator[str]:
    """One line for each text, as they are ready, so that the caller works beside the workers.

    `settings` must name everything but the text that a line depends on.
    """
    if tagger.is_slow:
        return _cached_lines(work, texts, tagger, TokenCache(settings))
    return chain.from_iterable(_chunk_lines(work, _chunks(texts, _CHUNK), tagger))


def _chunk_lines(work: Work, chunks: Chunks, tagger: type[Tagger]) -> Iterator[list[str]]:
    in_processes = tagger.needs_processes and len(chunks) >= _CHUNKS_WORTH_PROCESSES
    with progress(_DESCRIPTION, len(chunks)) as advance:
        for lines in process_map(work, chunks) if in_processes else map(work, chunks):
            advance(1)
            yield lines


def _cached_lines(
    work: Work, texts: Sequence[str], tagger: type[Tagger], cache: TokenCache
) -> Iterator[str]:
    def keep(chunk: Sequence[str], lines: list[str]) -> None:
        new = dict(zip(chunk, lines, strict=True))
        known.update(new)
        cache.write(new)  # Chunk by chunk, so that an interrupted run resumes.

    def work_and_keep(chunk: Sequence[str]) -> None:
        keep(chunk, work(chunk))
        advance(1)

    known = cache.read(texts)
    chunks = _chunks([text for text in dict.fromkeys(texts) if text not in known], _SLOW_CHUNK)
    if tagger.needs_processes:
        for chunk, lines in zip(chunks, _chunk_lines(work, chunks, tagger), strict=True):
            keep(chunk, lines)
    else:
        with progress(_DESCRIPTION, len(chunks)) as advance:
            thread_map(work_and_keep, chunks)
    return map(known.__getitem__, texts)


def _chunks(texts: Sequence[str], characters: int) -> Chunks:
    size = max(1, characters * len(texts) // (sum(map(len, texts)) + 1))
    return [texts[part] for part in slices(len(texts), size)]
