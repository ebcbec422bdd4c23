"""Reading CSV, TSV and their kin."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress

from korean_cbow.tables.layout.header import find_header
from korean_cbow.tables.layout.profile import SAMPLE_ROWS
from korean_cbow.tables.read.ragged import Mender
from korean_cbow.tables.read.records import PendingLines, Records, Splitter
from korean_cbow.tables.table import Batch, Table

_MAX_SIDE_COLUMN = 100  # One runaway line must not widen every row.


def read_delimited(
    name: str,
    batches: Iterator[list[str]],
    splitter: Splitter,
    wanted: Sequence[str],
    first_line: int = 1,
) -> Table:
    pending = PendingLines(batches, first_line)
    lines, rows = splitter.split(pending)
    header = find_header(rows, wanted)
    if header is None:
        names, header_line = [""] * _usual_width(rows, splitter.delimiter), None
    else:
        names, header_line = rows[header], lines[header]
        lines, rows = lines[header + 1 :], rows[header + 1 :]
        if _has_row_names(names, rows[:SAMPLE_ROWS]):
            names = ["", *names]
    mender = Mender(names, rows[:SAMPLE_ROWS], splitter.delimiter)
    wide = [row for row in rows if len(row) > len(names) and mender.mend(row) is None]
    side = [len(row) for row in wide if mender.has_side_cells(row) and len(row) <= _MAX_SIDE_COLUMN]
    names = names + [""] * (max(side, default=0) - len(names))
    rest = _later_batches(names, pending, splitter, mender)
    return Table(name, _batch(names, (lines, rows), mender), rest, header is not None, header_line)


def _later_batches(
    names: list[str], pending: PendingLines, splitter: Splitter, mender: Mender
) -> Iterator[Batch]:
    while pending.refill():
        from korean_cbow.tables.read.regular_lines import (
            parse_regular,  # Small files need no Arrow.
        )

        is_even = len(names) == mender.width
        if is_even and (columns := parse_regular(pending.lines, splitter, len(names))):
            yield Batch(names, columns, pending.take(len(pending.lines)))
        else:
            yield _batch(names, splitter.split(pending), mender)


def _usual_width(rows: list[list[str]], delimiter: str) -> int:
    widths = Counter(len(row) for row in rows[:SAMPLE_ROWS] if len(row) > 1)
    # In `text|label` any number of texts may hold bars, so the narrowest common row decides.
    enough = max(widths.values(), default=0) / (4 if delimiter == "|" else 1)
    return min((width for width, count in widths.items() if count >= enough), default=1)


def _has_row_names(names: list[str], rows: list[list[str]]) -> bool:
    """R numbers the rows in a first column that the header leaves out."""
    numbers = {row[0] for row in rows if len(row) == len(names) + 1 and row[0].isdecimal()}
    return len(numbers) == len(rows) > 1 and all(row[-1] for row in rows)


def _batch(names: list[str], records: Records, mender: Mender) -> Batch:
    lines, rows = records
    width, ragged = len(names), []
    if set(map(len, rows)) != {width} or width != mender.width:
        kept = [True] * len(rows)
        for at, row in enumerate(rows):
            if len(row) > mender.width:
                row = mender.mend(row) or row
                if len(row) > width or (len(row) > mender.width and not mender.has_side_cells(row)):
                    ragged.append(lines[at])
                    kept[at] = False
            elif len(row) == 1 and not row[0].strip():
                kept[at] = False  # A blank line is not a row.
            rows[at] = row + [""] * (width - len(row))
        lines, rows = list(compress(lines, kept)), list(compress(rows, kept))
    columns = [[row[at] for row in rows] for at in range(width)]
    return Batch(names, columns, lines, ragged_lines=ragged)
