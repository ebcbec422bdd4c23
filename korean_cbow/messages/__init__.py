"""What the package says to people, in their language and in the terms of their front end.

The English is written where it is said. The Korean is in ko.po, which scripts/translations.py
renews and compiles to ko.mo.
"""

import gettext
import locale
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

LANGUAGES = ("ko", "en")
REPORT_LANGUAGE = "ko"  # A report is passed on to readers whose system is not the writer's.

# Ours, then those that gettext reads, in its order.
_VARIABLES = ("KOREAN_CBOW_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_language = ContextVar[str | None]("language", default=None)


def as_parameter(option: str) -> str:
    return "header=False" if option == "no_header" else option


_spell_option = ContextVar[Callable[[str], object]]("spell_option", default=as_parameter)


class Message:
    """An English template with its facts, worded only when it is shown.

    `{option.text_column}` in a template is that option as the front end spells it. A field may be
    another `Message`, and is never read as a template.
    """

    def __init__(self, template: str, /, **fields: Any) -> None:
        self.template, self.fields = template, fields

    def __str__(self) -> str:
        return translate(self.template).format(option=_Options(), **self.fields)


class Term(Message):
    """A word that programs know in English, such as a `reason`, as it is shown to a person."""

    def __str__(self) -> str:
        return translate(self.template)


class Option(Message):
    """An option that is known only at run time, as a field."""

    def __str__(self) -> str:
        return str(_spell_option.get()(self.template))


class _Options:
    def __getattr__(self, name: str) -> Option:
        return Option(name)


class Joined(Message):
    """Its `items`, each translated when shown, with the template between them as it stands."""

    def __str__(self) -> str:
        return self.template.join(map(str, self.fields["items"]))


def as_message(message: str | Message, /, **fields: Any) -> Message:
    """For functions that take either a template with its fields or a ready message."""
    return message if isinstance(message, Message) else Message(message, **fields)


def listed(items: Sequence[object], most: int = 5) -> str:
    """The first few items, as a field."""
    return ", ".join(map(str, items[:most])) + ", ..." * (len(items) > most)


def translate(text: str) -> str:
    """The text in the current language; as it is, if the catalogue lacks it."""
    return catalogue().gettext(text) if text and current_language() == "ko" else text


@cache
def catalogue() -> gettext.GNUTranslations:
    with Path(__file__).with_name("ko.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def current_language(default: str | None = None) -> str:
    """The one that `speaking` chose, else `default`, else that of the environment."""
    name = _language.get() or default or next(filter(None, map(os.environ.get, _VARIABLES)), "")
    if not name and sys.platform == "win32":  # It keeps the display language in no variable.
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return "ko" if name.lower().startswith("ko") else "en"


@contextmanager
def speaking(
    language: str | None, spell_option: Callable[[str], object] = as_parameter
) -> Iterator[None]:
    """Word messages for one front end, in this thread or task alone.

    `spell_option` takes a Python parameter's name. With no `language`, the environment decides.
    """
    tokens = _language.set(language), _spell_option.set(spell_option)
    try:
        yield
    finally:
        _language.reset(tokens[0])
        _spell_option.reset(tokens[1])
