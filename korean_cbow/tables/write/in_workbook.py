"""Adding result columns to a copy of the user's workbook, in which nothing else changes."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from xlsxwriter.utility import xl_col_to_name

from korean_cbow.tables.table import Batch, python_values
from korean_cbow.tables.workbook import Workbook, cells_of, rows_of, sheet_part, style_of
from korean_cbow.tables.write.excel import check_size, excel_text, is_exact_number

_SPANS = re.compile(rb"""\sspans=["'][^"']*["']""")  # A hint that would now be wrong.
_LAST_COLUMN = re.compile(rb"""(dimension ref=["'])([A-Z]+\d+)(?::([A-Z]+)(\d+))?""")
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def write_in_workbook(batches: Iterable[Batch], book: Workbook, path: Path) -> None:
    added: dict[int, Sequence[Any]] = {}
    for batch in batches:
        names, columns = batch.names[book.width :], batch.columns[book.width :]
        added.update(zip(batch.lines, zip(*map(python_values, columns), strict=True), strict=True))
    if book.header_line:
        added[book.header_line] = names
    check_size(0, book.free_column + len(names))
    with ZipFile(BytesIO(book.data or b"")) as old, ZipFile(path, "w", ZIP_DEFLATED) as new:
        sheet = sheet_part(old, book.sheet)
        for part in old.infolist():
            is_huge = part.file_size > 2**29  # Old programs cannot read Zip64, so it is rare.
            with (
                old.open(part) as source,
                new.open(part.filename, "w", force_zip64=is_huge) as copy,
            ):
                if part.filename == sheet:
                    copy.writelines(_extended(source.read(), added, book, len(names)))
                else:
                    shutil.copyfileobj(source, copy)


def _extended(
    xml: bytes, added: dict[int, Sequence[Any]], book: Workbook, count: int
) -> Iterator[bytes]:
    first, done = book.free_column, 0
    letters = [xl_col_to_name(first + at) for at in range(count)]

    def widened(found: re.Match[bytes]) -> bytes:
        column = max(found[3] or b"", letters[-1].encode(), key=lambda name: (len(name), name))
        return b"%s%s:%s%s" % (found[1], found[2], column, found[4] or b"1")

    for number, row in rows_of(xml):
        between = xml[done : row.start()]
        yield between if done else _LAST_COLUMN.sub(widened, between)
        done, prefix, cells = row.end(), row["prefix"], list(cells_of(row))
        if number not in added:
            yield row[0]
            continue
        own = [cell for column, cell in cells if column < first]
        style = style_of(own[-1]) if own and number == book.header_line else 0
        pairs = zip(letters, added[number], strict=True)
        new = "".join(_cell(prefix.decode(), at, number, style, value) for at, value in pairs)
        # Cells under ours or past them are empty, and hold only a style.
        past = [cell[0] for column, cell in cells if column >= first + count]
        inside = b"".join([*(cell[0] for cell in own), new.encode(), *past])
        yield b"<%srow%s>%s</%srow>" % (prefix, _SPANS.sub(b"", row["attributes"]), inside, prefix)
    yield xml[done:]


def _cell(prefix: str, column: str, row: int, style: int, value: Any) -> str:
    if isinstance(value, bool) or is_exact_number(value):
        kind, inside = "b" if isinstance(value, bool) else "n", f"<{prefix}v>{+value}</{prefix}v>"
    elif text := excel_text(value, row):
        text = escape(_NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text))
        kind = "inlineStr"
        inside = f'<{prefix}is><{prefix}t xml:space="preserve">{text}</{prefix}t></{prefix}is>'
    else:
        return ""
    return f'<{prefix}c r="{column}{row}" s="{style}" t="{kind}">{inside}</{prefix}c>'
