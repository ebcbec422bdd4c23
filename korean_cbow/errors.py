"""The error that users can fix, and the messages that several modules share."""

import warnings
from collections.abc import Collection
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from korean_cbow.messages import Message


class InputError(ValueError):
    """Bad input or options. The message gives the cause and the fix; the command line exits 2."""

    def __init__(self, message: str | Message, /, **fields: Any) -> None:
        self.message = message if isinstance(message, Message) else Message(message, **fields)
        super().__init__(self.message)


def warn(message: str | Message, /, **fields: Any) -> None:
    warnings.warn(str(InputError(message, **fields)), stacklevel=3)


def check_name(kind: str, name: object, valid: Collection[str]) -> None:
    """Refuse a name that is not among the valid ones, listing them."""
    if isinstance(name, str) and name in valid:
        return
    close = get_close_matches(str(name), list(valid), n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise InputError(f"Unknown {kind} {name!r}.{hint} Valid names: {', '.join(valid) or 'none'}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"This needs the '{extra}' extra ({error.name} is not installed). "
            f'In the korean-cbow folder, run: pip install ".[{extra}]"'
        ) from error


def has_gensim() -> bool:
    return find_spec("gensim") is not None  # Importing it would take a second.


def require_gensim(what: str, otherwise: str) -> None:
    """Refuse `what` where gensim is absent. `otherwise` is a way round that needs no gensim."""
    if not has_gensim():
        raise InputError(
            f"{what} needs gensim, which is not installed. It comes with korean-cbow on Python "
            f"3.11 to 3.13, so install korean-cbow under one of those, or {otherwise}."
        )
