"""A tagger with its settings: the one type that turns texts into tokens."""

import gc
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from threading import Lock
from typing import Any, Self

from korean_cbow.errors import InputError
from korean_cbow.text.normalize import normalize, normalize_all
from korean_cbow.text.taggers.base import Tagged, Tagger, Work
from korean_cbow.text.taggers.function import Function, SplitFunction

_SMALL_BATCH = 10_000  # Characters. Smaller batches skip workers, progress and the cache.
_starting = Lock()

SWITCHES = ("norm", "stem")  # The options that change how a tagger spells its tokens.
_OPTIONS = ("user_words", "stop_words", "drop_punctuation", "keep_pos", *SWITCHES)


@dataclass(frozen=True, repr=False)
class Tokenizer:
    """Normalises texts, splits them and filters the tokens. `get_tokenizer` makes one."""

    name: str
    tagger_type: type[Tagger]
    function: SplitFunction | None = None
    user_words: tuple[str, ...] = ()  # Each is a word, a tab and a tag.
    stop_words: frozenset[str] = frozenset()
    drop_punctuation: bool = False
    keep_pos: tuple[str, ...] = ()
    norm: bool = False
    stem: bool = False

    def morphs(self, text: str) -> list[str]:
        """The tokens of one text."""
        return _split(self._tabbed(normalize(checked_text(text))))

    def pos(self, text: str) -> Tagged:
        """Each token with its part of speech, in the tagger's own tag set."""
        self._require_tags()
        return self._tagged(normalize(checked_text(text)))

    def nouns(self, text: str) -> list[str]:
        """The tokens that are nouns."""
        return self._nouns(self.pos(text))

    def roots(self, word: str) -> list[str]:
        """A word's tokens without its particles and endings, where the tagger can tell them."""
        if not self.tagger_type.tags:
            return self.morphs(word)
        grammar = self.tagger_type.grammar_tags
        return [token for token, tag in self.pos(word) if not tag.startswith(grammar)]

    def tabbed_all(self, texts: Iterable[str]) -> list[str]:
        """Each text's tokens joined by tabs, which is far cheaper to hold and send than lists."""
        return list(self._batch(self._token_lines, texts))

    def morphs_all(self, texts: Iterable[str]) -> list[list[str]]:
        """`morphs` of each text, on all cores."""
        with _collector_paused():
            return list(map(_split, self._batch(self._token_lines, texts)))

    def pos_all(self, texts: Iterable[str]) -> list[Tagged]:
        """`pos` of each text, on all cores."""
        self._require_tags()
        rows = map(_split, self._batch(self._tagged_lines, texts))
        return [list(zip(row[::2], row[1::2], strict=True)) for row in rows]

    def nouns_all(self, texts: Iterable[str]) -> list[list[str]]:
        """`nouns` of each text, on all cores."""
        return [self._nouns(tagged) for tagged in self.pos_all(texts)]

    @cached_property
    def keeps_characters(self) -> bool:
        """Whether the tokens, joined, are always the normalised text without its spaces."""
        return self.tagger_type.keeps_characters and not self._options()

    @property
    def switches(self) -> tuple[str, ...]:
        """Those of `SWITCHES` that are on."""
        return tuple(name for name in SWITCHES if getattr(self, name))

    def config(self) -> dict[str, Any]:
        """What a model file records; `tokenizer_from_config` reads it back."""
        options = {name: it if it is True else sorted(it) for name, it in self._options().items()}
        dictionary = ", ".join(map(_version, self.tagger_type.packages))
        return {"name": self.name, "options": options, "dictionary": dictionary}

    def __repr__(self) -> str:
        options = (
            f"{name}=<{len(value)} words>" if name.endswith("_words") else f"{name}={value!r}"
            for name, value in self._options().items()
        )
        return f"Tokenizer({', '.join([repr(self.function or self.name), *options])})"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_tagger"}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # It is immutable, and a user's function may not bear copying.

    @cached_property
    def _tagger(self) -> Tagger:
        if self.function is not None:
            return Function(self.function)
        with _starting:
            return _shared_tagger(self.tagger_type, self.user_words, self.switches)  # type: ignore[arg-type]

    def _require_tags(self) -> None:
        """Refuse to go on if the tagger knows no parts of speech."""
        if not self.tagger_type.tags:
            raise InputError(
                "The {name} tokenizer gives no parts of speech or nouns. Choose a tagger, such as "
                "mecab.",
                name=self.name,
            )

    def _options(self) -> dict[str, Any]:
        return {name: value for name in _OPTIONS if (value := getattr(self, name))}

    def _keeps(self, token: str) -> bool:
        if self.drop_punctuation and all(unicodedata.category(c)[0] == "P" for c in token):
            return False
        return token not in self.stop_words

    def _tagged(self, text: str) -> Tagged:
        tagged, wanted = self._tagger.pos(text), self.keep_pos or ""
        return [
            (token, tag) for token, tag in tagged if tag.startswith(wanted) and self._keeps(token)
        ]

    def _tabbed(self, text: str) -> str:
        if self.keep_pos:
            return "\t".join(token for token, _ in self._tagged(text))
        line = self._tagger.tabbed(text)
        if self.stop_words or self.drop_punctuation:
            return "\t".join(filter(self._keeps, _split(line)))
        return line

    def _nouns(self, tagged: Tagged) -> list[str]:
        return [token for token, tag in tagged if tag.startswith(self.tagger_type.noun_tags)]

    def _token_lines(self, texts: Sequence[str]) -> list[str]:
        tabbed = self._tabbed if self._options() else self._tagger.tabbed
        return list(map(tabbed, normalize_all(texts)))

    def _tagged_lines(self, texts: Sequence[str]) -> list[str]:
        return ["\t".join(map("\t".join, self._tagged(text))) for text in normalize_all(texts)]

    def _batch(self, work: Work, texts: Iterable[str]) -> Iterable[str]:
        if isinstance(texts, str):
            raise InputError("Expected a list of texts, not one string. Put it in a list.")
        texts = list(map(checked_text, texts))
        if sum(map(len, texts)) < _SMALL_BATCH:
            return work(texts)
        from korean_cbow.text.batches import run_batch  # One sentence should not pay for this.

        return run_batch(work, texts, self.tagger_type, f"{work.__name__} {self.config()}")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Lists of strings hold no cycles, and scanning them as they pile up slows the workers."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise InputError(
            "A text must be a string, not {found:.60}. Drop or fill missing values.",
            found=repr(text),
        )
    return text


def _split(line: str) -> list[str]:
    return line.split("\t") if line else []


@lru_cache(maxsize=16)
def _shared_tagger(
    tagger_type: type[Tagger], user_words: tuple[str, ...], switches: tuple[str, ...]
) -> Tagger:
    words = dict(entry.split("\t") for entry in user_words)
    with tagger_type.starting():
        return tagger_type(words, **dict.fromkeys(switches, True))


@cache
def _version(package: str) -> str:
    from importlib.metadata import distributions

    return f"{package} {next((found.version for found in distributions(name=package)), 'unknown')}"
