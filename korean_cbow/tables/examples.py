"""Reading a file of labelled texts."""

import warnings
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from typing import Any

import pandas as pd

from korean_cbow.errors import InputError
from korean_cbow.tables.cells import tidy
from korean_cbow.tables.columns import ColumnName, ColumnNames, Columns, given_names
from korean_cbow.tables.labels import (
    LabelCell,
    check_label_count,
    find_combination,
    label_cells,
    split_labels,
)
from korean_cbow.tables.ratings import RatingScale, read_rating
from korean_cbow.tables.reader import open_table
from korean_cbow.tables.report import ReadReport
from korean_cbow.tables.source import FilePath
from korean_cbow.tables.table import Batch, Table
from korean_cbow.tables.texts import batch_texts


def read_examples(
    path: FilePath,
    *,
    text_column: ColumnNames = None,
    label_column: ColumnName | None = None,
    ratings: str | None = None,
    multi_label: bool = False,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Read a labelled file into the columns `text` and `label`. Skipped rows give a warning.

    Args:
        path: A CSV, TSV, fastText, JSON, xlsx or Parquet file, gzipped or not; "-" reads
            standard input.
        text_column: A name, a number from 1, or a list of them to join. Found if left out.
        label_column: A name or a number from 1. Found if left out.
        ratings: Maps stars to labels, as in "1-2=부정,4-5=긍정"; other ratings are skipped.
        multi_label: Give each row a list of labels.
        encoding: Needed only for text that is not UTF-8, UTF-16 or CP949.
        sheet: A sheet's name or number from 1, where a workbook has several.
    """
    examples, report = read_labelled(
        path,
        text_column=text_column,
        label_column=label_column,
        ratings=ratings,
        multi_label=multi_label,
        encoding=encoding,
        sheet=sheet,
    )
    if report.skipped:
        warnings.warn(report.describe(), stacklevel=2)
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
) -> tuple[pd.DataFrame, ReadReport]:
    """`read_examples`, with a report of the columns taken and the rows skipped."""
    scale = None if ratings is None else RatingScale.parse(ratings)
    if scale and multi_label:
        raise InputError("A rating gives one label, so use --ratings or --multi-label, not both.")
    wanted = given_names(text_column, label_column)
    with open_table(
        path, encoding=encoding, sheet=sheet, wanted=wanted, needs_columns=True
    ) as table:
        rows = _gather(table)
    columns = Columns(table, rows)
    text_at, label_at = _choose(columns, text_column, label_column, scale is not None)
    titles = [columns.names[at] or f"column {at + 1}" for at in (*text_at, label_at)]
    report = ReadReport(table.name, titles[:-1], titles[-1], [], {}, table.header_line, table.sheet)

    texts, cells = batch_texts(rows, text_at, table.name), label_cells(rows.values(label_at))
    labels, faults = _read_cells(cells, scale, multi_label)
    skipped = defaultdict(list, {"too many cells": rows.ragged_lines} if rows.ragged_lines else {})
    kept = [True] * len(rows)
    header = " ".join(titles[:-1]) if table.header_line else None
    for at, (text, cell) in enumerate(zip(texts, cells, strict=True)):
        if header and cell == rows.names[label_at] and tidy(text) == header:
            reason = "repeated header"
        elif not text:
            is_empty = not any(tidy(column[at]) for column in rows.columns)
            reason = "empty row" if is_empty else "blank text"
        elif cell in faults:
            reason = faults[cell]
        else:
            continue
        kept[at] = False
        skipped[reason].append(rows.lines[at])
    report.lines, report.skipped = list(compress(rows.lines, kept)), dict(skipped)
    if not report.lines:
        raise InputError(f"No row has both a text and a label. {report.describe()}")

    cells = list(compress(cells, kept))
    where = f"{columns.title(label_at).capitalize()} of {table.name}"
    if columns.names[label_at]:
        where = f"Column {columns.title(label_at)} of {table.name}"
    _check_labels({cell: labels[cell] for cell in cells}, len(cells), multi_label, where)
    chosen = [list(labels[cell]) if multi_label else labels[cell][0] for cell in cells]
    return pd.DataFrame({"text": list(compress(texts, kept)), "label": chosen}), report


def _gather(table: Table) -> Batch:
    """All the rows as one batch."""
    lines: list[int] = []
    whole = Batch([], [], lines, json_objects=table.first.json_objects)
    for batch in table.batches():
        whole.columns += [[None] * len(lines) for _ in batch.names[len(whole.names) :]]
        for at, column in enumerate(whole.columns):
            column.extend(batch.values(at))
        lines.extend(batch.lines)
        whole.names = batch.names
        whole.ragged_lines += batch.ragged_lines
    if not lines and not whole.ragged_lines:
        raise InputError(f"{table.name} has no rows.")
    return whole


def _choose(
    columns: Columns, text: ColumnNames, label: ColumnName | None, wants_ratings: bool
) -> tuple[list[int], int]:
    if len(columns.names) == 1:
        raise InputError(
            f"{columns.file} has texts but no labels. Give each row a label, after a tab or in a "
            "column of its own."
        )
    label_at = None if label is None else columns.find(label)
    fix = "--text-column" if label is not None else "--text-column (and --label-column)"
    text_at = columns.choose_texts(text, label_at, fix)
    if label_at is None:
        label_at = columns.choose_label(text_at, wants_ratings=wants_ratings)
    if label_at in text_at:
        raise columns.error(f"cannot have both its text and label in {columns.title(label_at)}.")
    return text_at, label_at


def _read_cells(
    cells: Sequence[LabelCell], scale: RatingScale | None, multi_label: bool
) -> tuple[dict[LabelCell, Any], dict[LabelCell, str]]:
    """The labels of each different cell, and the reason for each that gives none."""
    labels: dict[LabelCell, Any] = {}
    faults = {}
    for cell in dict.fromkeys(cells):
        labels[cell] = found = split_labels(cell, at_commas=multi_label)
        if found is None or not (found or multi_label):
            faults[cell] = "blank label"
        elif scale and (rating := read_rating(",".join(found))) is None:
            faults[cell] = "not a rating"
        elif scale and rating is not None:
            labels[cell] = (scale.label(rating),)
            if labels[cell] == (None,):
                faults[cell] = "rating left out"
    return labels, faults


def _check_labels(labels: dict[LabelCell, Any], rows: int, multi_label: bool, where: str) -> None:
    different = dict.fromkeys(label for found in labels.values() for label in found)
    if not multi_label:
        several = next((",".join(found) for found in labels.values() if found[1:]), None)
        if several := several or find_combination(different):
            raise InputError(
                f"{where} has several labels in a row, such as {several[:60]!r}. "
                "Read it with --multi-label."
            )
    uses = max(rows, sum(map(len, labels.values())))
    check_label_count(len(different), uses, where)
