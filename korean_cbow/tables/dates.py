"""Reading dates as Koreans and their spreadsheets write them."""

import datetime as dt
import re
from typing import Any

from korean_cbow.tables.cells import tidy

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAME = rf"(?P<name>{'|'.join(_MONTHS)})[a-z]*\.?"
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4}|\d\d)\s*[-./년]\s*(?P<month>\d\d?)\s*[-./월]\s*(?P<day>\d\d?)(?!\d)",
        r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:\d{4}|\d{6})?(?:\.0)?(?![\d-])",
        r"(?P<year>\d{4})\s*[-./년]\s*(?P<month>\d\d?)\s*[.월]?$",
        rf"(?:[a-z]+, )?{_NAME} (?P<day>\d\d?),? (?P<year>\d{{4}})",
        rf"(?:[a-z]+, )?(?P<day>\d\d?) {_NAME},? (?P<year>\d{{4}})",
    )
]
_EXCEL_DAY = re.compile(r"[2-6]\d{4}(?:\.\d+)?")  # From 1954 to 2091.
_EXCEL_EPOCH = dt.date(1899, 12, 30)


def read_date(cell: Any) -> dt.date | None:
    """The day that a cell starts with; for a month alone, its first. 01/02/2024 could be either
    of two days, and is none."""
    if isinstance(cell, dt.date):
        return dt.date(cell.year, cell.month, cell.day) if cell == cell else None  # NaT is a date.
    text = tidy(cell).lstrip("'")
    if _EXCEL_DAY.fullmatch(text):
        return _EXCEL_EPOCH + dt.timedelta(int(float(text)))
    if not (match := next(filter(None, (form.match(text) for form in _FORMS)), None)):
        return None
    parts = match.groupdict()
    month = _MONTHS.index(parts["name"].lower()) + 1 if "name" in parts else int(parts["month"])
    year = int(parts["year"]) + 2000 * (len(parts["year"]) == 2)
    try:
        return dt.date(year, month, int(parts.get("day", 1)))
    except ValueError:
        return None
