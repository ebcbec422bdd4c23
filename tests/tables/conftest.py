from pathlib import Path

import openpyxl
import pytest

from korean_cbow.tables.read import formats, lines


@pytest.fixture
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def file(tmp_path):
    """Write text or bytes, exactly, to a scratch file."""

    def write(content, name="data.txt"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def workbook(tmp_path):
    """Write sheets, given as title=rows."""

    def write(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return write


@pytest.fixture(scope="class")
def small_batches():
    """Let small files cross many block and batch boundaries."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "BLOCK_BYTES", 256)
        patch.setattr(lines, "BATCH_ROWS", 7)
        patch.setattr(formats, "SAMPLE_ROWS", 5)
        yield
