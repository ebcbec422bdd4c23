"""What was taken from a labelled file, and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass

from korean_cbow.messages import Message

_LISTED_LINES = 5  # Enough to find examples in the file; `skipped` has them all.
# A reason's English is also its key in `skipped` and in JSON.
_REASONS = (
    Message("blank text"),
    Message("blank label"),
    Message("empty row"),
    Message("repeated header"),
    Message("total row"),
    Message("too many cells"),
    Message("spreadsheet error as label"),
    Message("not a rating"),
    Message("rating left out"),
)


@dataclass
class ReadReport:
    text_columns: list[str]  # Names, or "column 2" where there is none.
    label_column: str
    layout: Message  # The file, sheet, columns and header.
    lines: Sequence[int]  # Where each kept row starts in the file, from 1.
    skipped: dict[str, list[int]]  # Reason: line numbers.
    multiline: list[int]  # Kept rows whose text spans lines, as rows merged by a stray quote do.

    @property
    def counts(self) -> dict[str, int]:
        """How many rows were skipped for each reason."""
        return {reason: len(lines) for reason, lines in self.skipped.items()}

    def notes(self) -> list[Message]:
        """The columns taken, then a note for each reason for skipping."""
        notes = [Message("Rows read: {rows:,}. {layout}", rows=len(self.lines), layout=self.layout)]
        for key, lines in self.skipped.items():
            reason = next(reason for reason in _REASONS if reason.template == key)
            notes.append(
                Message("Rows skipped, {reason}: {rows}", reason=reason, rows=_rows(lines))
            )
        if lines := self.multiline:
            notes.append(
                Message("Rows kept with line breaks in the text: {rows}", rows=_rows(lines))
            )
        return notes

    def describe(self) -> str:
        """The notes, one to a line."""
        return "\n".join(map(str, self.notes()))


def _rows(lines: list[int]) -> Message:
    listed = ", ".join(map(str, lines[:_LISTED_LINES])) + ", ..." * (len(lines) > _LISTED_LINES)
    return Message("{count:,} (at line {lines})", count=len(lines), lines=listed)
