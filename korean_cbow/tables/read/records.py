"""Choosing a delimiter and splitting lines by it, where a quote may be quoting or plain text."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from korean_cbow.limits import MAX_TEXT_CHARACTERS
from korean_cbow.tables.layout.header import find_header, find_named_header
from korean_cbow.tables.layout.names import is_known_name
from korean_cbow.tables.layout.profile import profile_rows
from korean_cbow.tables.read.lines import LineBatches, without_returns
from korean_cbow.tables.table import Reading

Records = tuple[Sequence[int], list[list[str]]]  # Line numbers, and the cells of each row.

MAX_COLUMNS = 16_384  # As in Excel. Lines that split into more are texts.
DELIMITERS = "␞\t|;,"  # The rarer in ordinary text, the earlier.
_BY_ENDING = {".csv": "\t|;,", ".tsv": "\t"}
_PADDED = re.compile(r'(?:(?: *"(?:[^"]|"")*+"|[^",;]*+)(?:[,;]|$))++')


class PendingLines:
    """Lines not yet made into rows. A row may take lines from the batches after its own."""

    def __init__(self, batches: LineBatches, first_line: int = 1) -> None:
        self._batches, self._number = batches, first_line
        self.lines: list[str] = []  # Those that ended in CRLF keep their CR.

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
        # Above our own limit, so that a long text gets our message and is not taken as unquoted.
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
        lines, end = without_returns(pending.lines), 0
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
        line, lines = pending.lines[start].removesuffix("\r"), pending.following(start)
        padded = self.delimiter + ' "' in line and bool(_PADDED.fullmatch(line))  # As in `1, "a"`.
        reader = csv.reader(lines, delimiter=self.delimiter, strict=True, skipinitialspace=padded)
        try:
            cells = next(reader)
        except csv.Error:
            return None
        end = start + reader.line_num
        if end > start + 1 and self._are_rows(without_returns(pending.lines[start:end])):
            return None
        return cells, end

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


def choose_splitter(
    sample: list[str], ending: str, wanted: Sequence[str], needs_columns: bool
) -> Splitter | None:
    """The splitter for a file that starts with these lines; None for a file of one column."""
    present = [delimiter for delimiter in DELIMITERS if any(delimiter in line for line in sample)]
    trials = (_Trial(delimiter, sample, wanted) for delimiter in present)
    best = max((t for t in trials if t.width <= MAX_COLUMNS), key=_Trial.rank, default=None)
    if best is None:
        return None
    if best.is_named or best.split_share < 0.5:
        is_table = best.is_named
    elif len(best.rows[0]) == 1 and find_named_header(best.rows[:1], wanted) == 0:
        is_table = needs_columns and best.has_data_column(needs_columns)  # Else one named column.
    elif needs_columns:
        is_table = not best.is_prose or best.has_data_column(needs_columns)
    else:
        is_table = best.is_surely_table(ending)
    return best.splitter if is_table else None


class _Trial:
    """The sample, split by one delimiter.

    The shares here are rules of thumb: a half for "most lines", and 0.9 for "all but a few
    damaged ones". tests/tables/layout holds the files that they must tell apart.
    """

    def __init__(self, delimiter: str, sample: list[str], wanted: Sequence[str]) -> None:
        self.splitter = Splitter(delimiter, sample)
        _, rows = self.splitter.split(PendingLines(iter([sample])))
        self.rows = rows = [row for row in rows if row[1:] or row[0].strip()]
        header = find_named_header(rows, wanted)

        # A few lines of title above the rows that split, and a note under them, do not count.
        title = next((at for at, row in enumerate(rows[: min(6, len(rows) // 2)]) if row[1:]), 0)
        body = rows[title if header is None else header :]
        if len(body) > 3 and len(body[-1]) == 1:
            body.pop()
        split = [row for row in body if row[1:]]
        widths = Counter(map(len, split))
        self.width = max(widths, key=lambda width: (widths[width], -width), default=1)
        self.split_share = len(split) / max(1, len(body))
        self.even_share = widths[self.width] / max(1, len(body))
        spaced = sum(row[1].startswith(" ") for row in split)
        self.is_prose = delimiter in ",;" and spaced > len(split) / 2

        names = [] if header is None or not rows[header][1:] else rows[header]
        familiar = sum(is_known_name(name) + 2 * (name.strip() in wanted) for name in names)
        is_split = self.split_share >= 0.5
        has_known_names = familiar > 1 and (header == 0 or is_split)
        self.is_named = has_known_names or (bool(names) and is_split and not self.is_prose)

    def rank(self) -> tuple[float, ...]:
        is_rare = self.splitter.delimiter in "␞\t" and self.split_share >= 0.7
        whole_share = sum(len(row) > 1 for row in self.rows) / max(1, len(self.rows))
        return self.is_named, is_rare, round(self.split_share, 1), not self.is_prose, whole_share

    def is_surely_table(self, ending: str) -> bool:
        """Whether the lines are rows, rather than sentences with commas or tokens between tabs."""
        delimiter = self.splitter.delimiter
        if delimiter == "␞":
            return True
        if self.split_share < 0.9 or self.even_share < (0.9 if delimiter == "\t" else 0.3):
            return False
        if delimiter in _BY_ENDING.get(ending, "") and not self.is_prose and self.even_share >= 0.9:
            has_spaces = any(" " in cell for row in self.rows for cell in row)
            return delimiter != "\t" or has_spaces or self.has_data_column()
        return (delimiter == "\t" or len(self.rows) > 2) and self.has_data_column()

    def has_data_column(self, needs_columns: bool = False) -> bool:
        """Whether one column holds words and another numbers, dates, codes or categories."""
        rows = [row for row in self.rows if len(row) == self.width]
        header = find_header(rows, Reading(may_ask=False), "")
        columns = profile_rows(rows[0 if header is None else header + 1 :], self.width)
        # Sentences often open with the same few words and a comma, and tokens recur too.
        has_phrases = not self.is_prose and any(column.spaced > 0.5 for column in columns)
        trusts_repeats = needs_columns or has_phrases
        return any(column.is_wordy for column in columns) and any(
            max(column.numbers, column.dates) > 0.9
            or (trusts_repeats and (column.is_category or column.words < 0.1))
            for column in columns
            if column.filled
        )
