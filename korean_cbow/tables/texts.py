"""Streaming the texts of a file that needs no labels."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_TEXT_CHARACTERS
from korean_cbow.tables.cells import cell_texts, without_surrogates
from korean_cbow.tables.layout.columns import ColumnNames, Columns, as_list, given_names
from korean_cbow.tables.read.formats import open_table
from korean_cbow.tables.read.source import FilePath
from korean_cbow.tables.table import Batch, Table

_compose = partial(unicodedata.normalize, "NFC")


def iter_texts(
    path: FilePath,
    *,
    text_column: ColumnNames = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Iterator[str]:
    """One text for each row, blank ones too, so that results line up with the file."""
    with open_texts(path, text_column, encoding, sheet) as (table, positions):
        for batch in table.batches():
            refuse_ragged(batch, table.name)
            yield from batch_texts(batch, positions, table.name)


def iter_corpus(path: FilePath) -> Iterator[str]:
    """The texts to learn vectors from: whole lines, or a table's text columns. None is blank."""
    with open_table(path) as table:
        columns = Columns(table)
        if not (positions := columns.likely_texts()):
            raise columns.error("has no column of text to use as a corpus.")
        for batch in table.batches():
            refuse_ragged(batch, table.name)
            for position in positions:
                yield from filter(None, batch_texts(batch, [position], table.name))


@contextmanager
def open_texts(
    path: FilePath, text_column: ColumnNames, encoding: str | None, sheet: str | int | None
) -> Iterator[tuple[Table, list[int]]]:
    """A table and the positions of its text columns."""
    wanted, is_chosen = given_names(text_column), bool(as_list(text_column))
    with open_table(
        path, encoding=encoding, sheet=sheet, wanted=wanted, needs_columns=is_chosen and not wanted
    ) as table:
        yield table, Columns(table).choose_texts(text_column, None, "--text-column")


def batch_texts(batch: Batch, positions: Sequence[int], file: str) -> list[str]:
    """The texts of a batch, composed and stripped; several columns are joined by a space."""
    columns = [map(str.strip, cell_texts(batch.values(at))) for at in positions]
    rows = zip(*columns, strict=True)
    joined = (" ".join(filter(None, row)) for row in rows) if columns[1:] else columns[0]
    texts = list(map(_compose, joined))
    if batch.json_objects is not None:
        try:
            "".join(texts).encode()
        except UnicodeEncodeError:
            texts = list(map(without_surrogates, texts))
    if (longest := max(map(len, texts), default=0)) > MAX_TEXT_CHARACTERS:
        line = batch.lines[list(map(len, texts)).index(longest)]
        raise InputError(
            f"The text on line {line:,} of {file} has {longest:,} characters; the limit is "
            f"{MAX_TEXT_CHARACTERS:,}. Split it into shorter texts."
        )
    return texts


def refuse_ragged(batch: Batch, file: str) -> None:
    if batch.ragged_lines:
        raise InputError(
            f"Line {batch.ragged_lines[0]:,} of {file} has more cells than the table has columns "
            f"({len(batch.names)}). Put its text in double quotes, or remove the extra cells."
        )
