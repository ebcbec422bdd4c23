"""Turning the cells of a label column into labels."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_LABELS
from korean_cbow.tables.cells import are_strings, cell_text, tidy

# What a cell holds: text, or the items of a list.
LabelCell = str | tuple[str, ...]
_WHOLE_NUMBER = re.compile(r"(-?\d+)\.0+")
_PRINTED_LIST = re.compile(r"""\[\s*(?:(?:'[^']*'|"[^"]*"|-?[\d.]+)[\s,]*)*+\]""")
_PRINTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|(-?[\d.]+)""")
_ROWS_TO_TELL_AN_ID = 20


def label_cells(values: Sequence[Any]) -> Sequence[LabelCell]:
    """The cells in a form that can be hashed, so that each different one is read only once."""
    if are_strings(values):
        return values
    return [tuple(map(cell_text, v)) if isinstance(v, list) else cell_text(v) for v in values]


def clean_label(cell: str) -> str:
    """Spreadsheets and pandas turn the label 1 into 1.0."""
    label = tidy(cell)
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(label)) else label


def split_labels(cell: LabelCell, *, at_commas: bool) -> tuple[str, ...] | None:
    """The labels in a cell. None for a blank cell; an empty list says that no label applies."""
    if isinstance(cell, tuple):
        items: Sequence[str] = cell
    elif not (text := tidy(cell)):
        return None
    elif _PRINTED_LIST.fullmatch(text) and (at_commas or "," in text or not text[1].isdecimal()):
        items = ["".join(groups) for groups in _PRINTED_ITEM.findall(text)]
    else:
        items = text.split(",") if at_commas else [text]
    return tuple(dict.fromkeys(filter(None, map(clean_label, items))))


def find_combination(labels: Collection[str]) -> str | None:
    """A label that is plainly several: most that hold commas are made of parts that recur."""
    parts = {label: {part.strip() for part in label.split(",")} for label in labels}
    uses = Counter(part for label in labels for part in parts[label])
    joined = [label for label in labels if len(parts[label]) > 1]
    shared = [label for label in joined if all(uses[part] > 1 for part in parts[label])]
    return shared[0] if len(shared) * 2 > len(joined) else None


def check_label_count(count: int, rows: int, where: str) -> None:
    if rows >= _ROWS_TO_TELL_AN_ID and count > 0.9 * rows:
        raise InputError(
            f"{where} has {count:,} different values in {rows:,} rows, so it looks like an id "
            "or a text, not a label. Choose another with --label-column."
        )
    if count > MAX_LABELS:
        raise InputError(
            f"{where} has {count:,} different labels; the limit is {MAX_LABELS:,}. If it is an "
            "id, choose another with --label-column; otherwise merge rare labels."
        )
