"""khaiii, which users build from source."""

import atexit
import locale
from collections.abc import Mapping
from importlib.util import find_spec
from threading import Lock

from korean_cbow.errors import InputError
from korean_cbow.text.taggers.base import SEJONG_TAGS, Tagged
from korean_cbow.text.taggers.guarded import GuardedTagger


class Khaiii(GuardedTagger):
    packages = ("khaiii",)
    tags = f"{SEJONG_TAGS} SP SS SO SW SWK ZN ZV ZZ"
    unknown_tag = "ZZ"
    needs_processes = True
    longest_run = 500

    @classmethod
    def check_installed(cls) -> None:
        found = find_spec("khaiii")
        if found is None or found.origin is None:  # A source folder of that name has no origin.
            raise InputError(
                "khaiii is not installed, and pip does not offer it. Build it from "
                "https://github.com/kakao/khaiii, or choose another tokenizer, such as mecab."
            )

    def __init__(self, user_words: Mapping[str, str]) -> None:
        import khaiii

        _check_locale()
        self._api = khaiii.KhaiiiApi()
        atexit.register(self._api.close)  # Left until later, closing prints a traceback.
        self._one_at_a_time = Lock()

    def analyze(self, piece: str) -> Tagged:
        with self._one_at_a_time:
            words = self._api.analyze(piece)
        return [(morph.lex, morph.tag) for word in words for morph in word.morphs]


def _check_locale() -> None:
    """Without this locale khaiii aborts the whole process."""
    current = locale.setlocale(locale.LC_COLLATE)
    try:
        locale.setlocale(locale.LC_COLLATE, "en_US.UTF-8")
    except locale.Error as error:
        raise InputError(
            "khaiii needs the locale en_US.UTF-8. On Debian or Ubuntu, install the locales "
            "package and run: localedef -i en_US -f UTF-8 en_US.UTF-8"
        ) from error
    locale.setlocale(locale.LC_COLLATE, current)
