"""Deciding what parts a text file's cells, or that its lines are whole texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from korean_cbow.tables.header import find_header, find_named_header
from korean_cbow.tables.profile import profile_rows
from korean_cbow.tables.records import Splitter

DELIMITERS = "␞\t|;,"  # The rarer in ordinary text, the earlier.
TABLE_ENDINGS = (".csv", ".tsv")


@dataclass
class _Trial:
    splitter: Splitter
    rows: list[list[str]]
    is_named: bool  # It gives a header of several cells, with a familiar name.
    split_share: float
    even_share: float
    width: int


def choose_splitter(
    sample: list[str], ending: str, wanted: Sequence[str], *, needs_columns: bool
) -> Splitter | None:
    """The splitter for a file that starts with these lines; None for a file of one column."""
    present = [delimiter for delimiter in DELIMITERS if any(delimiter in line for line in sample)]
    trials = [_try(Splitter.fit(delimiter, sample), sample, wanted) for delimiter in present]
    best = max(trials, key=_rank, default=None)
    if best is None:
        return None
    if best.is_named:
        return best.splitter
    has_one_name = len(best.rows[0]) == 1 and find_named_header(best.rows[:1], wanted) == 0
    if best.split_share < 0.5 or (has_one_name and not needs_columns):
        return None
    return best.splitter if needs_columns or _is_table(best, ending) else None


def _try(splitter: Splitter, sample: list[str], wanted: Sequence[str]) -> _Trial:
    rows = [row for _, part in splitter.split(iter([list(sample)])) for row in part if row != [""]]
    header = find_named_header(rows, wanted)
    # Titles and notes above the first row that splits say nothing of the delimiter.
    title = next((at for at, row in enumerate(rows[: min(5, len(rows) // 2)]) if row[1:]), 0)
    body = rows[title if header is None else header :]
    widths = Counter(len(row) for row in body if len(row) > 1)
    width, even = max(widths.items(), key=lambda item: (item[1], -item[0]), default=(1, 0))
    split_share = widths.total() / max(1, len(body))
    is_named = header is not None and len(rows[header]) > 1 and split_share >= 0.5
    return _Trial(splitter, rows, is_named, split_share, even / max(1, len(body)), width)


def _rank(trial: _Trial) -> tuple[bool, bool, float]:
    is_rare = trial.splitter.delimiter in "␞\t" and trial.split_share >= 0.7
    return trial.is_named, is_rare, round(trial.split_share, 1)


def _is_table(trial: _Trial, ending: str) -> bool:
    """Whether lines with no familiar header are rows, not sentences with commas or tokens."""
    delimiter = trial.splitter.delimiter
    if delimiter == "␞":
        return True
    if trial.split_share < 0.9 or trial.even_share < (0.9 if delimiter == "\t" else 0.5):
        return False
    rows = [row for row in trial.rows if len(row) == trial.width]
    is_prose = delimiter != "\t" and sum(row[1][:1] == " " for row in rows) > len(rows) / 2
    if ending in TABLE_ENDINGS and not is_prose and trial.even_share >= 0.9:
        return True
    header = find_header(rows, ())
    columns = profile_rows(rows[0 if header is None else header + 1 :], trial.width)
    if not any(column.is_wordy for column in columns):
        return False
    has_sentences = any(column.spaced > 0.5 for column in columns)
    return any(
        max(column.numbers, column.dates) > 0.9
        or (not is_prose and has_sentences and (column.is_category or not column.is_wordy))
        for column in columns
        if column.filled
    )
