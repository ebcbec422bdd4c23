"""Reading one sheet of a spreadsheet."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, BinaryIO

import python_calamine as calamine

from korean_cbow.errors import InputError, check_name
from korean_cbow.tables.cells import cell_text
from korean_cbow.tables.layout.header import find_header, find_named_header
from korean_cbow.tables.layout.names import TEXT_NAMES, name_rank, same_name
from korean_cbow.tables.layout.profile import SAMPLE_ROWS
from korean_cbow.tables.table import Batch, FileName, Sheet, Table

_BATCH_ROWS = 8_192  # Fewer than in text files, where the size in bytes bounds a batch too.


def read_workbook(name: FileName, file: BinaryIO, sheet: Sheet, wanted: Sequence[str]) -> Table:
    try:
        with calamine.CalamineWorkbook.from_filelike(file) as book:
            titles = _visible_sheets(book) if sheet is None else [_named_sheet(book, sheet)]
            sheets = {t: book.get_sheet_by_name(t, load_merged_cells=False) for t in titles}
    except calamine.CalamineError as error:
        raise InputError(
            "{file} is not a readable spreadsheet. If it is an archive, unpack it; if it has a "
            "password or is damaged, save it again from Excel.",
            file=name,
        ) from error
    title = _data_sheet(name, {t: page for t, page in sheets.items() if page.height}, wanted)
    rows = _rows(sheets[title])
    head = list(islice(rows, _BATCH_ROWS))
    header = find_header(head, wanted)
    start = 0 if header is None else header + 1
    names = [""] * len(head[0]) if header is None else list(map(cell_text, head[header]))

    def batches(part: list[list[Any]], line: int) -> Iterator[Batch]:
        while True:
            columns = [[row[at] for row in part] for at in range(len(names))]
            yield Batch(names, columns, range(line, line + len(part)))
            line += len(part)
            if not (part := list(islice(rows, _BATCH_ROWS))):
                return

    parts = batches(head[start:], start + 1)
    chosen = title if len(book.sheet_names) > 1 else None
    return Table(name, next(parts), parts, header is not None, start or None, chosen)


def _rows(sheet: Any) -> Iterator[list[Any]]:
    return (list(map(_value, row)) for row in sheet.iter_rows(preserve_errors=True))


def _value(cell: Any) -> Any:
    """A spreadsheet stores every number as a float."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e18:  # Fits int64.
        return int(cell)
    if isinstance(cell, calamine.CellError):
        return cell.value
    return None if cell == "" else cell


def _visible_sheets(book: calamine.CalamineWorkbook) -> list[str]:
    kind = calamine.SheetVisibleEnum.Visible, calamine.SheetTypeEnum.WorkSheet
    return [sheet.name for sheet in book.sheets_metadata if (sheet.visible, sheet.typ) == kind]


def _named_sheet(book: calamine.CalamineWorkbook, sheet: str | int) -> str:
    titles = book.sheet_names
    if isinstance(sheet, str) and (found := [t for t in titles if same_name(t, sheet)]):
        return found[0]
    if str(sheet).isdecimal() and 1 <= int(sheet) <= len(titles):
        return titles[int(sheet) - 1]
    check_name("sheet", sheet, titles)
    return str(sheet)


def _data_sheet(name: FileName, sheets: dict[str, Any], wanted: Sequence[str]) -> str:
    """The only sheet with data; notes and summaries beside it do not count."""
    if not sheets:
        raise InputError("{file} is empty.", file=name)
    tables = [title for title, sheet in sheets.items() if sheet.height > 1 and sheet.width > 1]
    named = [title for title, sheet in sheets.items() if _names_a_text(sheet, wanted)]
    for titles in (list(sheets), named, named or tables):
        if len(titles) == 1:
            return titles[0]
    facts = {"file": name, "sheets": ", ".join(sheets)}
    raise InputError("{file} has several sheets: {sheets}. Choose with {option.sheet}.", **facts)


def _names_a_text(sheet: Any, wanted: Sequence[str]) -> bool:
    head = list(islice(_rows(sheet), SAMPLE_ROWS))
    header = find_named_header(head, wanted)
    names = [] if header is None else list(map(cell_text, head[header]))
    return any(name_rank(name, TEXT_NAMES) is not None or name in wanted for name in names)
