"""Reading one sheet of a spreadsheet."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from typing import Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import python_calamine as calamine

from korean_cbow.errors import InputError
from korean_cbow.messages import Message
from korean_cbow.tables.cells import cell_text
from korean_cbow.tables.layout.header import find_header, find_named_header
from korean_cbow.tables.layout.names import TEXT_NAMES, name_rank, same_name
from korean_cbow.tables.layout.profile import SAMPLE_ROWS, profile_rows
from korean_cbow.tables.table import ROWS_A_BATCH, Batch, ChoiceError, FileName, Reading, Table
from korean_cbow.tables.workbook import Workbook, as_shown, is_plain_xlsx, padded_cells

_RIVAL_SHARE = 0.25  # A sheet of sentences with fewer rows than this, beside a named one, is notes.
_LEAST_SENTENCES = 3


def read_workbook(name: FileName, data: bytes, reading: Reading) -> Table:
    with _readable(name), calamine.CalamineWorkbook.from_filelike(BytesIO(data)) as book:
        titles = _visible_sheets(book) if reading.sheet is None else [_named(name, book, reading)]
        sheets = {title: sheet for title in titles if (sheet := _sheet(book, title))[0].height}
    title, others = _data_sheet(name, sheets, reading)
    (sheet, merges), is_zip = sheets[title], data.startswith(b"PK")
    with _readable(name):
        padded, is_whole = is_zip and padded_cells(data, title), is_plain_xlsx(data)
    rows = _rows(name, sheet, merges, padded or {})
    head = list(islice(rows, ROWS_A_BATCH))
    header = find_header(head, reading, name, is_sheet=True)
    start = 0 if header is None else header + 1
    names = [""] * len(head[0]) if header is None else list(map(cell_text, head[header]))
    free = 1 + max(column for _, column in [sheet.end, *(end for _, end in merges)])
    origin = Workbook(data if is_whole else None, title, start or None, len(names), free)

    def batches(part: list[list[Any]], line: int) -> Iterator[Batch]:
        while True:
            columns = [[row[at] for row in part] for at in range(len(names))]
            yield Batch(names, columns, range(line, line + len(part)), origin=origin)
            line += len(part)
            if not (part := list(islice(rows, ROWS_A_BATCH))):
                return

    parts = batches(head[start:], start + 1)
    chosen = title if len(book.sheet_names) > 1 else None
    passed_over = [Message("sheet {name!r}", name=other) for other in others]
    return Table(name, next(parts), parts, header is not None, start or None, chosen, passed_over)


@contextmanager
def _readable(name: FileName) -> Iterator[None]:
    try:
        yield
    except BaseException as error:  # A panic in calamine's Rust is no `Exception`.
        kinds = calamine.CalamineError, BadZipFile, ParseError, OverflowError
        if not (isinstance(error, kinds) or type(error).__name__ == "PanicException"):
            raise
        raise InputError(
            "{file} is not a readable spreadsheet. It may have a password, be damaged, or hold a "
            "date or time out of range. Save it again from Excel.",
            file=name,
        ) from error


def _sheet(book: calamine.CalamineWorkbook, title: str) -> tuple[Any, list[Any]]:
    """The sheet, and the corners of its merged cells."""
    try:
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:
        return book.get_sheet_by_name(title, load_merged_cells=False), []
    return sheet, sheet.merged_cell_ranges


def _rows(
    name: FileName, sheet: Any, merges: list[Any], padded: dict[int, dict[int, str]]
) -> Iterator[list[Any]]:
    """From the first row and the first column in use. A merged cell holds for all its rows."""
    left, merged_at = sheet.start[1], defaultdict(list)
    for (top, column), (bottom, _) in merges:
        if bottom > top and 0 <= column - left < sheet.width:
            merged_at[top].append((column - left, bottom))
    held: list[tuple[int, int, Any]] = []  # A column, the last row of its merge, and the value.
    with _readable(name):
        for at, cells in enumerate(sheet.iter_rows(preserve_errors=True)):
            row = list(map(_value, cells))
            for column, code in padded.get(at + 1, {}).items():
                if 0 <= (place := column - left) < len(row) and type(row[place]) is int:
                    row[place] = as_shown(row[place], code) if row[place] >= 0 else row[place]
            held = [each for each in held if each[1] >= at]
            held += [(column, bottom, row[column]) for column, bottom in merged_at.get(at, ())]
            for column, _, value in held:
                row[column] = value
            yield row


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


def _named(name: FileName, book: calamine.CalamineWorkbook, reading: Reading) -> str:
    titles, sheet = book.sheet_names, reading.sheet
    if isinstance(sheet, str) and (found := [t for t in titles if same_name(t, sheet)]):
        return found[0]
    if str(sheet).isdecimal() and 1 <= int(str(sheet)) <= len(titles):
        return titles[int(str(sheet)) - 1]
    facts = {"file": name, "name": sheet, "sheets": ", ".join(titles)}
    problem = Message("{file} has no sheet {name!r}. Valid names: {sheets}.", **facts)
    raise ChoiceError.of(problem, "sheet", [(title, title) for title in titles])


def _data_sheet(name: FileName, sheets: dict[str, Any], reading: Reading) -> tuple[str, list[str]]:
    """The only sheet of texts, and those with a few sentences that were passed over as notes."""
    if not sheets:
        raise InputError("{file} is empty.", file=name)
    if len(sheets) == 1:
        return next(iter(sheets)), []
    heads = {t: list(islice(_rows(name, it, [], {}), SAMPLE_ROWS)) for t, (it, _) in sheets.items()}
    sizes = {title: sheet.height for title, (sheet, _) in sheets.items()}
    wide = [title for title, head in heads.items() if sizes[title] > 1 and len(head[0]) > 1]
    named = [title for title, head in heads.items() if _names_a_text(head, reading)]
    wordy = [t for t in (wide if reading.needs_columns else heads) if _has_sentences(heads[t])]
    least = _RIVAL_SHARE * max((sizes[title] for title in named or wordy), default=0)
    rivals = [t for t in sheets if t in named or (t in wordy and sizes[t] >= least)] or wide
    if len(rivals) == 1:
        return rivals[0], [title for title in wordy if title != rivals[0]]
    facts = {"file": name, "sheets": ", ".join(sheets)}
    problem = Message("{file} has several sheets: {sheets}. Choose with {option.sheet}.", **facts)
    raise ChoiceError.of(problem, "sheet", [(title, title) for title in sheets])


def _names_a_text(head: list[list[Any]], reading: Reading) -> bool:
    header, wanted = find_named_header(head, reading.wanted), reading.wanted
    names = [] if header is None else list(map(cell_text, head[header]))
    return any(name_rank(name, TEXT_NAMES) is not None or name in wanted for name in names)


def _has_sentences(head: list[list[Any]]) -> bool:
    columns = profile_rows(head, len(head[0]))
    return any(each.may_be_text and each.filled >= _LEAST_SENTENCES for each in columns)
