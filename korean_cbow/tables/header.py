"""Finding the header among a table's first rows, under any title."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from korean_cbow.tables.cells import tidy
from korean_cbow.tables.names import is_known_name, same_name
from korean_cbow.tables.profile import DATE, NUMBER, SAMPLE_ROWS, profile_rows

MAX_TITLE_ROWS = 30
Rows = Sequence[Sequence[Any]]


def find_header(rows: Rows, wanted: Sequence[str]) -> int | None:
    """The header's position, if there is one. `wanted` are column names that the user gave."""
    named = find_named_header(rows, wanted)
    return named if named is not None else _find_unlike_row(_tidied(rows))


def find_named_header(rows: Rows, wanted: Sequence[str]) -> int | None:
    """The row near the top with the most names that are familiar or that the user gave."""
    filled = _tidied(rows)
    cells, usual = list(filled.values()), _usual_width(filled)
    best, best_count = None, 0
    for order, (position, row) in enumerate(list(filled.items())[:MAX_TITLE_ROWS]):
        count = sum(
            (2 * any(same_name(cell, name) for name in wanted) or is_known_name(cell))
            # A label such as 질문 recurs in its column; a name recurs only in a whole header.
            and not any(other != row and other[at : at + 1] == [cell] for other in cells)
            for at, cell in enumerate(row)
            if cell
        )
        # Lower down, one familiar word is more likely a short text than a name.
        is_first = all(_width(above) < min(2, usual) for above in cells[:order])
        is_under_notes = all(_width(above) < _width(row) for above in cells[:order]) and usual > 1
        is_likely = count > 1 or ((is_first or is_under_notes) and not _has_data(row, wanted))
        if count > best_count and is_likely and (_width(row) > 1 or usual == 1 or len(row) > 1):
            if _width(row) > 1 or not any(map(is_known_name, _next_row(cells, order))):
                best, best_count = position, count
    return best


def _find_unlike_row(filled: dict[int, list[str]]) -> int | None:
    """The first full row, if it is unlike the rows under it in the way that names are."""
    usual = _usual_width(filled)
    full = [position for position, row in filled.items() if _width(row) >= max(2, usual - 1)]
    if len(full) < 2:
        return None
    row, body = filled[full[0]], [filled[position] for position in full[1:]]
    names = [cell for cell in row if cell]
    if names == [str(number) for number in range(len(names))]:  # As pandas writes unnamed columns.
        return full[0]
    columns = list(enumerate(zip(row, profile_rows(body, len(row)), strict=True)))
    if _has_data(row, ()) or any(
        row[at] in other[at : at + 1]
        for other in body
        if other != row
        for at in range(len(row))
        if row[at]
    ):
        return None
    if any(cell and max(column.numbers, column.dates) > 0.9 for _, (cell, column) in columns):
        return full[0]
    is_terse = all(len(name.split()) <= 2 and len(name) <= 20 for name in names)
    has_categories = any(cell and column.is_category for _, (cell, column) in columns)
    return full[0] if is_terse and has_categories else None


def _has_data(row: list[str], wanted: Sequence[str]) -> bool:
    cells = (cell for cell in row if cell not in wanted)
    return any(NUMBER.fullmatch(cell) or DATE.fullmatch(cell) or len(cell) > 100 for cell in cells)


def _next_row(cells: list[list[str]], order: int) -> list[str]:
    return cells[order + 1] if order + 1 < len(cells) and _width(cells[order + 1]) > 1 else []


def _tidied(rows: Rows) -> dict[int, list[str]]:
    """The rows that are not empty, by position."""
    tidied = enumerate([tidy(cell) for cell in row] for row in rows[:SAMPLE_ROWS])
    return {position: row for position, row in tidied if any(row)}


def _width(row: list[str]) -> int:
    return len(row) - row.count("")


def _usual_width(filled: dict[int, list[str]]) -> int:
    widths = Counter(map(_width, filled.values()))
    return max(widths, key=lambda width: (widths[width], width), default=1)
