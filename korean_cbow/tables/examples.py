"""Reading a file of labelled texts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import pandas as pd

from korean_cbow.atomic import FilePath
from korean_cbow.errors import InputError, warn
from korean_cbow.messages import Joined, Message, Option, Term, listed
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.layout.columns import ColumnName, ColumnNames, Columns, given_names
from korean_cbow.tables.layout.labels import LabelCell, LabelColumn, label_cells
from korean_cbow.tables.layout.profile import NUMBER
from korean_cbow.tables.layout.ratings import RatingScale
from korean_cbow.tables.layout.ticks import ticked_names
from korean_cbow.tables.read.formats import open_table
from korean_cbow.tables.table import Batch, Reading
from korean_cbow.tables.texts import column_texts
from korean_cbow.text.copies import copy_keys

_TOTALS = {"total", "sum", "합계", "총계", "총합", "계"}


@dataclass
class ReadReport:
    text_columns: list[str]  # Names, or "column 2" where there is none.
    label_column: str
    layout: Message  # The file, sheet, columns and header.
    lines: Sequence[int]  # Where each kept row starts in the file, from 1.
    skipped: dict[str, list[int]]  # Reason, always in English: line numbers.
    multiline: list[int]  # Kept rows whose text spans lines, as rows merged by a stray quote do.
    unlabelled: list[str]  # The texts of the rows skipped for a blank label.
    passed_over: bool  # Whether another column or sheet was plausible. `layout` names it.

    @property
    def counts(self) -> dict[str, int]:
        """How many rows were skipped for each reason."""
        return {reason: len(lines) for reason, lines in self.skipped.items()}

    def notes(self) -> list[Message]:
        """The columns taken, then a note for each reason for skipping."""
        notes = [Message("Rows read: {rows:,}. {layout}", rows=len(self.lines), layout=self.layout)]
        for key, lines in self.skipped.items():
            notes.append(Message("Rows skipped, {why}: {rows}", why=Term(key), rows=_rows(lines)))
        if lines := self.multiline:
            notes.append(Message("Rows kept with line breaks in them: {rows}", rows=_rows(lines)))
        return notes

    def describe(self) -> str:
        """The notes, one to a line."""
        return "\n".join(map(str, self.notes()))


def _rows(lines: list[int]) -> Message:
    return Message("{count:,} (at line {lines})", count=len(lines), lines=listed(lines))


def read_examples(
    path: FilePath,
    *,
    text_column: ColumnNames = None,
    label_column: ColumnName | None = None,
    ratings: str | None = None,
    multi_label: bool = False,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
) -> pd.DataFrame:
    """Read a labelled file into the columns `text` and `label`.

    Skipped rows give a warning, as does a choice that passed over another plausible column.

    Args:
        path: A CSV, TSV, JSON, xlsx, Parquet or other table, packed or not; a folder with a
            folder for each label; or "-" for standard input.
        text_column: A name, a number from 1, or a list of them to join. Found if left out.
        label_column: A name or a number from 1. Found if left out.
        ratings: Maps stars to labels, as in "1-2=부정,4-5=긍정"; other ratings are skipped.
        multi_label: Give each row a list of labels.
        encoding: Needed only for text that is in an unusual encoding.
        sheet: A sheet's name or number from 1, where a workbook has several.
        header: Whether the first row names the columns. Found if left out.
    """
    examples, report = read_labelled(**locals())  # The two take the same parameters.
    if report.skipped or report.passed_over:
        warn(Joined("\n", items=report.notes()))
    return examples


def read_labelled(
    path: FilePath,
    *,
    text_column: ColumnNames = None,
    label_column: ColumnName | None = None,
    ratings: str | None = None,
    multi_label: bool = False,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header: bool | None = None,
) -> tuple[pd.DataFrame, ReadReport]:
    """`read_examples`, with a report of the columns taken and the rows skipped."""
    scale = None if ratings is None else RatingScale(ratings)
    if scale and multi_label:
        raise InputError("A rating is one label: use {option.ratings} or {option.multi_label}.")
    wanted = given_names(text_column, label_column)
    with open_table(path, Reading(encoding, sheet, header, wanted, needs_columns=True)) as table:
        rows = table.gather()  # Columns are then judged by all the rows.
    columns = Columns(table)
    text_at, label_columns = _choose(columns, text_column, label_column, scale, multi_label)
    texts, rows, label_at = column_texts(columns, rows, text_at), columns.sample, label_columns[0]
    cells = (
        ticked_names(rows, label_columns) if label_columns[1:] else label_cells(columns, label_at)
    )
    labels = LabelColumn(cells, scale, multi_label)

    kept, skipped, unlabelled = [True] * len(rows), defaultdict(list), []
    for at, reason in _faults(rows, texts, labels, [*text_at, label_at]).items():
        kept[at] = False
        skipped[reason.template].append(rows.lines[at])
        if reason.template == "blank label":
            unlabelled.append(texts[at])
    if rows.ragged_lines:
        skipped[Term("too many cells").template] = rows.ragged_lines
    *text_names, label_name = (columns.names[i] or f"column {i + 1}" for i in (*text_at, label_at))
    layout, lines = columns.describe(text_at, label_columns), list(compress(rows.lines, kept))
    texts = list(compress(texts, kept))
    multiline = [line for line, text in zip(lines, texts, strict=True) if "\n" in text]
    report = ReadReport(
        text_names,
        label_name,
        layout,
        lines,
        dict(skipped),
        multiline,
        unlabelled,
        bool(table.passed_over),
    )
    if not lines and scale:
        raise InputError(
            "{option.ratings} matches no value in {column} of {file}. It has: {values}.",
            column=columns.title(label_at),
            file=table.name,
            values=listed(sorted(columns.profiles[label_at].cells), 12),
        )
    if not lines:
        notes = Joined("\n", items=report.notes())
        raise InputError("No row has both a text and a label. {notes}", notes=notes)

    chosen = labels.take(list(compress(labels.cells, kept)), columns, label_at)
    return pd.DataFrame({"text": texts, "label": chosen}), report


def checked_labels(
    columns: Columns,
    texts: list[str],
    used: list[int],
    scale: RatingScale | None = None,
    multi_label: bool | None = None,
    with_models: bool = False,
) -> LabelColumn:
    """The labels in the last `used` column, read as for training, but with every row in its place.

    A repeated header or a total has a blank label. With `multi_label` None, the cells decide.
    `with_models` keeps the model's own answers in a file that `label` wrote.
    """
    cells = columns.sample.values(used[-1]) if with_models else label_cells(columns, used[-1])
    labels = LabelColumn(cells, scale, bool(multi_label))
    if multi_label is None and labels.find_several(labels.cells):
        labels = LabelColumn(cells, scale, True)
    labels.cells = kept = list(labels.cells)
    for at, reason in _faults(columns.sample, texts, labels, used).items():
        if reason.template != "blank text":  # Stars with no words still count in a share.
            kept[at] = ""
    labels.labels = {it: labels.labels[it] for it in dict.fromkeys(kept) if it in labels.labels}
    labels.take([cell for cell in kept if cell in labels.labels], columns, used[-1])
    return labels


def with_unlabelled(examples: pd.DataFrame, report: ReadReport) -> pd.DataFrame:
    """The labelled texts, then those with a blank label, whose label is missing."""
    if not report.unlabelled:
        return examples
    return pd.concat([examples, pd.DataFrame({"text": report.unlabelled})], ignore_index=True)


def joined_examples(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One table, in which a later table's labelled rows replace their copies in earlier ones."""
    joined = tables[0]
    for later in tables[1:]:
        replaced = set(copy_keys(later.dropna().text.tolist()))
        kept = [key not in replaced for key in copy_keys(joined.text.tolist())]
        joined = pd.concat([joined[kept], later], ignore_index=True)
    return joined


