"""Turning the cells of a label column into labels, star ratings included."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_LABELS
from korean_cbow.messages import Term
from korean_cbow.tables.cells import are_strings, cell_text, tidy
from korean_cbow.tables.layout.columns import Columns
from korean_cbow.tables.layout.names import LABEL_NAMES, is_other_name, name_rank
from korean_cbow.tables.layout.profile import NUMBER

LabelCell = str | tuple[str, ...]  # Text, or the items of a list.
_EXCEL_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!"}
_FLOAT = re.compile(r"-?(?:0|[1-9]\d{0,14})\.0+|-?\d\.\d+[eE]\+0\d")
_PRINTED_LIST = re.compile(r"""\[\s*(?:(?:'[^']*'|"[^"]*"|-?[\d.]+)[\s,]*)*+\]""")
_PRINTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)"|(-?[\d.]+)""")
_BOUND = r"-?\d+(?:\.\d+)?"
_RULE = re.compile(rf"\s*({_BOUND})\s*(?:[-~–]\s*({_BOUND})\s*)?=\s*([^=\s][^=]*)")
_RATING = re.compile(
    r"(?:별점?|평점|[★⭐])?\s*(-?\d+(?:[.,]\d+)?)\s*(?:점|개|stars?|[★⭐]|/\s*\d+(?:\.0)?점?)?",
    re.IGNORECASE,
)
_STARS = re.compile("(?:[★⭐☆]\ufe0f? ?)+")


class RatingScale:
    """Maps stars to labels by rules such as `1-2=부정,4-5=긍정`."""

    def __init__(self, rules: str) -> None:
        self.ranges: list[tuple[float, float, str]] = []
        for rule in str(rules).split(","):
            match = _RULE.fullmatch(rule)
            if not match or float(match[1]) > float(match[2] or match[1]):
                raise InputError(
                    "Cannot read {rule!r} in {option.ratings}. Try 1-2=부정,4-5=긍정.", rule=rule
                )
            self.ranges.append((float(match[1]), float(match[2] or match[1]), tidy(match[3])))
        for (_, high, a), (low, _, b) in pairwise(sorted(self.ranges)):
            if low <= high:
                raise InputError(
                    "{option.ratings} gives {n:g} to both {a!r} and {b!r}.", n=low, a=a, b=b
                )

    def label(self, rating: float) -> str | None:
        return next((label for low, high, label in self.ranges if low <= rating <= high), None)


def _read_rating(cell: str) -> float | None:
    """The number in `4`, `4.5`, `4,5`, `4점`, `4/5` or `★★★★☆`."""
    if _STARS.fullmatch(cell):
        return cell.count("★") + cell.count("⭐")
    match = _RATING.fullmatch(cell)
    return float(match[1].replace(",", ".")) if match else None


class LabelColumn:
    """A column's labels. Each different cell is read only once."""

    def __init__(self, values: Sequence[Any], scale: RatingScale | None, multi_label: bool) -> None:
        self.multi_label = multi_label
        self.cells: Sequence[LabelCell] = values if are_strings(values) else list(map(_key, values))
        self.labels: dict[LabelCell, tuple[str, ...]] = {}
        self.faults: dict[LabelCell, Term] = {}  # Why a cell gives no label.
        for cell in dict.fromkeys(self.cells):
            found = _split(cell, at_commas=multi_label)
            if found is None or not (found or multi_label):
                self.faults[cell] = Term("blank label")
            elif cell in _EXCEL_ERRORS:
                self.faults[cell] = Term("spreadsheet error as label")
            elif scale is None:
                self.labels[cell] = found
            elif (rating := _read_rating(",".join(found))) is None:
                self.faults[cell] = Term("not a rating")
            elif (label := scale.label(rating)) is None:
                self.faults[cell] = Term("rating left out")
            else:
                self.labels[cell] = (label,)

    def take(self, cells: Sequence[LabelCell], columns: Columns, at: int) -> list[Any]:
        """The labels of the kept cells, unless the column cannot be what the user meant."""
        used = {cell: self.labels[cell] for cell in dict.fromkeys(cells)}
        different = dict.fromkeys(label for found in used.values() for label in found)
        count, rows = len(different), len(cells)
        facts = {"file": columns.file, "column": columns.title(at), "count": count, "rows": rows}
        several = (",".join(found) for found in used.values() if found[1:])
        if not self.multi_label and (example := next(several, _find_combination(different))):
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


def _clean_label(cell: str) -> str:
    """Spreadsheets, pandas and NumPy turn the label 1 into 1.0 or 1.00e+00."""
    label = tidy(cell)
    if label.isdecimal():
        return "".join(str(int(digit)) for digit in label)  # Narrows full-width digits.
    is_whole = _FLOAT.fullmatch(label) and float(label).is_integer()
    return str(int(float(label))) if is_whole else label


def _key(value: Any) -> LabelCell:
    return tuple(map(cell_text, value)) if isinstance(value, list) else cell_text(value)


def _split(cell: LabelCell, *, at_commas: bool) -> tuple[str, ...] | None:
    """The labels in a cell. None for a blank cell; an empty list says that no label applies."""
    if isinstance(cell, tuple):
        items: Sequence[str] = cell
    elif not (text := tidy(cell)):
        return None
    elif _PRINTED_LIST.fullmatch(text):  # As pandas saves a column of lists.
        items = ["".join(groups) for groups in _PRINTED_ITEM.findall(text)]
    else:
        items = text.split(",") if at_commas else [text]
    return tuple(dict.fromkeys(filter(None, map(_clean_label, items))))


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
