"""Finding the header among a table's first rows, under any title."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from korean_cbow.tables.cells import tidy
from korean_cbow.tables.layout.names import is_known_name, same_name
from korean_cbow.tables.layout.profile import DATE, NUMBER, SAMPLE_ROWS, profile_rows

MAX_TITLE_ROWS = 30  # A familiar name further down is more likely to be data.
_SAMPLE_COLUMNS = 300  # Bounds the time on very wide tables.
_SENTENCE_ENDS = tuple("요다죠네까.!?~ㅋㅎㅠㅜ")
Rows = Sequence[Sequence[Any]]


def find_header(rows: Rows, wanted: Sequence[str]) -> int | None:
    """The header's position, if there is one. `wanted` are column names that the user gave."""
    head = _Head(rows)
    named = head.most_familiar(wanted)
    return head.unlike_the_rest() if named is None else named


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

    def most_familiar(self, wanted: Sequence[str]) -> int | None:
        best, best_count = None, 0
        for at, row in enumerate(self.rows[:MAX_TITLE_ROWS]):
            given = (any(same_name(cell, name) for name in wanted) for cell in row)
            weights = [2 * g or is_known_name(cell) for g, cell in zip(given, row, strict=True)]
            count = sum(w for col, w in enumerate(weights) if w and not self._recurs(row, col))
            # One familiar word alone may as well be a short text or a title.
            if count > best_count and (count > 1 or (self._opens_table(at) and not _has_data(row))):
                best, best_count = self.positions[at], count
        return best

    def unlike_the_rest(self) -> int | None:
        """The first full row, if it differs from those under it in the way that names do."""
        full = [at for at, width in enumerate(self.widths) if width >= max(2, self.usual - 1)]
        if len(full) < 2:
            return None
        row, body = self.rows[full[0]], [self.rows[at] for at in full[1:]]
        columns = [pair for pair in zip(row, profile_rows(body, len(row)), strict=True) if pair[0]]
        names = [name for name, _ in columns]
        if names == [str(number) for number in range(len(names))]:  # Unnamed columns from pandas.
            return self.positions[full[0]]
        if _has_data(row) or any(self._recurs(row, at) for at, name in enumerate(row) if name):
            return None
        figures = sum((column.numbers > 0.9) + 2 * (column.dates > 0.9) for _, column in columns)
        is_terse = all(map(_is_terse, names))
        has_categories = any(column.is_category for _, column in columns)
        is_header = figures > 1 or (is_terse and (figures or has_categories))
        return self.positions[full[0]] if is_header else None

    def _opens_table(self, at: int) -> bool:
        is_wide_enough = self.widths[at] > 1 or self.usual == 1 or self.rows[at][0] == ""
        return is_wide_enough and all(width < self.widths[at] for width in self.widths[:at])

    def _recurs(self, row: list[str], column: int) -> bool:
        """A label such as 질문 recurs in its column; a name, only where the whole header does."""
        cell = [row[column]]
        return any(other[column : column + 1] == cell and other != row for other in self.rows)


def _is_terse(cell: str) -> bool:
    """Whether the cell is short enough for a name, and does not end like a sentence."""
    return len(cell.split()) <= 3 and len(cell) <= 30 and not cell.endswith(_SENTENCE_ENDS)


def _has_data(row: list[str]) -> bool:
    """Whether a cell is a number, a date, or too long even for a survey question."""
    return any(NUMBER.fullmatch(cell) or DATE.fullmatch(cell) or len(cell) > 200 for cell in row)
