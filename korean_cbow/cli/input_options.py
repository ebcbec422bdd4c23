"""The options that say how to read a user's file."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from cyclopts import Parameter

from korean_cbow.cli.output import note

if TYPE_CHECKING:
    import pandas as pd

    from korean_cbow.tables.read.source import FilePath
    from korean_cbow.tables.report import ReadReport


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class TextOptions:
    text_column: list[str] | None = None
    """Name or number (from 1) of the text column. Repeat it to join several."""

    encoding: str | None = None
    """Needed only for text that is not UTF-8, UTF-16 or CP949."""

    sheet: str | None = None
    """Name or number (from 1) of the sheet, where a workbook has several."""


@Parameter(name="*", group="Input")
@dataclass(frozen=True, kw_only=True)
class InputOptions(TextOptions):
    label_column: str | None = None
    """Name or number (from 1) of the label column."""

    ratings: str | None = None
    """Map stars to labels, as in 1-2=부정,4-5=긍정. Other ratings are left out."""

    multi_label: bool = False
    """Each row may have several labels."""

    def read(self, path: "FilePath") -> "pd.DataFrame":
        """Read labelled texts, noting the columns taken and the rows skipped."""
        return self.read_with_report(path)[0]

    def read_with_report(self, path: "FilePath") -> tuple["pd.DataFrame", "ReadReport"]:
        from korean_cbow.tables.examples import read_labelled

        examples, report = read_labelled(path, **vars(self))
        note(report.describe())
        return examples, report
