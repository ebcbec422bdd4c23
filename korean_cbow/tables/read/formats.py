"""Opening any supported file as a table. The content decides the format, not the name."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from tempfile import TemporaryFile
from typing import Any

from korean_cbow.errors import InputError
from korean_cbow.tables.layout.profile import SAMPLE_ROWS
from korean_cbow.tables.read import json, plain
from korean_cbow.tables.read.delimited import read_delimited
from korean_cbow.tables.read.lines import line_batches, text_blocks
from korean_cbow.tables.read.records import PendingLines, Splitter, choose_splitter
from korean_cbow.tables.read.source import FilePath, Source, open_source
from korean_cbow.tables.table import Sheet, Table

_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # Zip (xlsx) and OLE (xls).
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?[,;]*', re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(?:!doctype|\?xml|html|head|meta|style|table)\b", re.IGNORECASE)
_HEAD_BLOCKS = 8  # Read ahead this far, at most, for enough lines to judge the layout by.


@contextmanager
def open_table(
    path: FilePath, encoding: str | None, sheet: Sheet, wanted: Sequence[str], needs_columns: bool
) -> Iterator[Table]:
    """Open a file. `wanted` are column names that the user gave, which mark the header.

    Lines that could be either sentences or rows are taken as rows only with `needs_columns`.
    """
    with ExitStack() as stack:
        source = stack.enter_context(open_source(path))
        name = source.name
        if source.start.startswith(_WORKBOOK_STARTS):
            from korean_cbow.tables.read.excel import read_workbook

            table = read_workbook(name, _seekable(source, stack), sheet, wanted)
        elif sheet is not None:
            raise InputError("{file} is not a spreadsheet, so leave out {option.sheet}.", file=name)
        elif source.start.startswith(b"PAR1\x15") or source.ending == ".parquet":
            from korean_cbow.tables.read.parquet import read_parquet

            batches = read_parquet(name, _seekable(source, stack))
            table = Table(name, next(batches), batches)
        else:
            table = _read_text(source, encoding, wanted, needs_columns)
        table.share_read = source.share_read
        yield table


def _seekable(source: Source, stack: ExitStack) -> Any:
    """These formats keep their index at the end, so a pipe or gzip goes to disk first."""
    if source.stream is source.on_disk:
        return source.stream
    copy = stack.enter_context(TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(source.stream, copy)
    copy.seek(0)
    return copy


def _read_text(
    source: Source, encoding: str | None, wanted: Sequence[str], needs_columns: bool
) -> Table:
    name, ending, blocks = source.name, source.ending, text_blocks(source, encoding)
    start = ""
    for block in islice(blocks, _HEAD_BLOCKS):
        if (start := start + block).count("\n") > SAMPLE_ROWS:
            break
    if not start.removesuffix("\x1a").strip():
        raise InputError("{file} is empty.", file=name)
    if ending in (".xls", ".xlsx") and _MARKUP.match(start):  # As many web shops export.
        raise InputError(
            "{file} is really a web page or XML. Open it in Excel and save it as .xlsx.", file=name
        )
    batches = line_batches(chain([start], blocks), name)
    if json.is_json_lines(start, ending):
        return json.read_json_lines(name, batches)
    if json.is_json_document(start, ending):
        return json.read_json_document(name, "".join([start, *blocks]))

    head = next(batches)
    if len(head) < SAMPLE_ROWS:
        head += next(batches, [])  # A last line with no ending comes on its own.
    sample, batches = head[:SAMPLE_ROWS], chain([head], batches)
    if plain.is_fasttext(sample):
        return plain.read_fasttext(name, batches)
    if (declared := _EXCEL_DELIMITER.fullmatch(head[0])) and head[1:]:
        del head[0]
        splitter = Splitter(declared[1], sample[1:])
        return read_delimited(name, PendingLines(batches, 2), splitter, wanted)
    if chosen := choose_splitter(sample, ending, wanted, needs_columns):
        return read_delimited(name, PendingLines(batches), chosen, wanted)
    return plain.read_plain(name, batches, wanted, is_csv=ending == ".csv")
