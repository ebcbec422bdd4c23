"""Streaming the texts of a file that needs no labels."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from korean_cbow.atomic import FilePath
from korean_cbow.errors import InputError
from korean_cbow.limits import MAX_TEXT_CHARACTERS
from korean_cbow.messages import Message, Option
from korean_cbow.tables.cells import are_strings, cell_text, tidy, without_surrogates
from korean_cbow.tables.layout.columns import ColumnNames, Columns, as_list, given_names
from korean_cbow.tables.read.formats import open_table
from korean_cbow.tables.table import Batch, FileName, Reading, Sheet, Table

_compose = partial(unicodedata.normalize, "NFC")


def iter_texts(path: FilePath, **reading: Any) -> Iterator[str]:
    """One text for each row, blank ones too. `reading` is as for `open_texts`."""
    with open_texts(path, **reading) as (columns, positions):
        for batch in whole_batches(columns.table):
            yield from column_texts(columns, batch, positions)


def iter_corpus(path: FilePath) -> Iterator[str]:
    """The texts to learn vectors from: whole lines, or a table's text columns. None is blank."""
    with open_table(path, Reading(may_ask=False)) as table:
        columns = Columns(table)
        if not (positions := columns.likely_texts()):
            raise columns.error(Message("{file} has no text column for a corpus.", file=table.name))
        for batch in whole_batches(table):
            for position in positions:
                yield from filter(None, batch_texts(columns.view(batch), [position], table.name))


@contextmanager
def open_texts(
    path: FilePath,
    text_column: ColumnNames = None,
    encoding: str | None = None,
    sheet: Sheet = None,
    header: bool | None = None,
) -> Iterator[tuple[Columns, list[int]]]:
    """A table's columns, and the positions of those with the text."""
    wanted = given_names(text_column)
    is_numbered = bool(as_list(text_column)) and not wanted
    with open_table(path, Reading(encoding, sheet, header, wanted, is_numbered)) as table:
        columns = Columns(table)
        yield columns, columns.choose_texts(text_column, None, Option("text_column"))


def column_texts(columns: Columns, batch: Batch, positions: Sequence[int]) -> list[str]:
    """`batch_texts`, unless the columns change places, as when two files were joined."""
    texts = batch_texts(columns.view(batch), positions[:1], columns.file)
    own = [name for name in map(tidy, batch.names) if name] if columns.table.header_line else []
    others = set(own) - {columns.names[positions[0]]}
    for at in [] if others.isdisjoint(texts) else range(len(texts)):
        if texts[at] in others and others <= {tidy(it[at : at + 1][0]) for it in batch.columns}:
            raise InputError(
                "Line {line:,} of {file} is a second header, with the columns in another order. "
                "Put them in one order, or split the file there.",
                line=batch.lines[at],
                file=columns.file,
            )
    return batch_texts(columns.view(batch), positions, columns.file) if positions[1:] else texts


def batch_texts(batch: Batch, positions: Sequence[int], file: FileName) -> list[str]:
    """The texts of a batch, composed and stripped; several columns are joined by a space."""
    values = map(batch.values, positions)
    columns = [map(str.strip, v if are_strings(v) else map(cell_text, v)) for v in values]
    rows = zip(*columns, strict=True)
    joined = (" ".join(filter(None, row)) for row in rows) if columns[1:] else columns[0]
    if not unicodedata.is_normalized("NFC", whole := "\n".join(texts := list(joined))):
        texts = list(map(_compose, texts))
    if "\r" in whole:
        texts = [text.replace("\r\n", "\n") for text in texts]
    if batch.json_objects is not None:
        try:
            whole.encode()
        except UnicodeEncodeError:
            texts = list(map(without_surrogates, texts))
    if len(whole) > MAX_TEXT_CHARACTERS and (longest := max(map(len, texts))) > MAX_TEXT_CHARACTERS:
        line = batch.lines[list(map(len, texts)).index(longest)]
        facts = {"line": line, "file": file, "length": longest, "limit": MAX_TEXT_CHARACTERS}
        raise InputError(
            "The text on line {line:,} of {file} has {length:,} characters; the limit is "
            "{limit:,}. Split it into shorter texts.",
            **facts,
        )
    return texts


def whole_batches(table: Table) -> Iterator[Batch]:
    """The batches, refusing a row that was left out: results must line up with the file."""
    for batch in table.batches():
        if batch.ragged_lines:
            raise InputError(
                "Line {line:,} of {file} has more cells than the table has columns ({width}). "
                "Put its text in double quotes, or remove the extra cells.",
                line=batch.ragged_lines[0],
                file=table.name,
                width=len(batch.names),
            )
        yield batch
