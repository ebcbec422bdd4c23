"""Rows with more cells than the table has columns."""

from collections.abc import Sequence

from korean_cbow.tables.layout.names import TEXT_NAMES, name_rank
from korean_cbow.tables.layout.profile import DATE, NUMBER, profile_rows


class Mender:
    """Rejoins a text that holds an unquoted delimiter, when the cells after it then fit."""

    def __init__(self, names: Sequence[str], rows: Sequence[list[str]], delimiter: str) -> None:
        self.width, self.delimiter = len(names), delimiter
        even = [row for row in rows if len(row) == self.width]
        self.is_mostly_even = 2 * len(even) > len(rows)
        self.seen = [{row[at].strip() for row in even} for at in range(self.width)]
        self.kinds = [set(map(_kind, values)) or {"number", "word"} for values in self.seen]
        columns = profile_rows(even or rows, self.width)
        self.text = max(
            range(self.width),
            key=lambda at: (name_rank(names[at], TEXT_NAMES) == 0, columns[at].length),
        )

    def mend(self, row: list[str]) -> list[str] | None:
        """The row at the table's width; None if its extra cells are not surely part of the text."""
        is_last = self.text == self.width - 1
        # Blank extra cells are padding, unless only a few texts end so, as in `별로;;`.
        if not "".join(row[self.width :]).strip() and not (is_last and self.is_mostly_even):
            return row[: self.width]
        if is_last or self._gain(row) > 0 or (self._gain(row) == 0 and self.delimiter == "|"):
            end = self.text + 1 + len(row) - self.width
            return [*row[: self.text], self.delimiter.join(row[self.text : end]), *row[end:]]
        return None

    def has_side_cells(self, row: list[str]) -> bool:
        """Whether the row fits as it stands, with something else to the right of the table."""
        return len(row) > self.width and self._gain(row) < 0

    def _gain(self, row: list[str]) -> int:
        extra = len(row) - self.width
        after = range(self.text + 1, self.width)
        return sum(self._fit(at, row[at + extra]) - self._fit(at, row[at]) for at in after)

    def _fit(self, at: int, cell: str) -> int:
        return (cell.strip() in self.seen[at]) + (_kind(cell.strip()) in self.kinds[at])


def _kind(cell: str) -> str:
    if NUMBER.fullmatch(cell):
        return "number"
    if DATE.fullmatch(cell):
        return "date"
    return "phrase" if " " in cell else "word" if cell else "blank"
