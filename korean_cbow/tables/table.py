"""What every reader gives and every writer takes: named columns, a batch of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, repeat, starmap, takewhile
from typing import Any

from korean_cbow.errors import InputError
from korean_cbow.messages import Message

# A Python sequence, or an Arrow array where the source has types to keep.
Column = Any
Sheet = str | int | None  # A name, or a number from 1.
FileName = str | Message  # What messages call a file. "Standard input" is translated.
ROWS_A_BATCH = 8_192  # Fewer than in text files, where the size in bytes bounds a batch too.


@dataclass(frozen=True)
class Reading:
    """What the user said of a file, and what the caller needs of it."""

    encoding: str | None = None
    sheet: Sheet = None
    header: bool | None = None
    wanted: Sequence[str] = ()  # Column names that the user gave, which mark the header.
    needs_columns: bool = False  # Takes lines that could be sentences or rows as rows.
    may_ask: bool = True  # If not, a first row that could be either is the header.


class ChoiceError(InputError):
    """What an option names is not there, or the file leaves it open. A front end can ask."""

    option: str
    choices: list[tuple[str, str]]  # Each value that the option could take, and its title.

    @classmethod
    def of(cls, problem: Message, option: str, choices: list[tuple[str, str]]) -> "ChoiceError":
        error = cls(problem)
        error.option, error.choices = option, choices
        return error


@dataclass
class Batch:
    names: list[str]  # As the file has them, so possibly blank or repeated.
    columns: list[Column]
    lines: Sequence[int]  # Where each row starts in its file, from 1.
    json_objects: list[str] | None = None  # Rows from JSON, as written, so that none is altered.
    ragged_lines: list[int] = field(default_factory=list)  # Rows left out: too many cells.
    origin: Any = None  # What a writer of the same format keeps: a `Workbook`, or an Arrow schema.

    def __len__(self) -> int:
        return len(self.lines)

    def values(self, position: int) -> Sequence[Any]:
        """One column as Python values."""
        return python_values(self.columns[position])


@dataclass
class Table:
    name: FileName
    first: Batch
    rest: Iterator[Batch]
    has_names: bool = True  # False when the columns are only numbered.
    header_line: int | None = None
    sheet: str | None = None
    passed_over: list[Message] = field(default_factory=list)  # Other plausible sheets or columns.
    may_nest: bool = False  # Whether a cell can hold objects.
    share_read: Callable[[], float] = lambda: 0.0
    typed_batches: list[Batch] = field(default_factory=list)  # What `gather` was asked to keep.

    @property
    def names(self) -> list[str]:
        return self.first.names

    def output_names(self, text_at: list[int]) -> list[str]:
        """The header for a copy of the table, even if it has none."""
        if self.has_names:
            return self.names
        return unique_names(["text" * ([at] == text_at) for at in range(len(self.names))])

    def batches(self) -> Iterator[Batch]:
        """Every batch; a table can be gone through once."""
        yield self.first
        yield from self.rest

    def gather(self, keep_types: bool = False) -> Batch:
        """Make all the rows the first batch, as Python values, and give it.

        Those cannot tell an int16 from an int64, so `keep_types` keeps Parquet's batches too.
        """
        lines, objects = list[int](), None if self.first.json_objects is None else list[str]()
        whole = Batch([], [], lines, objects, origin=self.first.origin)
        for batch in self.batches():
            whole.columns += [[None] * len(lines) for _ in batch.names[len(whole.names) :]]
            for at, column in enumerate(whole.columns):
                column.extend(batch.values(at))
            lines.extend(batch.lines)
            whole.names = batch.names
            whole.ragged_lines += batch.ragged_lines
            if keep_types and hasattr(batch.origin, "types"):  # An Arrow schema.
                self.typed_batches.append(batch)
            if objects is not None:
                objects += batch.json_objects or []
        if not lines and not whole.ragged_lines:
            raise InputError("{file} has no rows.", file=self.name)
        self.first = whole
        return whole


def table_of_rows(name: FileName, names: list[str], rows: Iterator[tuple[int, list[str]]]) -> Table:
    """From each row's line number and cells."""

    def batch() -> Batch:
        part, width = list(islice(rows, ROWS_A_BATCH)), len(names)
        even = {line: row + [""] * (width - len(row)) for line, row in part if len(row) <= width}
        ragged = [line for line, row in part if len(row) > width]
        columns = [[row[at] for row in even.values()] for at in range(width)]
        return Batch(names, columns, list(even), ragged_lines=ragged)

    return Table(
        name, batch(), takewhile(lambda it: it or it.ragged_lines, starmap(batch, repeat(())))
    )


def python_values(column: Column) -> Sequence[Any]:
    try:
        return column.to_pylist() if hasattr(column, "to_pylist") else column
    except OverflowError as error:
        raise InputError(
            "A column holds a date or time out of range, such as a year past 9999. Fix it, or "
            "write the result as .parquet."
        ) from error


def unique_names(names: Sequence[str]) -> list[str]:
    """Names for formats that allow no blank or repeated ones."""
    taken, unique = set(names), dict[str, None]()
    for number, name in enumerate(names, 1):
        if not name or name in unique:
            name = f"{name or 'column'}_{number}"
            while name in taken:
                name += "_"
        unique[name] = None
        taken.add(name)
    return list(unique)
