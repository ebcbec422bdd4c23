"""Shielding a tagger from the input that makes it hang, raise or lose text."""

import re
from collections.abc import Iterator
from typing import ClassVar

from korean_cbow.text.taggers.base import Tagged, Tagger

# Runs of bare Hangul letters, such as ㅋㅋ, and each character past 16 bits, such as an emoji.
LETTERS_AND_EMOJI = (
    r"[\u1100-\u11ff\u3130-\u318f\ua960-\ua97f\ud7a4-\ud7ff]+|[\U00010000-\U0010ffff]"
)


class GuardedTagger(Tagger):
    """Hands `analyze` only short, non-blank pieces, and keeps whatever it cannot analyse."""

    is_slow = True
    longest_piece: ClassVar[int] = 500  # Characters. It bounds the time of one call.
    longest_run: ClassVar[int] = 60  # Characters without a space.
    withheld: ClassVar[re.Pattern[str] | None] = None  # A match becomes a token as it is.
    unknown_tag: ClassVar[str]

    def analyze(self, piece: str) -> Tagged:
        """The library's own analysis; empty if it failed."""
        raise NotImplementedError

    def pos(self, text: str) -> Tagged:
        tagged: Tagged = []
        done = 0
        for match in self.withheld.finditer(text) if self.withheld else ():
            tagged += self._in_pieces(text[done : match.start()])
            tagged.append((match[0], self.unknown_tag))
            done = match.end()
        tagged += self._in_pieces(text[done:])
        return tagged

    def _in_pieces(self, text: str) -> Iterator[tuple[str, str]]:
        for piece in pieces(text, self.longest_piece, self.longest_run):
            found = [(" ".join(token.split()), tag) for token, tag in self.analyze(piece)]
            found = [pair for pair in found if pair[0]]
            yield from found or [(word, self.unknown_tag) for word in piece.split()]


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
