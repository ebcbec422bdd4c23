"""An xlsx file's own XML, for what calamine does not read and XlsxWriter cannot keep."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

# Patterns, since a tree of a large sheet would take gigabytes. Text cannot hold a bare "<".
_ROW = re.compile(
    rb"<(?P<prefix>\w+:|)row\b(?P<attributes>[^>]*?)(?:/>|>(?P<cells>.*?)</\1row>)", re.S
)
_CELL = re.compile(rb"<(\w+:|)c\b(?P<attributes>[^>]*?)(?:/>|>.*?</\1c>)", re.S)
_REFERENCE = re.compile(rb"""\br=["']([A-Z]*)(\d+)""")
_STYLE = re.compile(rb"""\bs=["'](\d+)""")
_PADDED = re.compile(r"0[0 -]*0")  # A format such as 00000 or 000-0000-0000.


@dataclass(frozen=True)
class Workbook:
    """Where a table came from, so that results can be added to that very sheet."""

    data: bytes | None  # None for a kind of spreadsheet that cannot be saved as .xlsx whole.
    sheet: str
    header_line: int | None
    width: int  # Of the table.
    free_column: int  # The first, from 0, to the right of everything.


def is_plain_xlsx(data: bytes) -> bool:
    if not data.startswith(b"PK"):
        return False
    with ZipFile(BytesIO(data)) as archive:
        has_parts = {"xl/workbook.xml", "[Content_Types].xml"} <= set(archive.namelist())
        return has_parts and b"spreadsheetml.sheet.main" in archive.read("[Content_Types].xml")


def sheet_part(archive: ZipFile, title: str) -> str:
    """The name of the sheet's XML in the archive."""
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == title)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.get("Target", "") for each in links if each.get("Id") == link)
    return posixpath.normpath(posixpath.join("xl", target)).lstrip("/")


def rows_of(xml: bytes) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Each row, with its number from 1."""
    number = 0
    for row in _ROW.finditer(xml):
        given = _REFERENCE.search(row["attributes"])
        number = int(given[2]) if given else number + 1
        yield number, row


def cells_of(row: re.Match[bytes]) -> Iterator[tuple[int, re.Match[bytes]]]:
    """Each cell, with its column from 0."""
    column = -1
    for cell in _CELL.finditer(row["cells"] or b""):
        if given := _REFERENCE.search(cell["attributes"]):
            column = sum((x - 64) * 26**at for at, x in enumerate(given[1][::-1])) - 1
        else:
            column += 1
        yield column, cell


def style_of(cell: re.Match[bytes]) -> int:
    return int(found[1]) if (found := _STYLE.search(cell["attributes"])) else 0


def padded_cells(data: bytes, title: str) -> dict[int, dict[int, str]]:
    """By row number and column, the formats that show a number with leading zeros."""
    with ZipFile(BytesIO(data)) as archive:
        if not {"xl/workbook.xml", "xl/styles.xml"} <= set(archive.namelist()):
            return {}
        styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
        codes = {
            each.get("numFmtId"): re.sub(r'[\\"]', "", each.get("formatCode", ""))
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        used = (codes.get(it.get("numFmtId"), "") for it in styles.iterfind("{*}cellXfs/{*}xf"))
        padded = {style: code for style, code in enumerate(used) if _PADDED.fullmatch(code)}
        xml = archive.read(sheet_part(archive, title)) if padded else b""
    return {
        number: {
            at: padded[style_of(cell)] for at, cell in cells_of(row) if style_of(cell) in padded
        }
        for number, row in rows_of(xml)
    }


def as_shown(number: int, code: str) -> str:
    """1234 under the format 000-000 is 001-234."""
    places = code.count("0")
    digits = str(number).zfill(places)
    rest = iter(digits[-places:])
    return digits[:-places] + "".join(next(rest) if sign == "0" else sign for sign in code)
