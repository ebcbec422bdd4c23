"""What the tokenizer asks of a tagger."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

Tagged = list[tuple[str, str]]


class Tagger:
    """Splits normalised text, which may be empty. Any thread may call it.

    A subclass writes `pos`, or `tabbed` if it has no tags, and imports its library in `__init__`.
    Tokens are never empty and hold no whitespace but single inner spaces.
    """

    packages: ClassVar[tuple[str, ...]] = ()  # Their versions identify the dictionary.
    tags: ClassVar[Sequence[str]] = ()
    noun_tags: ClassVar[tuple[str, ...]] = ()  # Prefixes.
    takes_user_words: ClassVar[bool] = False
    keeps_characters: ClassVar[bool] = False  # The tokens, joined, are the text without spaces.
    holds_gil: ClassVar[bool] = False  # Large batches then go to other processes.
    is_slow: ClassVar[bool] = False  # Batches are then cached on disk.

    def __init__(self, user_words: Mapping[str, str]) -> None:
        """Start the tagger, with words to keep whole and the tag of each."""

    def pos(self, text: str) -> Tagged:
        """Each token with its part of speech."""
        raise NotImplementedError

    def tabbed(self, text: str) -> str:
        """The tokens, joined by tabs."""
        return "\t".join(token for token, _ in self.pos(text))
