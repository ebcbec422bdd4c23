"""What was taken from a labelled file, and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass

_LISTED_LINES = 5


@dataclass
class ReadReport:
    file: str
    text_columns: list[str]  # Names, or "column 2" where there is none.
    label_column: str
    lines: Sequence[int]  # Where each kept row starts in the file, from 1.
    skipped: dict[str, list[int]]  # Reason: line numbers.
    header_line: int | None = None
    sheet: str | None = None

    @property
    def counts(self) -> dict[str, int]:
        """How many rows were skipped for each reason."""
        return {reason: len(lines) for reason, lines in self.skipped.items()}

    def describe(self) -> str:
        """The columns taken, then a line for each reason for skipping."""
        sheet = f", sheet {self.sheet!r}" if self.sheet else ""
        header = f", under the header on line {self.header_line}" if self.header_line else ""
        texts = " + ".join(map(repr, self.text_columns))
        taken = f"text from {texts}, label from {self.label_column!r}"
        summary = f"{self.file}{sheet}: {_rows(len(self.lines))}{header}; {taken}."
        return "\n".join([summary, *self.describe_skipped()])

    def describe_skipped(self) -> list[str]:
        notes = []
        for reason, lines in self.skipped.items():
            listed = ", ".join(map(str, lines[:_LISTED_LINES]))
            more = ", ..." if len(lines) > _LISTED_LINES else ""
            word = "line" if len(lines) == 1 else "lines"
            notes.append(f"Skipped {_rows(len(lines))}, {reason}: {word} {listed}{more}")
        return notes


def _rows(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"
