"""Splitting lines into cells, where a quote may be CSV quoting or may be plain text."""

import csv
import re
from collections.abc import Iterator, Sequence

from korean_cbow.limits import MAX_TEXT_CHARACTERS

Records = tuple[Sequence[int], list[list[str]]]  # Line numbers, and the cells of each row.


_PADDED = re.compile(r'(?:(?: *"(?:[^"]|"")*+"|[^",;]*+)(?:[,;]|$))++')


class PendingLines:
    """Lines not yet made into rows. A row may take lines from the batches after its own."""

    def __init__(self, batches: Iterator[list[str]], first_line: int = 1) -> None:
        self._batches, self._number = batches, first_line
        self.lines: list[str] = []

    def refill(self) -> bool:
        """Whether any lines are left."""
        self.lines = self.lines or next(self._batches, [])
        return bool(self.lines)

    def take(self, count: int) -> range:
        """Finish with the first lines; their numbers."""
        self.lines, self._number = self.lines[count:], self._number + count
        return range(self._number - count, self._number)

    def following(self, at: int) -> Iterator[str]:
        while True:
            if at == len(self.lines):
                self.lines = self.lines + next(self._batches, [])
            if at == len(self.lines):
                return
            yield self.lines[at] + "\n"
            at += 1


class Splitter:
    """Splits lines at one delimiter, in the way that a sample of them suggests."""

    def __init__(self, delimiter: str, sample: Sequence[str]) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_TEXT_CHARACTERS))
        rows = [line.split(delimiter) for line in sample]
        plain = [row for row, line in zip(rows, sample, strict=True) if '"' not in line and row[1:]]
        widths = [len(row) for row in plain or rows]
        self.delimiter, self.quoting = delimiter, delimiter in ",;" or not _has_bare_quotes(rows)
        # The usual number of cells, and the first and last cells of unquoted lines, tell a row
        # from the inside of a cell that spans lines.
        self.width = max(set(widths), key=widths.count, default=1)
        self.starts, self.ends = ({row[at] for row in plain} - {""} for at in (0, -1))

    def split(self, pending: PendingLines) -> Records:
        """The rows that start in the next batch of lines."""
        pending.refill()
        lines, end = pending.lines, 0
        rows = [line.split(self.delimiter) for line in lines]
        inside: set[int] = set()
        for at in [at for at, line in enumerate(lines) if '"' in line] if self.quoting else []:
            if at >= end and (quoted := self._read_quoted(pending, at)):
                rows[at], end = quoted
                inside.update(range(at + 1, end))
        numbers = pending.take(max(len(lines), end))
        if not inside:
            return numbers, rows
        kept = [at for at in range(len(lines)) if at not in inside]
        return [numbers[at] for at in kept], [rows[at] for at in kept]

    def _read_quoted(self, pending: PendingLines, start: int) -> tuple[list[str], int] | None:
        """The cells and end of a properly quoted row; None if its quotes are only text."""
        reader = csv.reader(
            pending.following(start),
            delimiter=self.delimiter,
            strict=True,
            skipinitialspace=self._is_padded(pending.lines[start]),
        )
        try:
            cells = next(reader)
        except csv.Error:
            return None
        end = start + reader.line_num
        if end > start + 1 and self._are_rows(pending.lines[start:end]):
            return None
        return cells, end

    def _is_padded(self, line: str) -> bool:
        """Whether a quoted cell follows a delimiter and a space, as in `1, "text"`."""
        return self.delimiter + ' "' in line and bool(_PADDED.fullmatch(line))

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether lines between two quotes are rows of their own, which must not be merged."""
        fits = [self._is_row(line) for line in lines if line]
        return self.width > 1 and fits[0] and sum(fits) >= 0.75 * len(fits)

    def _is_row(self, line: str) -> bool:
        cells = line.split(self.delimiter)
        if len(cells) < self.width:
            return False
        if cells[-1] in self.ends or cells[0] in self.starts:
            return True
        # Texts seldom hold the other delimiters, so there the right number of cells is enough.
        is_full = len(cells) == self.width and bool(cells[0] and cells[-1])
        return self.delimiter not in ",;" and is_full and '""' not in line


def _has_bare_quotes(rows: list[list[str]]) -> bool:
    """A CSV writer wraps every cell that holds a quote, and doubles the quote."""
    cells = [cell for row in rows for cell in row if '"' in cell]
    doubled = sum('""' in cell for cell in cells)
    return sum('"' in cell[1:-1].replace('""', "") for cell in cells) > doubled
