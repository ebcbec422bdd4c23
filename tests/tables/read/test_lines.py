import gzip
import io
import subprocess
import sys

import pytest

from korean_cbow.errors import InputError
from korean_cbow.tables.read import lines
from korean_cbow.tables.read.lines import read_lines

LINES = ["똠양꿍 먹는 장면", "", "엔딩 음악ㅠㅠ"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp949"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_any_encoding_and_line_ending(file, encoding, end, pack):
    assert list(read_lines(file(pack(end.join(LINES).encode(encoding))))) == LINES


@pytest.mark.parametrize(
    "text", ["가", "네", "걸작.", "2%", "café", "좋아요 👍", "ㅋ", "a,b\n책,1", "★★★☆ …"]
)
def test_short_utf8_is_not_taken_for_cp949(file, text):
    assert list(read_lines(file(text))) == text.split("\n")


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_korean_after_megabytes_of_ascii(file, encoding):
    content = ["plain ascii line"] * 150_000 + LINES
    assert list(read_lines(file("\n".join(content).encode(encoding)))) == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "cp949"])
@pytest.mark.parametrize("shift", range(3))
def test_blocks_may_end_inside_a_character(file, monkeypatch, encoding, shift):
    monkeypatch.setattr(lines, "BLOCK_BYTES", 64)
    content = ["x" * shift + ("좋은 영화" if encoding == "cp949" else "좋은 영화😊")] * 50
    mark = "\ufeff" * (encoding == "utf-16-be")
    assert list(read_lines(file((mark + "\r\n".join(content)).encode(encoding)))) == content


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((word, "cp949") for word in ("잼", "너무", "ㅋㅋㅋ", "솔직히", "text,label\n교도소,1")),
        ("とても良い商品です\n配送が遅いです", "cp932"),
        ("质量很好，发货也很快，下次还会再来购买\n客服态度不好，包装破损，非常失望", "gbk"),
    ],
)
def test_short_cp949_beside_japanese_and_chinese(file, text, encoding):
    assert list(read_lines(file(text.encode(encoding)))) == text.split("\n")


def test_only_real_line_endings_split(file):
    assert list(read_lines(file("가\u2028나\x0c다\x85라\n"))) == ["가\u2028나\x0c다\x85라"]


def test_named_encodings(file):
    assert list(read_lines(file("똠".encode("cp949")), "euc-kr")) == ["똠"]
    assert list(read_lines(file("한글".encode("utf-16-le")), "utf-16-le")) == ["한글"]
    with pytest.raises(InputError, match="Unknown encoding 'hex'"):
        list(read_lines(file("a"), "hex"))
    with pytest.raises(InputError, match=r"Line 2 .* not utf-8"):
        list(read_lines(file("ok\n한글".encode("cp949")), "utf-8"))


def test_standard_input(monkeypatch):
    packed = gzip.compress("\n".join(LINES).encode("cp949"))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed), "utf-8"))
    assert list(read_lines("-")) == LINES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"line\n" * 1000)[:-12], "cut or damaged gzip"),
        (b"\x89PNG\r\n\x1a\n\xff\xff\x00\x00", "is a picture"),
        ("text,label".encode("utf-16-le"), "UTF-16 with no mark"),
        (b"a" * (lines.MAX_LINE_CHARACTERS + 1), "Line 1 .* over the limit"),
    ],
    ids=["gzip", "picture", "unmarked", "long"],
)
def test_unreadable_content(file, content, message):
    with pytest.raises(InputError, match=message):
        list(read_lines(file(content)))


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        list(read_lines(tmp_path / "absent.txt"))
    with pytest.raises(InputError, match="is a folder"):
        list(read_lines(tmp_path))


def test_light_modules_import_no_table_library():
    code = (
        "import sys, korean_cbow.tables.read.lines, korean_cbow.tables.texts,"
        "korean_cbow.tables.write, korean_cbow.tables.datasets, korean_cbow.cli.input_options;"
        "assert not {'pandas', 'pyarrow', 'pooch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
