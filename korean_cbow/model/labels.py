"""Finding a model's label under another spelling.

Python keeps a label's type, but files and command lines have only text.
"""

import re
from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np

_WHOLE = re.compile(r"(-?\d{1,30})(?:\.0*)?")
_TRUTHS = {"true": 1, "false": 0}


def label_finder(labels: Sequence[Any]) -> Callable[[Any], Any]:
    """A function that gives a label as `labels` has it: for "1", perhaps 1, 1.0 or True.

    A new label takes their type if that is a number's and it fits; any other stays as it is.
    """
    own = {label: label for label in labels}
    kind = type(labels[0]) if len(labels) else str
    by_number = {_number(label): label for label in own}

    def find(label: Any) -> Any:
        if label in own:
            return own[label]
        # Among strings, 1 and 01 are different labels.
        if (isinstance(label, str) and kind is str) or (number := _number(label)) is None:
            return label
        if kind is str and str(number) in own:
            return str(number)
        return by_number.get(number, kind(number) if kind in (int, float) else label)

    return find


def _number(label: Any) -> int | None:
    if isinstance(label, str):
        found = _WHOLE.fullmatch(label)
        return int(found[1]) if found else _TRUTHS.get(label.lower())
    is_whole = isinstance(label, Real | np.bool_) and float(label).is_integer()
    return int(label) if is_whole else None
