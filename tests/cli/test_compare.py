import pandas as pd
import pytest

from korean_cbow.cli import compare, output
from korean_cbow.text.taggers.kiwi import Kiwi


@pytest.fixture
def reviews(sample, tmp_path):
    sample[:200].to_csv(path := tmp_path / "reviews.csv", index=False)
    return path


def test_json_table_and_report_agree_and_a_missing_extra_is_a_row(cli, reviews, monkeypatch):
    monkeypatch.setattr(Kiwi, "modules", ("a_module_that_is_not_installed",))
    table, page = reviews.with_name("table.xlsx"), reviews.with_name("page.html")
    lists = [
        "--tokenizer",
        "kiwi, syllable",
        "--embedding",
        "ppmi,supervised",
        "--weighting",
        "sif",
    ]
    options = ["--dim", 8, "--embedding-param", "window=2", "--drop-punctuation", "--folds", 2]
    rows = cli("compare", reviews, *lists, *options, "-o", table, "--report", page, "--json").json
    assert [row["tokenizer"] for row in rows] == ["syllable", "syllable", "kiwi", "kiwi"]
    assert {row["embedding"] for row in rows[:2]} == {"ppmi", "supervised"}
    assert all(row["fit_seconds"] > 0 and row["weighting"] == "sif" for row in rows[:2])
    assert "pip install" in rows[2]["error"]
    written = pd.read_excel(table)
    assert written.columns.tolist() == list(rows[0])
    assert written.accuracy[0] == pytest.approx(rows[0]["accuracy"])
    html = page.read_text("utf-8")
    assert all(part in html for part in (f"{rows[1]['accuracy']:.2%}", "혼동 행렬", "pip install"))


def test_no_file_runs_the_demo(cli):
    out = cli("compare", "--embedding", "lsa").out
    assert all(part in out for part in ("Tokenizer: mecab", "best", "sif", "McNemar", "demo"))


def test_a_narrow_terminal_drops_columns_rather_than_folding_them(cli, reviews, monkeypatch):
    for module in (compare, output):
        monkeypatch.setattr(module, "output_width", lambda: 80)
    lists = ["--embedding", "lsa-context", "--tokenizer", "whitespace,syllable", "--dim", 8]
    table, notes = cli("compare", reviews, *lists).out.split("\n\n", 1)
    assert len(table.splitlines()) == 2 + 4
    assert table.count("lsa-context") == 4
    assert notes.startswith("No room for: Coverage")


def test_multi_label_progress_shows_the_figure_that_ranks(cli, reviews):
    outcome = cli("compare", reviews, "--multi-label", "--embedding", "supervised", "--json")
    assert f"F1 {outcome.json[0]['macro_f1']:.2%}" in outcome.err


def test_evaluate_writes_a_report_in_english(cli, reviews):
    page = reviews.with_name("page.html")
    accuracy = cli("evaluate", reviews, "--report", page, "--language", "en", "--json").json[
        "accuracy"
    ]
    html = page.read_text("utf-8")
    assert all(part in html for part in ('lang="en"', "Confusion matrix", f"{accuracy:.1%}"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--embedding", "ppmi,glov"], "Did you mean 'glove'"),
        (["--tokenizer", "mecab,"], "Unknown tokenizer ''"),
        (["--report", "page.pdf"], ".html"),
        (["-o", "table.doc"], ".xlsx"),
        (["-o", "reviews.csv"], "also an input"),
        (["--report", "page.html", "--language", "fr"], "ko"),
    ],
)
def test_mistakes_are_refused_before_the_file_is_read(cli, reviews, monkeypatch, options, message):
    monkeypatch.chdir(reviews.parent)
    outcome = cli("compare", reviews, *options)
    assert outcome.code == 2
    assert outcome.err.startswith("Error: ")
    assert message in outcome.err
