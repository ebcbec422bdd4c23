"""Turning a cell of any type into text."""

import base64
import json
import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")
_PADDING = " \0\ufeff\u200b"


def cell_text(value: Any) -> str:
    """The value as a person would type it; nothing for a missing one."""
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, list | tuple | dict):
        return to_json(value)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError:
            return base64.b64encode(value).decode()
    return str(value)


def are_strings(values: Sequence[Any]) -> bool:
    return set(map(type, values)) <= {str}


def tidy(value: Any) -> str:
    """A name or label: composed, and free of padding that cannot be seen."""
    text = cell_text(value).strip().strip(_PADDING).strip()
    return text if text.isascii() else unicodedata.normalize("NFC", without_surrogates(text))


def without_surrogates(text: str) -> str:
    """JSON can hold half an emoji, which UTF-8 cannot."""
    return _SURROGATE.sub("\ufffd", text)


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else cell_text(value)


to_json = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
