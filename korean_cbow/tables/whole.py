"""A file held in memory, and its copy with results added."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from korean_cbow.atomic import FilePath
from korean_cbow.tables.annotate import AnnotatedBatch
from korean_cbow.tables.layout.columns import ColumnNames, Columns, as_list, given_names
from korean_cbow.tables.read.formats import open_table
from korean_cbow.tables.table import Batch, Reading, Table
from korean_cbow.tables.texts import whole_batches


def read_whole(
    path: FilePath, *named: ColumnNames, text_column: ColumnNames = None, **reading: Any
) -> Columns:
    """Every row, in the table's first batch. `named` are other columns that the user gave."""
    is_numbered = len(given_names(text_column)) < len(as_list(text_column))
    needs_columns = is_numbered or any(map(as_list, named))
    given = Reading(**reading, wanted=given_names(text_column, *named), needs_columns=needs_columns)
    with open_table(path, given) as table:
        table.gather(keep_types=True)
    next(whole_batches(table))
    return Columns(table)


def with_results(
    table: Table, text_at: list[int], results: Mapping[str, Sequence[Any]]
) -> Iterator[Batch]:
    """The rows of a gathered table as `predict` writes them, with a result for each."""
    names, start = table.output_names(text_at), 0
    for rows in table.typed_batches or [table.first]:
        own = {name: values[start : start + len(rows)] for name, values in results.items()}
        yield AnnotatedBatch(replace(rows, names=names), [], own).joined()
        start += len(rows)
