import gzip
import json
from functools import partial

import pandas as pd
import pytest

from korean_cbow import get_tokenizer
from korean_cbow.embeddings.corpus import TokenCorpus


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text("id,text\n1,좋은 영화\n2,\n3,정말 별로\n", encoding="cp949")
    return path


def test_one_line_for_each_text(cli):
    assert cli("tokenize", "좋은 영화", "", "꽝").out == "좋\t은\t영화\n\n꽝\n"


def test_tags_and_nouns(cli):
    assert cli("tokenize", "--pos", "좋은 영화").out == "좋/VA\t은/ETM\t영화/NNG\n"
    assert cli("tokenize", "--nouns", "좋은 영화").out == "영화\n"
    assert cli("tokenize", "--nouns", "--pos", "--json", "좋은 영화").json_lines == [
        {"text": "좋은 영화", "tokens": ["영화"], "tags": ["NNG"]}
    ]


def test_filters_and_word_files(cli, tmp_path):
    (tmp_path / "user.txt").write_text("갓띵작\n", encoding="utf-8")
    (tmp_path / "stop.txt").write_text("영화\n", encoding="utf-8")
    words = ["--user-words", tmp_path / "user.txt", "--stop-words", tmp_path / "stop.txt"]
    assert cli("tokenize", "영화는 갓띵작!", *words, "--drop-punctuation").out == "는\t갓띵작\n"
    assert cli("tokenize", "좋은 영화", "--keep-pos", "VA,NN").out == "좋\t영화\n"


def test_a_file_keeps_its_rows(cli, table):
    outcome = cli("tokenize", "--file", table, "--tokenizer", "whitespace", "--text-column", "text")
    assert outcome.out == "좋은\t영화\n\n정말\t별로\n"


@pytest.mark.parametrize("name", ["tokens.txt", "new/tokens.txt.gz"])
def test_output_holds_what_would_be_printed(cli, table, tmp_path, name):
    assert cli("tokenize", "--file", table, "-o", tmp_path / name).out == ""
    written = (tmp_path / name).read_bytes()
    text = (gzip.decompress(written) if name.endswith(".gz") else written).decode()
    assert text == cli("tokenize", "--file", table).out


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "jsonl"])
def test_table_output_keeps_tokens_with_spaces(cli, tmp_path, ending):
    (tmp_path / "user.txt").write_text("반지의 제왕\n", encoding="utf-8")
    output = tmp_path / f"tokens.{ending}"
    cli("tokenize", "반지의 제왕을", "--user-words", tmp_path / "user.txt", "-o", output)
    readers = {
        "csv": pd.read_csv,
        "xlsx": partial(pd.read_excel, engine="openpyxl"),
        "parquet": pd.read_parquet,
        "jsonl": partial(pd.read_json, lines=True),
    }
    cell = readers[ending](output).tokens[0]
    assert (json.loads(cell) if isinstance(cell, str) else list(cell)) == ["반지의 제왕", "을"]


def test_output_is_read_back_as_a_tokenized_corpus(cli, tmp_path):
    texts = ["반지의 제왕을 봤다", '"좋다", 정말', "반지의 제왕", "1, 2 | 3"]
    user, output = tmp_path / "user.txt", tmp_path / "tokens.txt"
    user.write_text("반지의 제왕\n", encoding="utf-8")
    cli("tokenize", *texts, "--user-words", user, "-o", output)
    corpus = TokenCorpus.build(get_tokenizer("syllable"), sources=[output])
    assert list(corpus) == get_tokenizer(user_words=user).morphs_all(texts)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either texts or --file"),
        (["좋다", "--file", "reviews.csv"], "either texts or --file"),
        (["좋다", "--sheet", "1"], "need --file"),
        (["좋다", "--tokenizer", "mecap"], "Valid names: mecab"),
        (["좋다", "--tokenizer", "syllable", "--pos", "-o", "out.txt"], "no parts of speech"),
        (["좋다", "--json", "-o", "out.csv"], ".jsonl"),
        (["--file", "missing.csv", "-o", "out.txt"], "missing.csv"),
        (["--file", "reviews.csv", "-o", "reviews.csv"], "also an input"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(cli, table, monkeypatch, arguments, message):
    monkeypatch.chdir(table.parent)
    before = table.read_bytes()
    outcome = cli("tokenize", *arguments)
    assert (outcome.code, outcome.out) == (2, "")
    assert message in outcome.err
    assert [path.read_bytes() for path in table.parent.iterdir()] == [before]
