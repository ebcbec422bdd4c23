"""No command loses a user's file or its own finished result."""

import gzip
import os
import sys
from pathlib import Path

import pytest

from korean_cbow import InputError, WordVectors
from korean_cbow.embeddings.formats.files import FORMATS

TABLE = "text,label\n좋은 영화,긍정\n나쁜 영화,부정\n".encode()
SPREADSHEET = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
VECTORS = WordVectors(["좋다", "나쁘다"], [[1, 0], [0.5, -2e-9]])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    VECTORS.save("v.kvec")


@pytest.mark.parametrize(
    "command",
    [
        "predict -o a.csv",
        "predict --file - -o a.csv",
        "tokenize --file - -o a.csv",
        "check - -o a.csv",
        "cluster - -o a.csv",
        "compare - -o a.csv",
        "evaluate - --mistakes a.csv",
        "vectors score v.kvec -o a.csv -- -",
        "vectors train -o a.txt -- -",
        "train - -o a.kcbow",
    ],
)
def test_the_file_behind_standard_input_is_an_input(cli, monkeypatch, command):
    path = Path(next(word for word in command.split() if word.startswith("a.")))
    path.write_bytes(TABLE)
    with path.open(encoding="utf-8") as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        outcome = cli(*command.split())
    assert outcome.code == 2
    assert "also an input" in outcome.err or "not a model file" in outcome.err
    assert path.read_bytes() == TABLE


@pytest.mark.parametrize(
    "command",
    [
        "predict --file missing.csv -o a.xlsx",
        "tokenize --file missing.csv -o a.xlsx",
        "check missing.csv -o a.xlsx",
        "evaluate missing.csv --report a.html",
        "vectors train missing.txt -o a.tsv",
        "vectors plot missing.kvec -o a.pdf",
    ],
)
def test_an_output_that_is_open_in_excel_is_refused_before_any_reading(cli, monkeypatch, command):
    (path := Path(command.split()[-1])).touch()
    if os.name == "nt":
        import _winapi

        share_reading = 1
        handle = _winapi.CreateFile(
            str(path), _winapi.GENERIC_WRITE, share_reading, 0, _winapi.OPEN_EXISTING, 0, 0
        )
    else:
        usual = Path.open

        def locked(self, mode="r", *rest, **options):
            if self.name == path.name and "+" in mode:
                raise PermissionError
            return usual(self, mode, *rest, **options)

        monkeypatch.setattr(Path, "open", locked)
    outcome = cli(*command.split())
    if os.name == "nt":
        _winapi.CloseHandle(handle)
    assert outcome.code == 2
    assert "Excel" in outcome.err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "좋은 영화\n나쁜 영화\n".encode()),
        ("a.tsv", "좋다\t1\n별로\t0\n".encode()),
        ("a.tsv", "좋다\t4.5\n별로\t1.0\n".encode()),
        ("a.tsv", "좋다\t1\t0\n별로\t0\t1\n".encode()),
        ("a.tsv.gz", gzip.compress(TABLE, mtime=0)),
        ("a.bin", SPREADSHEET),
        ("a.kvec", TABLE),
    ],
    ids=range(7),
)
def test_vectors_replace_no_other_file(cli, name, content):
    Path(name).write_bytes(content)
    assert "not a vectors file" in cli("vectors", "convert", "v.kvec", name).err
    with pytest.raises(InputError, match="not a vectors file"):
        VECTORS.save(name)
    assert Path(name).read_bytes() == content


@pytest.mark.parametrize("vectors", [VECTORS, WordVectors(["좋다"], [[0.25]])])
def test_vectors_replace_an_empty_file_and_vectors_of_any_format(vectors):
    Path("a").touch()
    for format in [*(name for name in FORMATS if name != "fasttext-binary"), "kvec"]:
        vectors.save("a", format)
        assert WordVectors.load("a").words == vectors.words


@pytest.mark.parametrize(("name", "format"), [("a.xls", "glove"), ("a.txt", "kvec")])
def test_vectors_take_no_tables_name(name, format):
    with pytest.raises(InputError, match="name of a table"):
        VECTORS.save(name, format)


@pytest.mark.parametrize("name", ["a.xls", "v.kvec"])
def test_tokens_replace_no_spreadsheet_or_vectors(cli, name):
    Path("a.xls").write_bytes(SPREADSHEET)
    before = Path(name).read_bytes()
    assert cli("tokenize", "영화", "-o", name).code == 2
    assert Path(name).read_bytes() == before
    assert [cli("tokenize", "영화", "-o", "a.txt").code for _ in range(2)] == [0, 0]
