"""Shielding a tagger from the input that makes it hang, raise or lose text."""

import re
from typing import ClassVar

from korean_cbow.text.taggers.base import Tagged, Tagger
from korean_cbow.text.taggers.pieces import pieces

# Runs of bare Hangul letters, such as ㅋㅋ, and each character past 16 bits, such as an emoji.
LETTERS_AND_EMOJI = re.compile(r"([\u1100-\u11ff\u3130-\u318f]+|[\U00010000-\U0010ffff])")


class GuardedTagger(Tagger):
    """Hands `analyze` only short, non-blank pieces, and keeps whatever it cannot analyse."""

    is_slow = True
    longest_piece: ClassVar[int] = 500
    longest_run: ClassVar[int] = 60  # Characters without a space.
    withheld: ClassVar[re.Pattern[str] | None] = None  # Matches become tokens, unanalysed.
    unknown_tag: ClassVar[str]

    def analyze(self, piece: str) -> Tagged:
        """The library's own analysis; empty if it failed."""
        raise NotImplementedError

    def pos(self, text: str) -> Tagged:
        tagged: Tagged = []
        for index, part in enumerate(self.withheld.split(text) if self.withheld else [text]):
            if index % 2:
                tagged.append((part, self.unknown_tag))
                continue
            for piece in pieces(part, self.longest_piece, self.longest_run):
                found = [(" ".join(token.split()), tag) for token, tag in self.analyze(piece)]
                found = [pair for pair in found if pair[0]]
                tagged += found or [(word, self.unknown_tag) for word in piece.split()]
        return tagged
