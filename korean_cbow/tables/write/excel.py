"""Writing batches as a workbook in which text stays text."""

import datetime as dt
import math
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from korean_cbow.errors import InputError
from korean_cbow.tables.cells import cell_text, without_surrogates
from korean_cbow.tables.table import Batch, python_values
from korean_cbow.tables.write.text import same_columns

# Excel's own limits.
MAX_EXCEL_ROWS = 1_048_576
MAX_EXCEL_COLUMNS = 16_384
MAX_EXCEL_CELL_CHARACTERS = 32_767
_EXACT_DIGITS = 15
_TIME_FORMATS = {
    dt.datetime: "yyyy-mm-dd hh:mm:ss",
    dt.date: "yyyy-mm-dd",
    dt.time: "hh:mm:ss",
    dt.timedelta: "[h]:mm:ss",
}


def write_excel(sheets: Mapping[str, Iterable[Batch]], path: Path) -> None:
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        book = Workbook(path, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        try:
            for title, batches in sheets.items():
                sheet = _Sheet(book, title)
                for batch in same_columns(batches):
                    sheet.add(batch)
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
        finally:
            for page in book.worksheets():
                page.row_data_fh.close()  # Left open on failure, it would block the clean-up.


class _Sheet:
    def __init__(self, book: Workbook, title: str) -> None:
        self.page, self.row = book.add_worksheet(title), 0
        self.page.freeze_panes(1, 0)
        self.formats = {t: book.add_format({"num_format": f}) for t, f in _TIME_FORMATS.items()}

    def add(self, batch: Batch) -> None:
        rows = list(zip(*map(python_values, batch.columns), strict=True))
        if self.row == 0:
            rows.insert(0, tuple(batch.names))
            for column in range(len(batch.names)):  # Excel shows ### for a date that is too wide.
                longest = max(len(cell_text(row[column])) for row in rows[:100])
                # A Hangul syllable is wider than the digit that Excel measures widths in.
                self.page.set_column(column, column, min(60, max(10, 1.6 * longest)))
        check_size(self.row + len(rows), len(batch.names))
        for row in rows:
            for column, value in enumerate(row):
                if value is not None:
                    self._write(column, value)
            self.row += 1

    def _write(self, column: int, value: Any) -> None:
        if isinstance(value, bool):
            self.page.write_boolean(self.row, column, value)
        elif is_exact_number(value):
            self.page.write_number(self.row, column, value)
        elif not isinstance(value, str) and (style := self._time_format(value)):
            self.page.write_datetime(self.row, column, value, style)
        elif text := excel_text(value, self.row + 1):
            if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter takes this for XML.
                self.page.write_rich_string(self.row, column, text[0], text[1], text[2:])
            else:
                self.page.write_string(self.row, column, text)

    def _time_format(self, value: Any) -> Any:
        """None for what Excel has no date for: time zones, and years before 1900."""
        if getattr(value, "tzinfo", None) or getattr(value, "year", 1901) <= 1900:
            return None
        return next((s for kind, s in self.formats.items() if isinstance(value, kind)), None)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_EXCEL_ROWS or columns > MAX_EXCEL_COLUMNS:
        raise InputError(
            "Excel holds at most {rows:,} rows and {columns:,} columns. Write .csv or .parquet "
            "instead.",
            rows=MAX_EXCEL_ROWS,
            columns=MAX_EXCEL_COLUMNS,
        )


def excel_text(value: Any, row: int) -> str:
    text = without_surrogates(cell_text(value))
    limit = MAX_EXCEL_CELL_CHARACTERS  # In UTF-16 units, so an emoji counts as two.
    if len(text) > limit // 2 and len(text.encode("utf-16-le")) // 2 > limit:
        raise InputError(
            "Excel holds at most {limit:,} characters in a cell (see row {row:,}). Write "
            ".csv or .parquet instead.",
            limit=limit,
            row=row,
        )
    return text


def is_exact_number(value: Any) -> bool:
    """Excel keeps 15 digits, so a longer id is written as text."""
    if isinstance(value, int | Decimal):
        return len(Decimal(value).as_tuple().digits) <= _EXACT_DIGITS
    return isinstance(value, float) and math.isfinite(value)
