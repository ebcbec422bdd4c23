"""Reading CSV, TSV and their kin."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from korean_cbow.tables.layout.header import find_header
from korean_cbow.tables.layout.names import TEXT_NAMES, name_rank
from korean_cbow.tables.layout.profile import DATE, NUMBER, SAMPLE_ROWS, profile_rows
from korean_cbow.tables.read.records import PendingLines, Records, Splitter
from korean_cbow.tables.table import Batch, Column, FileName, Reading, Table

_MAX_SIDE_COLUMN = 100  # One runaway line must not widen every row.
_MAX_ARROW_WIDTH = 200  # Beyond this the pattern that checks a batch is too large to be quick.


class RowFixer:
    """Rejoins a text that holds an unquoted delimiter, when the cells after it then fit."""

    def __init__(self, names: Sequence[str], rows: Sequence[list[str]], delimiter: str) -> None:
        self.width, self.delimiter = len(names), delimiter
        even = [row for row in rows if len(row) == self.width]
        self.is_mostly_even = 2 * len(even) > len(rows)
        self.seen = [{row[at].strip() for row in even} for at in range(self.width)]
        self.kinds = [set(map(_kind, values)) or {"number", "word"} for values in self.seen]
        columns = profile_rows(even or rows, self.width)
        is_text = [name_rank(name, TEXT_NAMES) == 0 for name in names]
        self.text = max(range(self.width), key=lambda at: (is_text[at], columns[at].length))

    def fix(self, row: list[str]) -> list[str] | None:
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
        """How much better the cells after the text fit their columns once it is rejoined."""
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


def read_delimited(
    name: FileName, pending: PendingLines, splitter: Splitter, reading: Reading
) -> Table:
    lines, rows = splitter.split(pending)
    header = find_header(rows, reading, name)
    if header is None:
        names, header_line = [""] * _usual_width(rows, splitter.delimiter), None
    else:
        names, header_line = rows[header], lines[header]
        lines, rows = lines[header + 1 :], rows[header + 1 :]
        if _has_row_names(names, rows[:SAMPLE_ROWS]):
            names = ["", *names]
    fixer = RowFixer(names, rows[:SAMPLE_ROWS], splitter.delimiter)
    wide = [row for row in rows if len(row) > len(names) and fixer.fix(row) is None]
    side = [len(row) for row in wide if fixer.has_side_cells(row) and len(row) <= _MAX_SIDE_COLUMN]
    names = names + [""] * (max(side, default=0) - len(names))

    def rest() -> Iterator[Batch]:
        while pending.refill():
            is_even = len(names) == fixer.width
            if is_even and (columns := _parse_with_arrow(pending.lines, splitter, len(names))):
                yield Batch(names, columns, pending.take(len(pending.lines)))
            else:
                yield _batch(names, splitter.split(pending), fixer)

    first = _batch(names, (lines, rows), fixer)
    return Table(name, first, rest(), header is not None, header_line)


def _parse_with_arrow(lines: list[str], splitter: Splitter, width: int) -> list[Column] | None:
    """The fast path. None unless every line is one well-formed row: Arrow forgives stray quotes."""
    import pyarrow as pa  # Here, since a file of one batch needs no Arrow.
    from pyarrow import compute, csv

    if not (splitter.delimiter.isascii() and 1 < width <= _MAX_ARROW_WIDTH):
        return None
    mark = re.escape(splitter.delimiter)
    cell = f'(?:[^"{mark}\n]*|"(?:[^"\n]|"")*")' if splitter.quoting else f"[^{mark}\n]*"
    data = "\n".join([*lines, ""]).encode()
    pattern = rf"\A(?:{cell}(?:{mark}{cell}){{{width - 1}}}\r?\n)*\z"
    if not compute.match_substring_regex(pa.scalar(data), pattern).as_py():
        return None
    names = list(map(str, range(width)))
    table = csv.read_csv(
        pa.BufferReader(data),
        csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
        csv.ParseOptions(delimiter=splitter.delimiter, quote_char=splitter.quoting and '"'),
        csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )
    return [column.combine_chunks() for column in table.columns]


def _usual_width(rows: list[list[str]], delimiter: str) -> int:
    widths = Counter(len(row) for row in rows[:SAMPLE_ROWS] if len(row) > 1)
    # In `text|label` any number of texts may hold bars, so the narrowest common row decides.
    enough = max(widths.values(), default=0) / (4 if delimiter == "|" else 1)
    return min((width for width, count in widths.items() if count >= enough), default=1)


def _has_row_names(names: list[str], rows: list[list[str]]) -> bool:
    """R numbers the rows in a first column that the header leaves out."""
    numbers = {row[0] for row in rows if len(row) == len(names) + 1 and row[0].isdecimal()}
    return len(numbers) == len(rows) > 1 and all(row[-1] for row in rows)


def _batch(names: list[str], records: Records, fixer: RowFixer) -> Batch:
    lines, rows = records
    width, ragged = len(names), []
    if set(map(len, rows)) != {width} or width != fixer.width:
        kept = [True] * len(rows)
        for at, row in enumerate(rows):
            if len(row) > fixer.width:
                row = fixer.fix(row) or row
                if len(row) > width or (len(row) > fixer.width and not fixer.has_side_cells(row)):
                    ragged.append(lines[at])
                    kept[at] = False
            elif len(row) == 1 and not row[0].strip():
                kept[at] = False  # A blank line is not a row.
            rows[at] = row + [""] * (width - len(row))
        lines, rows = list(compress(lines, kept)), list(compress(rows, kept))
    columns = [[row[at] for row in rows] for at in range(width)]
    return Batch(names, columns, lines, ragged_lines=ragged)
