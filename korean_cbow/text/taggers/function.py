"""A user's own function as a tagger."""

from collections.abc import Callable, Iterable
from threading import RLock

from korean_cbow.errors import InputError
from korean_cbow.text.taggers.base import Tagger

SplitFunction = Callable[[str], Iterable[str]]

_one_at_a_time = RLock()  # Users pass methods of taggers that are not safe under threads.


class Function(Tagger):
    def __init__(self, split: SplitFunction) -> None:
        self._split = split

    def tabbed(self, text: str) -> str:
        if not text:
            return ""
        with _one_at_a_time:
            result = self._split(text)
            is_list = isinstance(result, Iterable) and not isinstance(result, str)
            tokens = list(result) if is_list else []
        if not is_list or not all(isinstance(token, str) for token in tokens):
            raise InputError(
                "A tokenizer function must return a list of strings, not {found:.60}.",
                found=repr(result),
            )
        return "\t".join(filter(None, (" ".join(token.split()) for token in tokens)))
