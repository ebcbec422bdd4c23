"""The tokenizer's options, shared by every command that takes a tokenizer."""

from dataclasses import astuple, dataclass
from pathlib import Path

from cyclopts import Parameter

from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.text.tokenizers import get_tokenizer


@Parameter(name="*", group="Tokenizer")
@dataclass(frozen=True, kw_only=True)
class TokenizerOptions:
    user_words: Path | None = None
    """A file of words to keep whole, one a line (mecab, kiwi, komoran)."""
    stop_words: Path | None = None
    """A file of tokens to drop, one a line."""
    drop_punctuation: bool = False
    """Drop tokens that are only punctuation."""
    keep_pos: str | None = None
    """Keep only tokens whose tag starts with one of these, such as NN,VV,VA."""

    @property
    def any_set(self) -> bool:
        return any(astuple(self))

    def build(self, name: str) -> Tokenizer:
        return get_tokenizer(
            name,
            user_words=self.user_words or (),
            stop_words=self.stop_words or (),
            drop_punctuation=self.drop_punctuation,
            keep_pos=self.keep_pos or (),
        )
