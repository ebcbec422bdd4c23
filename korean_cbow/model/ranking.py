"""Each text's likeliest labels, for `top`."""

from numbers import Integral
from typing import Any

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.text.stream import Columns

_PREFIX = "top_"
_NONE = np.array(None)


def check_top(top: int | None) -> None:
    if top is not None and (isinstance(top, bool) or not isinstance(top, Integral) or top < 1):
        raise InputError("{option.top} must be a whole number from 1, not {top!r}.", top=top)


def ranked_columns(
    labels: np.ndarray, probabilities: np.ndarray, known: np.ndarray, top: int
) -> Columns:
    """`top_1_label`, `top_1_probability` and so on, from (texts, labels) probabilities.

    Texts that are not `known` get None, since theirs are only the priors.
    """
    left, rows, columns = probabilities.copy(), np.arange(len(probabilities)), {}
    for rank in range(1, min(top, len(labels)) + 1):  # For a few ranks, faster than sorting.
        best = left.argmax(axis=1)
        for name, values in (("label", labels[best]), ("probability", left[rows, best].round(6))):
            columns[f"{_PREFIX}{rank}_{name}"] = np.where(known, values, _NONE).tolist()
        left[rows, best] = -1
    return columns


def nested_ranks(columns: Columns) -> Columns:
    """For JSON: the ranks' columns as one, `top`, with a list of objects for each text."""
    ranks = [values for name, values in columns.items() if name.startswith(_PREFIX)]
    if not ranks:
        return columns
    others = {name: values for name, values in columns.items() if not name.startswith(_PREFIX)}
    return others | {"top": list(map(_objects, zip(*ranks, strict=True)))}


def _objects(row: tuple[Any, ...]) -> list[dict[str, Any]]:
    pairs = zip(row[::2], row[1::2], strict=True)
    return [{"label": label, "probability": p} for label, p in pairs if p is not None]
