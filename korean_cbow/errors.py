"""The error that users can fix, and the messages that several modules share."""

import warnings
from collections.abc import Collection
from difflib import get_close_matches
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from korean_cbow.messages import Message, as_message


class InputError(ValueError):
    """Bad input or options. The message gives the cause and the fix; the command line exits 2.

    It takes a template with its fields, or a `Message`. The facts stay in `message.fields`.
    """

    def __init__(self, message: str | Message, /, **fields: Any) -> None:
        self.message = as_message(message, **fields)
        super().__init__(str(self.message))

    def __str__(self) -> str:
        return str(self.message)  # The front end that shows it may not be the one that raised it.

    def __reduce__(self) -> tuple[Any, ...]:
        # Not through __init__, which would take the worded message for a template.
        return ValueError.__new__, (type(self), *self.args), vars(self)


class ConflictError(InputError):
    """What was to be changed is no longer as the caller last saw it."""


def warn(message: str | Message, /, **fields: Any) -> None:
    warnings.warn(str(as_message(message, **fields)), stacklevel=3)


def check_name(kind: str | Message, name: object, valid: Collection[str]) -> None:
    """Refuse a name that is not among the valid ones, listing them."""
    if isinstance(name, str) and name in valid:
        return
    close = get_close_matches(str(name), list(valid), n=1)
    hint = Message(" Did you mean {name!r}?", name=close[0]) if close else ""
    facts = {"kind": as_message(kind), "name": name, "valid": ", ".join(valid) or Message("none")}
    raise InputError("Unknown {kind} {name!r}.{hint} Valid names: {valid}.", hint=hint, **facts)


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            "This needs the '{extra}' extra ({module} is not installed). "
            'In the korean-cbow folder, run: pip install ".[{extra}]"',
            extra=extra,
            module=error.name,
        ) from error


def has_gensim() -> bool:
    return find_spec("gensim") is not None  # Importing it would take a second.
