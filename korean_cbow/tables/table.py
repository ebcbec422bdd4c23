"""What every reader gives and every writer takes: named columns, a batch of rows at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from korean_cbow.messages import Message

# A Python sequence, or an Arrow array where the source has types to keep.
Column = Any
Sheet = str | int | None  # A name, or a number from 1.
FileName = str | Message  # What messages call a file. "Standard input" is translated.


class Joined(Message):
    """Its `items`, each translated when shown, with the template between them as it stands."""

    def __str__(self) -> str:
        return self.template.join(map(str, self.fields["items"]))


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
    name: FileName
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

    def describe(self, texts: Sequence[int], label: int | None = None) -> Message:
        """Say which columns were taken, by their positions, and where the header is."""
        facts = {"file": self.name, "text": Joined(" + ", items=list(map(self.title, texts)))}
        if self.sheet:
            facts["file"] = Message("{file}, sheet {sheet!r}", file=self.name, sheet=self.sheet)
        taken = Message("{file}: text from {text}.", **facts)
        if label is not None:
            facts["label"] = self.title(label)
            taken = Message("{file}: text from {text}, label from {label}.", **facts)
        if self.header_line:
            return Message("{note} The header is on line {n}.", note=taken, n=self.header_line)
        return taken if self.has_names else Message("{note} There is no header.", note=taken)

    def title(self, position: int) -> Message:
        if self.has_names and (name := self.names[position].strip()):
            return Message("column {name!r}", name=name)
        return Message("column {number}", number=position + 1)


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
