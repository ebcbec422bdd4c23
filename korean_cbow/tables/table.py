"""What every reader gives and every writer takes: named columns, a batch of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

# A Python sequence, or an Arrow array where the source has types to keep.
Column = Any


@dataclass
class Batch:
    names: list[str]  # As the file has them, so possibly blank or repeated.
    columns: list[Column]
    lines: Sequence[int]  # Where each row starts in its file, from 1.
    json_objects: list[str] | None = None  # Rows from JSON, as written, so that none is altered.
    ragged_lines: list[int] = field(default_factory=list)  # Rows left out: too many cells.

    def __len__(self) -> int:
        return len(self.lines)

    def values(self, position: int) -> Sequence[Any]:
        """One column as Python values."""
        return python_values(self.columns[position])


@dataclass
class Table:
    name: str
    first: Batch
    rest: Iterator[Batch]
    has_names: bool = True  # False when the columns are only numbered.
    header_line: int | None = None
    sheet: str | None = None
    share_read: Callable[[], float] = lambda: 0.0

    @property
    def names(self) -> list[str]:
        return self.first.names

    def batches(self) -> Iterator[Batch]:
        """Every batch; a table can be gone through once."""
        yield self.first
        yield from self.rest

    def describe(self, texts: Sequence[int], label: int | None = None) -> str:
        """Say which columns were taken, by their positions."""
        sheet = f", sheet {self.sheet!r}" if self.sheet else ""
        taken = f"text from {' + '.join(map(self.title, texts))}"
        taken += "" if label is None else f", label from {self.title(label)}"
        header = f"; header on line {self.header_line}" if self.header_line else ""
        return f"{self.name}{sheet}: {taken}{header if self.has_names else '; no header'}."

    def title(self, position: int) -> str:
        name = self.names[position].strip() if self.has_names else ""
        return f"column {name!r}" if name else f"column {position + 1}"


def python_values(column: Column) -> Sequence[Any]:
    return column.to_pylist() if hasattr(column, "to_pylist") else column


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
