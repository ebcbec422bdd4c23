"""The tokenizers on offer, and making one from a name, a function or a model file's record."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from korean_cbow.charset import detect_encoding
from korean_cbow.errors import InputError, check_name, warn
from korean_cbow.messages import Message, Option
from korean_cbow.text.normalize import normalize
from korean_cbow.text.taggers.base import Tagger
from korean_cbow.text.taggers.function import Function, SplitFunction
from korean_cbow.text.taggers.hannanum import Hannanum
from korean_cbow.text.taggers.khaiii import Khaiii
from korean_cbow.text.taggers.kiwi import Kiwi
from korean_cbow.text.taggers.kkma import Kkma
from korean_cbow.text.taggers.komoran import Komoran
from korean_cbow.text.taggers.mecab import Mecab
from korean_cbow.text.taggers.okt import Okt
from korean_cbow.text.taggers.plain import Syllable, Whitespace
from korean_cbow.text.tokenizer import Tokenizer

TOKENIZERS: dict[str, type[Tagger]] = {
    "mecab": Mecab,
    "okt": Okt,
    "komoran": Komoran,
    "hannanum": Hannanum,
    "kkma": Kkma,
    "kiwi": Kiwi,
    "khaiii": Khaiii,
    "syllable": Syllable,
    "whitespace": Whitespace,
}
DEFAULT_TOKENIZER = "mecab"
CALLABLE = "callable"  # The name of any tokenizer made from a function.

WordList = Iterable[str] | str | os.PathLike[str]  # A file has one entry a line.

_SPACED_TAG = re.compile(r"(.+?)[ /,]+([A-Z]{2,})(?: -?[\d.]+)?")
_USER_WORD_TAG = "NNP"


def get_tokenizer(
    tokenizer: str | SplitFunction | Tokenizer = DEFAULT_TOKENIZER,
    *,
    user_words: WordList = (),
    stop_words: WordList = (),
    drop_punctuation: bool = False,
    keep_pos: str | Iterable[str] = (),
    norm: bool = False,
    stem: bool = False,
) -> Tokenizer:
    """A tokenizer by name, or around a function from a text to its tokens.

    Args:
        tokenizer: A name in `TOKENIZERS` or a function. A `Tokenizer` is returned as it is.
        user_words: Words to keep whole, as a list or a file. A tab and a tag may follow each.
        stop_words: Tokens to drop, as a list or a file.
        drop_punctuation: Drop tokens that are only punctuation.
        keep_pos: Keep only tokens whose tag starts with one of these: a list, or "NN,VV".
        norm: Have Okt mend chat spelling: 입니닼ㅋㅋ becomes 입니다ㅋㅋ.
        stem: Have Okt give verbs and adjectives in their dictionary form.
    """
    words = _read_word_list(Option("user_words"), user_words)
    stops = frozenset(_read_word_list(Option("stop_words"), stop_words))
    prefixes = keep_pos.replace(",", " ").split() if isinstance(keep_pos, str) else list(keep_pos)
    if isinstance(tokenizer, Tokenizer):
        if words or stops or drop_punctuation or prefixes or norm or stem:
            raise InputError(
                "{tokenizer} already has its options. Give its name with new ones.",
                tokenizer=repr(tokenizer),
            )
        return tokenizer

    name, function = (CALLABLE, tokenizer) if callable(tokenizer) else (tokenizer, None)
    if function is None:
        check_name("tokenizer", name, TOKENIZERS)
    tagger = TOKENIZERS.get(name, Function)
    tagger.check_installed()
    words, tags = _tagged_words(words, name, tagger), _tag_prefixes(prefixes, name, tagger)
    made = Tokenizer(
        name, tagger, function, words, stops, bool(drop_punctuation), tags, bool(norm), bool(stem)
    )
    _check_switches(made)
    return made


def tokenizer_from_config(
    config: Mapping[str, Any], tokenizer: SplitFunction | Tokenizer | None = None
) -> Tokenizer:
    """The tokenizer that `Tokenizer.config` described. A record never names code or a file."""
    name, options = config["name"], config["options"]
    if isinstance(tokenizer, Tokenizer) and name == CALLABLE:
        tokenizer = tokenizer.function
    if name == CALLABLE and not callable(tokenizer):
        raise InputError(
            "This model was trained with a tokenizer function, and a model file holds no code. "
            "Load it in Python and pass the function again: load(path, tokenizer=function)."
        )
    if name != CALLABLE and tokenizer is not None:
        raise InputError(
            "This model has its own tokenizer, {name}. Load it without {option.tokenizer}.",
            name=name,
        )
    # A string in place of a list would be opened as a file.
    lists = ("user_words", "stop_words", "keep_pos")
    flags = ("drop_punctuation", *TOKENIZERS.get(str(name), Function).switches)
    types = {**dict.fromkeys(lists, list), **dict.fromkeys(flags, bool)}
    if any(type(value) is not types.get(option) for option, value in options.items()):
        raise InputError("The model's tokenizer options are damaged, or from a newer korean-cbow.")

    made = get_tokenizer(name if tokenizer is None else tokenizer, **options)
    if (installed := made.config()["dictionary"]) != config["dictionary"]:
        warn(
            "This model was trained with {trained}, but {installed} is installed. "
            "Tokens may differ and cost accuracy: install that version, or train again.",
            trained=config["dictionary"],
            installed=installed,
        )
    return made


def _check_switches(tokenizer: Tokenizer) -> None:
    for switch in tokenizer.switches:
        if switch not in tokenizer.tagger_type.switches:
            raise InputError(
                "{switch} is an option of the {able} tokenizer, not of {name}. Choose {able} with "
                "{option.tokenizer}, or leave {switch} out.",
                switch=Option(switch),
                able=", ".join(name for name, it in TOKENIZERS.items() if switch in it.switches),
                name=tokenizer.name,
            )


def _tagged_words(entries: tuple[str, ...], name: str, tagger: type[Tagger]) -> tuple[str, ...]:
    if entries and not tagger.takes_user_words:
        able = ", ".join(other for other, kind in TOKENIZERS.items() if kind.takes_user_words)
        raise InputError(
            "The {name} tokenizer takes no user words. These do: {able}.", name=name, able=able
        )
    words = {}
    for entry in entries:
        word, tag, *_ = f"{entry}\t".split("\t")  # Kiwi's own lists have a score after the tag.
        if not tag and (spaced := _SPACED_TAG.fullmatch(word)) and spaced[2] in tagger.tags.split():
            word, tag = spaced[1], spaced[2]
        words[word] = tag or _USER_WORD_TAG
    for tag in set(words.values()):
        check_name(Message("{name} tag", name=name), tag, tagger.tags.split())
    return tuple(sorted(map("\t".join, words.items())))


def _tag_prefixes(prefixes: list[str], name: str, tagger: type[Tagger]) -> tuple[str, ...]:
    if prefixes and not tagger.tags:
        raise InputError(
            "{option.keep_pos} needs parts of speech, which {name} lacks. Try mecab.", name=name
        )
    tags = tagger.tags.split()
    for prefix in prefixes:
        if not (isinstance(prefix, str) and any(tag.startswith(prefix) for tag in tags)):
            check_name(Message("{name} tag", name=name), prefix, tags)
    return tuple(sorted(set(prefixes)))


def _read_word_list(name: Option, words: WordList) -> tuple[str, ...]:
    """The distinct entries, sorted, with each tab-separated field normalised like a text."""
    if isinstance(words, str | os.PathLike):
        words = _read_lines(name, Path(words))
    entries = list(words) if isinstance(words, Iterable) else [words]
    if wrong := [entry for entry in entries if not isinstance(entry, str)]:
        raise InputError(
            "{name} takes strings or a file's path, not {found:.60}.",
            name=name,
            found=repr(wrong[0]),
        )
    tidy = {"\t".join(filter(None, map(normalize, entry.split("\t")))) for entry in entries}
    return tuple(sorted(tidy - {""}))


def _read_lines(name: Option, path: Path) -> list[str]:
    if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on an overlong name.)
        raise InputError(
            "{name}: there is no file {path}. Give a file or a list of words.", name=name, path=path
        )
    data = path.read_bytes()
    try:
        return data.decode(detect_encoding(data, path)).lstrip("\ufeff").splitlines()
    except (UnicodeError, InputError) as error:
        raise InputError(
            "{name}: {path} is not UTF-8, UTF-16 or CP949 text. Save it as UTF-8.",
            name=name,
            path=path,
        ) from error
