"""Opening any supported file as a table. The content decides the format, not the name."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from korean_cbow.atomic import FilePath
from korean_cbow.errors import InputError
from korean_cbow.messages import Message
from korean_cbow.tables.layout.profile import SAMPLE_ROWS
from korean_cbow.tables.read import json, plain
from korean_cbow.tables.read.archive import seekable, unpacked
from korean_cbow.tables.read.delimited import read_delimited
from korean_cbow.tables.read.folder import read_folder
from korean_cbow.tables.read.kakao import is_kakao, read_kakao
from korean_cbow.tables.read.lines import line_batches, text_blocks, without_returns
from korean_cbow.tables.read.markdown import markdown_header, read_markdown
from korean_cbow.tables.read.records import PendingLines, Splitter, choose_splitter
from korean_cbow.tables.read.source import Source, open_source
from korean_cbow.tables.table import ChoiceError, Reading, Table

_ZIP = b"PK\x03\x04"  # An xlsx file is a zip too.
_OLE = b"\xd0\xcf\x11\xe0"  # An xls file.
_EXCEL_DELIMITER = re.compile(r'"?sep=(.)"?[,;]*', re.IGNORECASE)
_MARKUP = re.compile(
    r"\s*(?:<!--.*?-->\s*)?<(?:!doctype|\?xml|html|head|body|meta|style|table)\b", re.IGNORECASE
)
_HEAD_BLOCKS = 8  # Read ahead this far, at most, for enough lines to judge the layout by.


@contextmanager
def open_table(path: FilePath, reading: Reading) -> Iterator[Table]:
    if (folder := Path(path).expanduser()).is_dir():
        yield read_folder(folder, reading.encoding)
        return
    with ExitStack() as stack:
        outer = source = stack.enter_context(open_source(path))
        if source.start.startswith(_ZIP):
            source = unpacked(replace(source, stream=seekable(source, stack)), stack)
        name = source.name
        if source.start.startswith((_ZIP, _OLE)):
            from korean_cbow.tables.read.excel import read_workbook

            table = read_workbook(name, source.stream.read(), reading)
        elif reading.sheet is not None:
            problem = Message(
                "{file} is not a spreadsheet, so leave out {option.sheet}.", file=name
            )
            raise ChoiceError.of(problem, "sheet", [])
        elif source.start.startswith(b"PAR1\x15") or source.ending == ".parquet":
            from korean_cbow.tables.read.parquet import read_parquet

            batches = read_parquet(name, seekable(source, stack))
            table = Table(name, next(batches), batches, may_nest=True)
        else:
            table = _read_text(source, reading)
        table.share_read = outer.share_read
        yield table


def _read_text(source: Source, reading: Reading) -> Table:
    name, ending, blocks = source.name, source.ending, text_blocks(source, reading.encoding)
    start = ""
    for block in islice(blocks, _HEAD_BLOCKS):
        if (start := start + block).count("\n") > SAMPLE_ROWS:
            break
    if not start.removesuffix("\x1a").strip():
        raise InputError("{file} is empty.", file=name)
    if _MARKUP.match(start):  # Many web shops export one, under the name of a spreadsheet.
        raise InputError(
            "{file} is really a web page or XML. Open it in Excel and save it as .xlsx.", file=name
        )
    batches = line_batches(chain([start], blocks), name)
    if json.is_json_lines(start, ending):
        return json.read_json_lines(name, map(without_returns, batches))
    if json.is_json_document(start, ending):
        return json.read_json_document(name, "".join([start, *blocks]))

    head = next(batches)
    if len(head) < SAMPLE_ROWS:
        head += next(batches, [])  # A last line with no ending comes on its own.
    sample, batches = without_returns(head[:SAMPLE_ROWS]), chain([head], batches)
    if plain.is_fasttext(sample):
        return plain.read_fasttext(name, map(without_returns, batches), sample)
    if is_kakao(sample):
        return read_kakao(name, map(without_returns, batches))
    if (header := markdown_header(sample)) is not None:
        return read_markdown(name, batches, header)
    if (declared := _EXCEL_DELIMITER.fullmatch(sample[0])) and head[1:]:
        del head[0]
        splitter = Splitter(declared[1], sample[1:])
        return read_delimited(name, PendingLines(batches, 2), splitter, reading)
    if chosen := choose_splitter(sample, ending, reading.wanted, reading.needs_columns):
        return read_delimited(name, PendingLines(batches), chosen, reading)
    return plain.read_plain(name, batches, reading, is_csv=ending == ".csv")
