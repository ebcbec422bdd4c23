"""Cutting a text into pieces that a tagger can take in linear time."""

import re
from collections.abc import Iterator


def pieces(text: str, longest: int, longest_run: int) -> Iterator[str]:
    """Non-empty pieces of at most `longest` characters, cut at spaces and inside longer runs."""
    for part in _cut_runs(text, longest_run):
        # The last piece whole, else up to the last sentence end that fits, else the last space.
        pattern = (
            rf"(?=\S)(?:.{{1,{longest}}}$|.{{1,{longest}}}(?<=[.!?])(?= )|.{{1,{longest}}}(?= ))"
        )
        yield from (piece.rstrip() for piece in re.findall(pattern, part))


def _cut_runs(text: str, longest_run: int) -> Iterator[str]:
    start = 0
    for run in re.finditer(rf"(?<!\S)\S{{{longest_run + 1},}}", text):
        # Even parts leave no stub of a character or two at the end.
        count = -(-len(run[0]) // longest_run)
        for part in range(1, count):
            cut = run.start() + part * len(run[0]) // count
            yield text[start:cut]
            start = cut
    yield text[start:]
