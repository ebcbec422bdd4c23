"""Turning the cells of a label column into labels, star ratings included."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain
from typing import Any

from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_LABELS
from korean_cbow.messages import Term
from korean_cbow.tables.cells import are_strings, cell_text, tidy
from korean_cbow.tables.layout.columns import Columns
from korean_cbow.tables.layout.names import (
    BY_MODEL,
    LABEL_NAMES,
    is_labelled_by,
    is_other_name,
    name_rank,
)
from korean_cbow.tables.layout.profile import NESTED, NUMBER
from korean_cbow.tables.layout.ratings import RatingScale

LabelCell = str | tuple[str, ...]  # Text, or the items of a list.
_Items = tuple[str, ...] | None
_EXCEL_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
_FLOAT = re.compile(r"-?(?:0|[1-9]\d{0,14})\.0+|-?\d(?:\.\d+)?[eE]\+0\d")
_PRINTED_LIST = re.compile(r"""\[\s*(?:(?:'[^']*'|"[^"]*"|-?[\d.]+)[\s,]*)*+\]""")
_PRINTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|(-?[\d.]+)""")
_CHOICES = re.compile(r'\{\s*"choices"\s*:\s*(\[[^[\]{}]*\])\s*\}')  # As Label Studio writes.
_JOINERS = "#;|"  # Between labels, as doccano and forms write them; but also within one label.


def label_cells(columns: Columns, at: int) -> Sequence[Any]:
    """In a file that `label` wrote, the model's own answers count as blank."""
    cells = columns.sample.values(at)
    if not any(map(is_labelled_by, columns.names[at + 1 : at + 2])):
        return cells
    pairs = zip(cells, columns.sample.values(at + 1), strict=True)
    return [None if tidy(source) == BY_MODEL else cell for cell, source in pairs]


class LabelColumn:
    """A column's labels. Each different cell is read only once."""

    def __init__(self, values: Sequence[Any], scale: RatingScale | None, multi_label: bool) -> None:
        self.multi_label = multi_label
        self.cells: Sequence[LabelCell] = values if are_strings(values) else list(map(_key, values))
        self.labels: dict[LabelCell, tuple[str, ...]] = {}
        self.faults: dict[LabelCell, Term] = {}  # Why a cell gives no label.
        different = dict.fromkeys(self.cells)
        joiner = _find_joiner([tidy(cell) for cell in different if isinstance(cell, str)])
        items = {cell: _split(cell, "," * multi_label + joiner) for cell in different}
        for cell, listed in _marked_places(items).items():
            found = listed and tuple(dict.fromkeys(listed))
            if found is None or not (found or multi_label):
                self.faults[cell] = Term("blank label")
            elif cell in _EXCEL_ERRORS:
                self.faults[cell] = Term("spreadsheet error as label")
            elif scale is None:
                self.labels[cell] = found
            elif not scale.reads(rating := ",".join(found)):
                self.faults[cell] = Term("not a rating")
            elif (label := scale.label(rating)) is None:
                self.faults[cell] = Term("rating left out")
            else:
                self.labels[cell] = (label,)

    def find_several(self, cells: Sequence[LabelCell]) -> str | None:
        """An example of these cells that holds several labels, if one plainly does."""
        used = [self.labels[cell] for cell in dict.fromkeys(cells) if cell in self.labels]
        several = (",".join(found) for found in used if found[1:])
        return next(several, _find_combination(dict.fromkeys(chain.from_iterable(used))))

    def take(self, cells: Sequence[LabelCell], columns: Columns, at: int) -> list[Any]:
        """The labels of the kept cells, unless the column cannot be what the user meant."""
        used = {cell: self.labels[cell] for cell in dict.fromkeys(cells)}
        different = dict.fromkeys(label for found in used.values() for label in found)
        count, rows = len(different), len(cells)
        facts = {"file": columns.file, "column": columns.title(at), "count": count, "rows": rows}
        if any(label.startswith(NESTED) for label in different):
            raise InputError(
                "In {file}, {column} holds nested data, not labels. Choose a column or a dotted "
                "path with {option.label_column}, or save the labels in a column of their own.",
                **facts,
            )
        if not self.multi_label and (example := self.find_several(cells)):
            raise InputError(
                "In {file}, {column} has several labels in a row, such as {example!r}. "
                "Read it with {option.multi_label}.",
                example=example[:60],
                **facts,
            )
        if count <= rows and _are_ids(different, len(used), rows, columns.names[at]):
            raise InputError(
                "In {file}, {column} has {count:,} different values in {rows:,} rows, so it looks "
                "like an id or a text, not a label. Choose another with {option.label_column}.",
                **facts,
            )
        if count > MAX_LABELS:
            raise InputError(
                "In {file}, {column} has {count:,} different labels; the limit is {limit:,}. If it "
                "is an id, choose another with {option.label_column}; otherwise merge rare labels.",
                limit=MAX_LABELS,
                **facts,
            )
        return [list(used[cell]) if self.multi_label else used[cell][0] for cell in cells]


def clean_label(cell: Any) -> str:
    """Spreadsheets, pandas and NumPy turn the label 1 into 1.0 or 1.00e+00."""
    label = tidy(cell)
    if label.isdecimal():
        return "".join(str(int(digit)) for digit in label)  # Narrows full-width digits.
    is_whole = _FLOAT.fullmatch(label) and float(label).is_integer()
    return str(int(float(label))) if is_whole else label


def _key(value: Any) -> LabelCell:
    is_flat = isinstance(value, list) and not any(isinstance(it, list | dict) for it in value)
    return tuple(map(cell_text, value)) if is_flat else cell_text(value)


def _split(cell: LabelCell, joiners: str) -> _Items:
    """The labels in a cell. None for a blank cell; an empty list says that no label applies."""
    if isinstance(cell, tuple):
        items: Sequence[str] = cell
    elif not (text := tidy(cell)):
        return None
    elif text.startswith(NESTED) and not _CHOICES.fullmatch(text):
        items = [text]
    elif _PRINTED_LIST.fullmatch(text := _CHOICES.sub(r"\1", text)):  # As pandas saves lists.
        items = ["".join(groups) for groups in _PRINTED_ITEM.findall(text)]
    else:
        items = re.split(f"[{joiners}]", text) if joiners else [text]
    return tuple(filter(None, map(clean_label, items)))


def _marked_places(cells: dict[LabelCell, _Items]) -> dict[LabelCell, _Items]:
    """Lists of zeros and ones, all of one length, are a matrix. Its labels count from 0."""
    rows = [row for row in cells.values() if row is not None]
    are_marks = all(1 < len(row) == len(rows[0]) and set(row) <= {"0", "1"} for row in rows)
    if not are_marks or rows == [("0", "1")]:  # That alone is likelier two labels.
        return cells
    return {
        cell: row and tuple(str(place) for place, mark in enumerate(row) if mark == "1")
        for cell, row in cells.items()
    }


def _find_joiner(cells: list[str]) -> str:
    """The sign between several labels, if most of what it joins also stands alone."""
    for sign in _JOINERS:
        parts = {part.strip() for cell in cells if sign in cell for part in cell.split(sign)}
        if 2 * len(parts & set(cells)) >= len(parts) > 1 and len(parts & set(cells)) > 1:
            return sign
    return ""


def _find_combination(labels: Collection[str]) -> str | None:
    """A label that is plainly several: most that hold commas are made of parts that recur."""
    parts = {label: {part.strip() for part in label.split(",")} for label in labels}
    uses = Counter(part for label in labels for part in parts[label])
    joined = [label for label in labels if len(parts[label]) > 1]
    shared = [label for label in joined if all(uses[part] > 1 for part in parts[label])]
    return shared[0] if len(shared) * 2 > len(joined) else None


def _are_ids(labels: Collection[str], cells: int, rows: int, name: str) -> bool:
    """Whether nearly every row has a value of its own. A few rows need a second sign."""
    if min(len(labels), cells) <= 0.9 * rows:
        return False
    is_numbering = name_rank(name, LABEL_NAMES) is None and all(map(NUMBER.fullmatch, labels))
    return rows >= 20 or is_other_name(name) or (rows > 5 and bool(name) and is_numbering)
