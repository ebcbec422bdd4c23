"""Deciding what parts a text file's cells, or that its lines are whole texts."""

from collections import Counter
from collections.abc import Sequence

from korean_cbow.tables.layout.header import find_header, find_named_header
from korean_cbow.tables.layout.names import is_known_name
from korean_cbow.tables.layout.profile import profile_rows
from korean_cbow.tables.read.records import PendingLines, Splitter

MAX_COLUMNS = 16_384  # As in Excel. Lines that split into more are texts.
DELIMITERS = "␞\t|;,"  # The rarer in ordinary text, the earlier.
_BY_ENDING = {".csv": "\t|;,", ".tsv": "\t"}


def choose_splitter(
    sample: list[str], ending: str, wanted: Sequence[str], *, needs_columns: bool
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
    """The sample, split by one delimiter."""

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
        self.is_named = (familiar > 1 and (header == 0 or self.split_share >= 0.5)) or (
            bool(names) and self.split_share >= 0.5 and not self.is_prose
        )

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
        header = find_header(rows, ())
        columns = profile_rows(rows[0 if header is None else header + 1 :], self.width)
        # Sentences often open with the same few words and a comma, and tokens recur too.
        trusts_repeats = needs_columns or (
            not self.is_prose and any(column.spaced > 0.5 for column in columns)
        )
        return any(column.is_wordy for column in columns) and any(
            max(column.numbers, column.dates) > 0.9
            or (trusts_repeats and (column.is_category or column.words < 0.1))
            for column in columns
            if column.filled
        )
