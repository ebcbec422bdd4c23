"""Splitting lines into cells, where a quote may be CSV quoting or may be plain text."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from korean_cbow.limits import MAX_TEXT_CHARACTERS

Records = tuple[Sequence[int], list[list[str]]]  # Line numbers, and the cells of each row.


@dataclass
class Splitter:
    delimiter: str
    quoting: bool
    width: int  # The usual number of cells, and the first and last cells of unquoted lines:
    starts: set[str]  # what tells a row from the inside of a cell that spans lines.
    ends: set[str]

    @classmethod
    def fit(cls, delimiter: str, sample: Sequence[str]) -> "Splitter":
        csv.field_size_limit(max(csv.field_size_limit(), 4 * MAX_TEXT_CHARACTERS))
        rows = [line.split(delimiter) for line in sample]
        plain = [row for row, line in zip(rows, sample, strict=True) if '"' not in line and row[1:]]
        widths = [len(row) for row in plain or rows]
        return cls(
            delimiter,
            quoting=delimiter in ",;" or not _has_bare_quotes(rows),
            width=max(set(widths), key=widths.count, default=1),
            starts={row[0] for row in plain},
            ends={row[-1] for row in plain},
        )

    def split(self, batches: Iterator[list[str]], first_line: int = 1) -> Iterator[Records]:
        """The rows of each batch of lines. A row may take lines from the batches after it."""
        lines: list[str] = []
        while lines := lines or next(batches, []):
            count = len(lines)
            rows = [line.split(self.delimiter) for line in lines]
            inside: set[int] = set()
            end = 0
            for at in [at for at, line in enumerate(lines) if '"' in line] if self.quoting else []:
                if at >= end and (quoted := self._read_quoted(lines, at, batches)):
                    rows[at], end = quoted
                    inside.update(range(at + 1, end))
            numbers: Sequence[int] = range(first_line, first_line + count)
            if inside:
                kept = [at for at in range(count) if at not in inside]
                numbers, rows = [numbers[at] for at in kept], [rows[at] for at in kept]
            yield numbers, rows
            first_line, lines = first_line + max(count, end), lines[max(count, end) :]

    def _read_quoted(
        self, lines: list[str], start: int, batches: Iterator[list[str]]
    ) -> tuple[list[str], int] | None:
        """The cells and end of a properly quoted row; None if its quotes are only text."""
        padded = f'{self.delimiter} "' in lines[start] and self._is_padded(lines[start])
        reader = csv.reader(
            _following(lines, start, batches),
            delimiter=self.delimiter,
            strict=True,
            skipinitialspace=padded,
        )
        try:
            cells = next(reader)
        except csv.Error:
            return None
        end = start + reader.line_num
        if end > start + 1 and self._are_rows(lines[start:end]):
            return None
        return cells, end

    def _is_padded(self, line: str) -> bool:
        """Whether a quoted cell follows a delimiter and a space, as in `1, "text"`."""
        return bool(re.search(f'^[^"]*[,;] "[^"]*(""[^"]*)*"({re.escape(self.delimiter)}|$)', line))

    def _are_rows(self, lines: list[str]) -> bool:
        """Whether lines between two quotes are rows of their own, which must not be merged."""
        rows = [line.split(self.delimiter) for line in lines if line]
        if self.width < 2 or any(len(row) < self.width for row in rows):
            return False
        return (
            self.delimiter not in ",;"
            or all(row[-1] in self.ends for row in rows)
            or all(row[0] in self.starts for row in rows)
        )


def _following(lines: list[str], at: int, batches: Iterator[list[str]]) -> Iterator[str]:
    while True:
        if at == len(lines):
            lines.extend(next(batches, []))
        if at == len(lines):
            return
        yield lines[at] + "\n"
        at += 1


def _has_bare_quotes(rows: list[list[str]]) -> bool:
    """A CSV writer wraps every cell that holds a quote, and doubles the quote."""
    cells = [cell for row in rows for cell in row if '"' in cell]
    doubled = sum('""' in cell for cell in cells)
    return sum('"' in cell[1:-1].replace('""', "") for cell in cells) > doubled
