"""Where each token stands in its text, though a tagger may respell it and a filter drop others."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile
from operator import eq
from typing import NamedTuple

_BEAM = 20  # Points that a path may trail the best by: more than a long word can earn.
# Characters in which to look for a token, past those that were dropped: as respelt, and as it is.
_NEAR, _FAR = 30, 1_000
_WORD_START_BONUS = 0.5  # Beside a point for each letter that matches.


class _Path(NamedTuple):
    """The tokens so far, as a linked list from the last."""

    score: float
    end: int  # The next token starts here or later.
    start: int | None  # None for a token that the text does not spell at all.
    before: "_Path | None"


def token_starts(text: str, tokens: Sequence[str]) -> list[int]:
    """For each token of a normalised text, the position of a character in the word it came from.

    A beam search matches as many of the tokens' first letters as it can, in order: 봤다 keeps only
    the ㅂ of 보다.
    """
    if not tokens:
        return []
    if "".join(tokens) == text.replace(" ", ""):
        characters = [at for at, character in enumerate(text) if character != " "]
        return [characters[at] for at in list(accumulate(map(len, tokens), initial=0))[:-1]]
    letters = list(map(_letters, text))
    paths = [_Path(0, 0, None, None)]
    for token in tokens:
        ends = [path.end for path in paths]
        longer = [_Path(path.score, path.end, None, path) for path in paths]
        for start, end, points in _matches(text, letters, token, ends):
            path = paths[bisect_right(ends, start) - 1]
            longer.append(_Path(path.score + points, end, start, path))
        paths = _pruned(longer)
    steps = [paths[-1]]
    while before := steps[-1].before:
        steps.append(before)
    return list(_starts(text, steps[-2::-1]))


def _pruned(paths: list[_Path]) -> list[_Path]:
    """In order of both end and score: a path that uses up more text must have earned more."""
    kept: list[_Path] = []
    for path in sorted(paths, key=lambda it: (it.end, -it.score)):
        if not kept or path.score > kept[-1].score:
            kept.append(path)
    return [path for path in kept if path.score >= kept[-1].score - _BEAM]


def _letters(text: str) -> str:
    return unicodedata.normalize("NFKD", text).lower()


def _matches(
    text: str, letters: list[str], token: str, ends: list[int]
) -> Iterator[tuple[int, int, float]]:
    """The start, end and points of each place after these ends that begins as the token does."""
    spelt = _letters(token)
    near = {at for end in ends for at in range(end, min(end + _NEAR, len(text)))}
    starts = sorted(at for at in near if letters[at][0] == spelt[0] and text[at] != " ")
    if (exact := text.find(token, ends[0], ends[0] + _FAR)) >= 0:
        starts.append(exact)
    for start in starts:
        span = slice(start, start + len(token))
        points = _shared_start(spelt, "".join(letters[span]))
        length = max(_shared_start(token, text[span]), 1)
        starts_word = not start or text[start - 1] == " "
        yield start, start + length, points + _WORD_START_BONUS * starts_word


def _shared_start(a: str, b: str) -> int:
    return sum(takewhile(bool, map(eq, a, b)))


def _starts(text: str, steps: list[_Path]) -> Iterator[int]:
    """A token that is not spelt takes a word that no token has, or else joins the one before."""
    words = [word.start() for word in re.finditer("[^ ]+", text)]
    spelt = [step.start for step in reversed(steps) if step.start is not None]
    at = -1
    for step in steps:
        if step.start is not None:
            at = spelt.pop()
        else:
            following = bisect_right(words, max(at, step.end - 1))
            next_taken = bisect_right(words, spelt[-1]) - 1 if spelt else len(words)
            at = words[following] if following < next_taken else max(at, 0)
        yield at
