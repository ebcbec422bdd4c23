"""Tokenizing a large batch: on all cores, with a progress bar, and from the cache."""

from collections.abc import Callable, Sequence

from korean_cbow.parallel import slices, thread_map
from korean_cbow.progress import progress
from korean_cbow.text.taggers.base import Tagger
from korean_cbow.text.token_cache import TokenCache
from korean_cbow.text.workers import process_map

Work = Callable[[Sequence[str]], list[str]]

# Characters in a chunk, the unit of progress and of a worker's task.
_CHUNK = 50_000
_SLOW_CHUNK = 10_000
_CHUNKS_WORTH_PROCESSES = 8


def run_batch(work: Work, texts: Sequence[str], tagger: type[Tagger], settings: str) -> list[str]:
    """One line for each text. `settings` must name everything else that the lines depend on."""
    if not tagger.is_slow:
        lines = _run(work, _chunks(texts, _CHUNK), tagger, lambda chunk, lines: None)
        return [line for chunk in lines for line in chunk]

    cache = TokenCache(settings)
    known = cache.read(texts)

    def keep(chunk: Sequence[str], lines: list[str]) -> None:
        new = dict(zip(chunk, lines, strict=True))
        known.update(new)
        cache.write(new)  # Chunk by chunk, so that an interrupted run resumes.

    missing = [text for text in dict.fromkeys(texts) if text not in known]
    _run(work, _chunks(missing, _SLOW_CHUNK), tagger, keep)
    return [known[text] for text in texts]


def _run(
    work: Work,
    chunks: list[Sequence[str]],
    tagger: type[Tagger],
    keep: Callable[[Sequence[str], list[str]], None],
) -> list[list[str]]:
    with progress("Tokenizing", len(chunks)) as advance:

        def finish(chunk: Sequence[str], lines: list[str]) -> list[str]:
            keep(chunk, lines)
            advance(1)
            return lines

        if tagger.is_slow and not tagger.needs_processes:
            return thread_map(lambda chunk: finish(chunk, work(chunk)), chunks)
        in_processes = tagger.needs_processes and len(chunks) >= _CHUNKS_WORTH_PROCESSES
        results = process_map(work, chunks) if in_processes else map(work, chunks)
        return list(map(finish, chunks, results))


def _chunks(texts: Sequence[str], characters: int) -> list[Sequence[str]]:
    size = max(1, characters * len(texts) // (sum(map(len, texts)) + 1))
    return [texts[part] for part in slices(len(texts), size)]
