"""Finding the header among a table's first rows, under any title."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from korean_cbow.messages import Message, listed
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.layout.names import is_known_name, same_name
from korean_cbow.tables.layout.profile import DATE, NUMBER, SAMPLE_ROWS, Profile, profile_rows
from korean_cbow.tables.table import ChoiceError, FileName, Reading

MAX_TITLE_ROWS = 30  # A familiar name further down is more likely to be data.
_SAMPLE_COLUMNS = 300  # Bounds the time on very wide tables.
_LEAST_ROWS = 5  # Fewer cannot show what a column's cells are like.
_SENTENCE_ENDS = tuple("요다죠네까.!?~ㅋㅎㅠㅜ")
Rows = Sequence[Sequence[Any]]


def find_header(rows: Rows, reading: Reading, file: FileName, is_sheet: bool = False) -> int | None:
    """The header's position, if there is one."""
    if reading.header is False:
        return None
    head = _Head(rows)
    if (named := head.most_familiar(reading.wanted)) is not None or not head.full:
        return named
    first, verdict = head.full[0], reading.header or head.opens_with_names(is_sheet)
    if verdict is None and reading.may_ask:
        problem = Message(
            "The first row of {file} ({row}) could be a header or an example. For a header, use "
            "{option.header}; for an example, {option.no_header}.",
            file=file,
            row=listed([cell for cell in head.rows[first] if cell]),
        )
        raise ChoiceError.of(problem, "header", [("true", "header"), ("false", "example")])
    return None if verdict is False else head.positions[first]


def find_named_header(rows: Rows, wanted: Sequence[str]) -> int | None:
    """The header's position, if it has a name that is familiar or that the user gave."""
    return _Head(rows).most_familiar(wanted)


class _Head:
    """The first rows that are not empty, as text."""

    def __init__(self, rows: Rows) -> None:
        tidied = [[tidy(cell) for cell in row[:_SAMPLE_COLUMNS]] for row in rows[:SAMPLE_ROWS]]
        self.positions = [position for position, row in enumerate(tidied) if any(row)]
        self.rows = [tidied[position] for position in self.positions]
        self.widths = [len(row) - row.count("") for row in self.rows]
        counts = Counter(self.widths)
        self.usual = max(counts, key=lambda width: (counts[width], width), default=1)
        least = max(min(self.usual, 2), self.usual - 1)
        self.full = [at for at, width in enumerate(self.widths) if width >= least]
        # The table's own columns. A few cells beside it, such as counts, say nothing of its header.
        filled = Counter(at for row in self.rows for at, cell in enumerate(row) if cell)
        self.main = {at for at, count in filled.items() if 3 * count > len(self.full)}

    def most_familiar(self, wanted: Sequence[str]) -> int | None:
        best, best_count = None, 0
        for at, row in enumerate(self.rows[:MAX_TITLE_ROWS]):
            given = (any(same_name(cell, name) for name in wanted) for cell in row)
            weights = [2 * g or is_known_name(cell) for g, cell in zip(given, row, strict=True)]
            count = sum(w for col, w in enumerate(weights) if w and not self._recurs(row, col))
            # One familiar word alone may as well be a short text or a title.
            is_likely = count > 1 or (
                self._opens_table(at) and not _has_data(self._without_sides(row))
            )
            if count > best_count and is_likely:
                best, best_count = self.positions[at], count
        return best

    def opens_with_names(self, is_sheet: bool) -> bool | None:
        """Whether the first full row differs from those under it in the way that names do.

        None where it could as well be an example, with a short text and a rare label.
        """
        if len(self.full) < 2:
            return False
        row, *body = (self._without_sides(self.rows[at]) for at in self.full)
        names = [name for name in row if name]
        if names[1:] and names == list(map(str, range(len(names)))):  # As pandas numbers columns.
            return True
        if _has_data(row) or any(
            self._recurs(self.rows[self.full[0]], at) for at, name in enumerate(row) if name
        ):
            return False
        columns = [
            (name, profile, [each[at] for each in body if each[at : at + 1]])
            for at, (name, profile) in enumerate(
                zip(row, profile_rows(body, len(row)), strict=True)
            )
            if name
        ]
        figures = sum((it.numbers > 0.9) + 2 * (it.dates > 0.9) for _, it, _ in columns)
        if figures or not all(map(_is_terse, names)):
            return figures > 1 or all(map(_is_terse, names))
        signs = [_signs_of_a_name(*column) for column in columns]
        if any(profile.is_category for _, profile, _ in columns):
            return sum(signs) > 2 or None  # A short text with a rare label shows two.
        if len(names) == 1 and all(signs) and not is_sheet:  # A sheet nearly always has a header.
            return None
        return 2 * sum(map(bool, signs)) >= len(signs) and sum(signs) >= min(len(signs), 2)

    def _without_sides(self, row: list[str]) -> list[str]:
        return [cell if at in self.main else "" for at, cell in enumerate(row)]

    def _opens_table(self, at: int) -> bool:
        is_wide_enough = self.widths[at] > 1 or self.usual == 1 or self.rows[at][0] == ""
        return is_wide_enough and all(width < self.widths[at] for width in self.widths[:at])

    def _recurs(self, row: list[str], column: int) -> bool:
        """A label such as 질문 recurs in its column; a name, only where the whole header does."""
        cell = [row[column]]
        return any(other[column : column + 1] == cell and other != row for other in self.rows)


def _signs_of_a_name(name: str, column: Profile, cells: list[str]) -> int:
    """In how many ways a terse first cell is unlike nine in ten of those under it."""
    if column.is_category:
        return 1 + (column.hangul > 0.9 and name.isascii())
    if len(cells) < _LEAST_ROWS:
        return 0
    numbered = sum(any(map(str.isdecimal, cell)) for cell in cells if _is_terse(cell)) / len(cells)
    terse = sum(map(_is_terse, cells)) / len(cells)
    is_unnumbered = numbered > 0.9 and not any(map(str.isdecimal, name))
    return (terse < 0.1) + is_unnumbered + (column.hangul > 0.9 and name.isascii())


def _is_terse(cell: str) -> bool:
    """Whether the cell is short enough for a name, and does not end like a sentence."""
    return len(cell.split()) <= 3 and len(cell) <= 30 and not cell.endswith(_SENTENCE_ENDS)


def _has_data(row: list[str]) -> bool:
    """Whether a cell is a number, a date, or too long even for a survey question."""
    return any(NUMBER.fullmatch(cell) or DATE.fullmatch(cell) or len(cell) > 200 for cell in row)