def _choose(
    columns: Columns,
    text: ColumnNames,
    label: ColumnName | None,
    scale: RatingScale | None,
    multi_label: bool,
) -> tuple[list[int], list[int]]:
    if len(columns.names) == 1:
        raise InputError(
            "{file} has texts but no labels. Add them after a tab or in a column.",
            file=columns.file,
        )
    label_at, fix = None, Message("{option.text_column} (and {option.label_column})")
    if label is not None:
        label_at, fix = columns.find(label, "label"), Option("text_column")
    text_at = columns.choose_texts(text, label_at, fix)
    if label_at is None:
        return text_at, columns.choose_labels(text_at, scale, multi_label)
    if label_at in text_at:
        facts = {"file": columns.file, "column": columns.title(label_at)}
        problem = Message("{file} cannot have both its text and label in {column}.", **facts)
        raise columns.error(problem, "label")
    return text_at, [label_at]


def _faults(rows: Batch, texts: list[str], labels: LabelColumn, used: list[int]) -> dict[int, Term]:
    """The position of each row to skip, with the reason. The label is the last `used` column."""
    name = tidy(rows.names[used[-1]])
    suspects = {*labels.faults, *(cell for cell in labels.labels if tidy(cell) == name)}
    faults, columns = {}, {at: rows.values(at) for at in used}
    for at, (text, cell) in enumerate(zip(texts, labels.cells, strict=True)):
        if text and cell not in suspects:
            continue
        if not text:
            is_empty = not any(
                tidy(column[at]) for column in rows.columns if isinstance(column, list)
            )
            faults[at] = Term("empty row") if is_empty else Term("blank text")
        elif all(tidy(values[at]) == tidy(rows.names[i]) for i, values in columns.items()):
            faults[at] = Term("repeated header")
        elif cell in labels.faults:
            faults[at] = labels.faults[cell]
    if texts and _is_total(texts[-1], labels.cells):
        faults[len(texts) - 1] = Term("total row")
    return faults


def _is_total(last_text: str, cells: Sequence[LabelCell]) -> bool:
    """Whether the last row is a spreadsheet's sum, which would become a label of its own."""
    is_named = last_text.replace(" ", "").lower() in _TOTALS
    return is_named and bool(NUMBER.fullmatch(tidy(cells[-1]))) and cells.count(cells[-1]) == 1
