import asyncio
import gzip
import io
import socket
import zipfile
from urllib.parse import unquote

import openpyxl
import psutil
import pytest
from starlette.requests import ClientDisconnect

from korean_cbow.server import limits, upload_job, uploads
from korean_cbow.server.limits import TooLargeError
from korean_cbow.tables.read.source import NamedPath

CSV = "id,리뷰\n007,정말 재미있다\n008,=시간 낭비\n009,\n"
TWO_TEXTS = """id,앞,뒤
1,배우 연기가 정말 좋았다,결말은 너무 지루했다
2,음악이 아주 훌륭하다,돈이 많이 아깝다
"""


def upload(server, content, **query):
    return server.http.post("/label", content=content, params=query)


def test_an_upload_comes_back_as_predict_writes_it(server, cli, tmp_path):
    source, output = tmp_path / "in.csv", tmp_path / "out.csv"
    source.write_bytes(CSV.encode("cp949"))
    cli("predict", "-m", server.model, "--file", source, "-o", output, "--min-probability", 0.9)
    packed = gzip.compress(source.read_bytes())
    answer = upload(server, packed, name="../..\\내 리뷰.csv.gz", min_probability=0.9)
    assert answer.content == output.read_bytes()
    assert answer.headers["x-rows"] == "3"
    assert unquote(answer.headers["x-note"]).startswith("내 리뷰.csv.gz: text from column '리뷰'")
    assert unquote(answer.headers["content-disposition"]).endswith("''내 리뷰_labelled.csv")
    assert server.temp_files_left() == []


def test_a_workbook_stays_a_workbook(multi_label_server):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["other"])
    book.create_sheet("둘째").append(["text"])
    book["둘째"].append(["정말 재미있다"])
    book.save(saved)
    answer = upload(multi_label_server, saved.getvalue(), name="a\r\n\0.XLSX", sheet="2")
    other, rows = (list(it.values) for it in openpyxl.load_workbook(io.BytesIO(answer.content)))
    assert other == [("other",)]
    assert rows[0] == ("text", "labels", "probabilities", "reason")
    assert "긍정" in rows[1][1]


def test_an_unclear_file_is_refused_under_its_own_name_with_its_columns(server):
    answer = upload(server, TWO_TEXTS.encode(), name="비밀.csv")
    assert answer.status_code == 422
    assert [column["text_column"] for column in answer.json()["columns"]] == ["id", "앞", "뒤"]
    assert answer.json()["detail"].startswith("비밀.csv could have its text")
    assert "Choose with text_column" in answer.json()["detail"]
    assert server.temp_files_left() == []


def test_columns_with_no_name_are_offered_by_their_first_value(server):
    answer = upload(server, TWO_TEXTS.partition("\n")[2].encode(), name="a.csv")
    assert answer.json()["columns"][2] == {"text_column": "3", "title": "결말은 너무 지루했다"}


def test_a_name_that_looks_like_an_option_or_a_field_is_shown_as_it_is(server):
    name = "--text-column {option.sheet}.xlsx"
    problem = upload(server, b"", name=name).json()
    assert problem == {"detail": f"{name} is empty."}


@pytest.mark.parametrize(
    ("accepted", "expected"),
    [
        ("ko-KR,ko;q=0.9,en;q=0.8", "text_column 옵션으로"),
        ("fr, KO", "text_column 옵션으로"),
        ("en-GB,ko", "Choose with text_column"),
        ("kok", "Choose with text_column"),
    ],
)
def test_a_client_gets_the_language_that_it_accepts(server, accepted, expected):
    answer = server.http.post("/label", content=TWO_TEXTS, headers={"Accept-Language": accepted})
    assert expected in answer.json()["detail"]


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04cut"])
def test_a_damaged_file_is_422(server, content):
    answer = upload(server, content, name="비밀.xlsx")
    assert answer.status_code == 422
    assert answer.json()["detail"].startswith("비밀.xlsx is")


@pytest.mark.parametrize(
    "query", [{"format": "exe"}, {"min_probability": "nan"}, {"encoding": "\0"}, {"column": "a"}]
)
def test_a_bad_option_is_422(server, query):
    answer = upload(server, CSV.encode(), **query)
    assert answer.status_code == 422
    assert next(iter(query)) in answer.json()["detail"]


def test_gzip_that_unpacks_hugely_is_413(server):
    answer = upload(server, gzip.compress(b"a\n" * 500_000) * 501, name="big.txt.gz")
    assert answer.status_code == 413
    assert answer.json()["detail"].startswith("big.txt.gz unpacks to over 500 MB")
    assert server.temp_files_left() == []


def test_a_dropped_upload_leaves_nothing(server):
    with socket.create_connection(("127.0.0.1", server.http.base_url.port), 30) as connection:
        head = "POST /label HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
        connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        assert any(server.temp.iterdir())
    assert server.temp_files_left() == []


@pytest.fixture
def job(tmp_path):
    (tmp_path / "upload.csv").write_text(CSV, "utf-8")
    reading = {"text_column": [], "sheet": None, "encoding": None}
    source = NamedPath(tmp_path / "upload.csv", "mine.csv")
    return upload_job.UploadJob(source, tmp_path / "out.csv", reading)


def test_a_workbook_that_unpacks_hugely_is_refused(job, monkeypatch):
    monkeypatch.setattr(upload_job, "MAX_UNPACKED_BYTES", 100_000)
    with zipfile.ZipFile(job.source.path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/sharedStrings.xml", " " * 100_001)
    with pytest.raises(TooLargeError, match="unpacks"):
        upload_job._label(job)


def test_too_many_rows_are_refused(job, monkeypatch):
    monkeypatch.setattr(upload_job, "MAX_UPLOAD_ROWS", 2)
    with pytest.raises(TooLargeError, match="over 2 rows"):
        upload_job._label(job)


@pytest.mark.parametrize(
    ("limit", "expected"),
    [
        ("MAX_UPLOAD_MEMORY_BYTES", TooLargeError),
        ("MAX_UPLOAD_DISK_BYTES", TooLargeError),
        (None, ClientDisconnect),
    ],
)
def test_the_process_is_stopped_past_a_limit_or_when_abandoned(
    job, classifier, monkeypatch, limit, expected
):
    async def is_abandoned():
        return limit is None

    if limit:
        monkeypatch.setattr(limits, limit, 1)
    before = set(psutil.Process().children())
    with pytest.raises(expected):
        asyncio.run(uploads.run_job(job, classifier.model_.classify, is_abandoned))
    assert set(psutil.Process().children()) <= before
    assert not job.output.exists()
