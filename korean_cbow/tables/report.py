"""What was taken from a labelled file, and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass

_LISTED_LINES = 5


@dataclass
class ReadReport:
    text_columns: list[str]  # Names, or "column 2" where there is none.
    label_column: str
    layout: str  # The file, sheet, columns and header, in a sentence.
    lines: Sequence[int]  # Where each kept row starts in the file, from 1.
    skipped: dict[str, list[int]]  # Reason: line numbers.
    multiline: list[int]  # Kept rows whose text spans lines, as rows merged by a stray quote do.

    @property
    def counts(self) -> dict[str, int]:
        """How many rows were skipped for each reason."""
        return {reason: len(lines) for reason, lines in self.skipped.items()}

    def describe(self) -> str:
        """The columns taken, then a line for each reason for skipping."""
        notes = [f"Read {_rows(len(self.lines))} from {self.layout}"]
        for reason, lines in self.skipped.items():
            notes.append(f"Skipped {_rows(len(lines))}, {reason}: {_listed(lines)}")
        if self.multiline:
            notes.append(
                f"Kept line breaks in the text of {_rows(len(self.multiline))}: "
                + _listed(self.multiline)
            )
        return "\n".join(notes)


def _listed(lines: list[int]) -> str:
    more = ", ..." if len(lines) > _LISTED_LINES else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_LISTED_LINES]))}{more}"


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
