"""The tokenizers on offer, and making one from a name, a function or a model file's record."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from korean_cbow.errors import InputError, check_name
from korean_cbow.text.taggers.base import Tagger
from korean_cbow.text.taggers.function import Function, SplitFunction
from korean_cbow.text.taggers.mecab import Mecab
from korean_cbow.text.taggers.plain import Syllable, Whitespace
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.text.word_lists import WordList, read_word_list

TOKENIZERS: dict[str, type[Tagger]] = {
    "mecab": Mecab,
    "syllable": Syllable,
    "whitespace": Whitespace,
}
DEFAULT_TOKENIZER = "mecab"
CALLABLE = "callable"  # The name of any tokenizer made from a function.


def get_tokenizer(
    tokenizer: str | SplitFunction | Tokenizer = DEFAULT_TOKENIZER,
    *,
    user_words: WordList = (),
    stop_words: WordList = (),
    drop_punctuation: bool = False,
    keep_pos: str | Iterable[str] = (),
) -> Tokenizer:
    """A tokenizer by name, or around a function from a text to its tokens."""
    if isinstance(tokenizer, Tokenizer):
        return tokenizer
    options: dict[str, Any] = {
        "user_words": read_word_list("user_words", user_words),
        "stop_words": frozenset(read_word_list("stop_words", stop_words)),
        "drop_punctuation": bool(drop_punctuation),
        "keep_pos": tuple(sorted(keep_pos)),
    }
    if callable(tokenizer):
        return Tokenizer(CALLABLE, Function, tokenizer, **options)
    check_name("tokenizer", tokenizer, TOKENIZERS)
    return Tokenizer(tokenizer, TOKENIZERS[tokenizer], **options)


def tokenizer_from_config(
    config: Mapping[str, Any], tokenizer: SplitFunction | None = None
) -> Tokenizer:
    """The tokenizer that `Tokenizer.config` described. A record never names code to run."""
    if config["name"] == CALLABLE and tokenizer is None:
        raise InputError("This model needs its tokenizer function: load(path, tokenizer=function).")
    made = get_tokenizer(tokenizer or config["name"], **config["options"])
    if made.config()["dictionary"] != config["dictionary"]:
        warnings.warn("The dictionary differs.", stacklevel=2)
    return made
