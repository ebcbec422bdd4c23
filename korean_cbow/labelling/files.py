"""From the user's file to a labelling, and from that to the labelled copy."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from korean_cbow.atomic import refuse_overwrite
from korean_cbow.labelling.session import Labelling
from korean_cbow.messages import Message, Option
from korean_cbow.tables.examples import checked_labels
from korean_cbow.tables.keywords import Keywords
from korean_cbow.tables.table import Table
from korean_cbow.tables.texts import column_texts
from korean_cbow.tables.whole import read_whole, with_results
from korean_cbow.tables.write import check_output, write_batches


@dataclass
class LabellingFile:
    labelling: Labelling
    table: Table
    text_at: list[int]
    output: Path
    note: Message  # Which columns were taken.

    @classmethod
    def open(
        cls,
        path: Path,
        output: Path,
        labels: Keywords | None = None,
        label_column: str | None = None,
        multi_label: bool = False,
        **reading: Any,
    ) -> "LabellingFile":
        """The answers are kept beside the output. The input is only read."""
        check_output(output)
        refuse_overwrite(output, path)
        columns = read_whole(path, label_column, **reading)
        at = columns.sure_label() if label_column is None else columns.find(label_column, "label")
        text_at = columns.choose_texts(reading.get("text_column"), at, Option("text_column"))
        texts, given = column_texts(columns, columns.table.first, text_at), []
        if at is not None:
            column = checked_labels(columns, texts, [*text_at, at], multi_label=multi_label)
            given = [column.labels.get(cell) for cell in column.cells]
        labelling = Labelling(
            texts, record_path(output), labels, given=given, multi_label=multi_label
        )
        note = columns.describe(text_at, [] if at is None else [at])
        return cls(labelling, columns.table, text_at, output, note)

    def write(self) -> None:
        """Every row and column, with the labels and who gave them."""
        write_batches(with_results(self.table, self.text_at, self.labelling.results()), self.output)


def record_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.answers")
