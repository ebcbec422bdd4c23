"""A tagger with its settings: the one type that turns texts into tokens."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, Self

from korean_cbow.errors import InputError
from korean_cbow.text.normalize import normalize, normalize_all
from korean_cbow.text.taggers.base import Tagged, Tagger
from korean_cbow.text.taggers.function import Function, SplitFunction

OPTIONS = ("user_words", "stop_words", "drop_punctuation", "keep_pos")


@dataclass(frozen=True, repr=False)
class Tokenizer:
    """Normalises texts, splits them and filters the tokens. `get_tokenizer` makes one."""

    name: str
    tagger_type: type[Tagger]
    function: SplitFunction | None = None
    user_words: tuple[str, ...] = ()
    stop_words: frozenset[str] = frozenset()
    drop_punctuation: bool = False
    keep_pos: tuple[str, ...] = ()

    def morphs(self, text: str) -> list[str]:
        """The tokens of one text."""
        return _split(self._tabbed(normalize(text)))

    def pos(self, text: str) -> Tagged:
        """Each token with its part of speech, in the tagger's own tag set."""
        if not self.tagger_type.tags:
            raise InputError(f"The {self.name} tokenizer has no parts of speech. Use mecab.")
        return [pair for pair in self._tagger.pos(normalize(text)) if self._keeps(*pair)]

    def nouns(self, text: str) -> list[str]:
        """The tokens that are nouns."""
        return [token for token, tag in self.pos(text) if tag.startswith(self._tagger.noun_tags)]

    def morphs_all(self, texts: Iterable[str]) -> list[list[str]]:
        """The tokens of each text."""
        return [_split(line) for line in self.tabbed_all(texts)]

    def tabbed_all(self, texts: Iterable[str]) -> list[str]:
        """Each text's tokens joined by tabs, which is far cheaper to hold and send than lists."""
        return self._tabbed_chunk(list(texts))

    @property
    def keeps_characters(self) -> bool:
        """Whether the tokens, joined, are always the normalised text without its spaces."""
        return self.tagger_type.keeps_characters and not self._filters

    def config(self) -> dict[str, Any]:
        """What a model file records; `tokenizer_from_config` reads it back."""
        return {
            "name": self.name,
            "options": self._options(),
            "dictionary": _versions(self.tagger_type.packages),
        }

    def __repr__(self) -> str:
        return f"Tokenizer({self.function or self.name!r})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tagger"}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # Immutable, and a user's function may not bear copying.

    @cached_property
    def _tagger(self) -> Tagger:
        return Function(self.function) if self.function else self.tagger_type({})

    @property
    def _filters(self) -> bool:
        return bool(self.stop_words or self.drop_punctuation or self.keep_pos)

    def _options(self) -> dict[str, Any]:
        values = {name: getattr(self, name) for name in OPTIONS if getattr(self, name)}
        return {name: value if value is True else sorted(value) for name, value in values.items()}

    def _keeps(self, token: str, tag: str = "") -> bool:
        if token in self.stop_words or (self.keep_pos and not tag.startswith(self.keep_pos)):
            return False
        return not (self.drop_punctuation and all(unicodedata.category(c)[0] == "P" for c in token))

    def _tabbed(self, text: str) -> str:
        if self.keep_pos:
            return "\t".join(pair[0] for pair in self._tagger.pos(text) if self._keeps(*pair))
        line = self._tagger.tabbed(text)
        return "\t".join(filter(self._keeps, _split(line))) if self._filters else line

    def _tabbed_chunk(self, texts: Sequence[str]) -> list[str]:
        return list(map(self._tabbed, normalize_all(texts)))


def _split(line: str) -> list[str]:
    return line.split("\t") if line else []


@cache
def _versions(packages: tuple[str, ...]) -> str:
    if not packages:
        return ""
    from importlib.metadata import version

    return ", ".join(f"{package} {version(package)}" for package in packages)
