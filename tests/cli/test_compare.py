import pandas as pd
import pytest

from korean_cbow import CBoWClassifier
from korean_cbow.analysis.comparison import compare_models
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


@pytest.fixture
def trained(sample, tmp_path):
    def train(name, rows, labels=None, **recipe):
        model = CBoWClassifier(preset="fast", pretrained=False, **recipe)
        model.fit(rows.text, rows.label if labels is None else labels).save(tmp_path / name)
        return tmp_path / name

    return train


def test_saved_models_alone_are_tested_on_the_whole_file(cli, reviews, sample, trained):
    old, new = trained("v1/m.kcbow", sample[200:230]), trained("v2/m.kcbow", sample[200:])
    other = trained("other.kcbow", sample[:40], ["a", "b"] * 20)
    models = [f"--model={it}" for it in (old, new, other, "bundled")]
    rows = {row["model"]: row for row in cli("compare", reviews, *models, "--json").json}
    alone = cli("evaluate", reviews, "--model", new, "--json").json["accuracy"]
    assert rows["v2/m.kcbow"]["accuracy"] == alone > rows["v1/m.kcbow"]["accuracy"]
    assert (rows["v2/m.kcbow"]["warning"], rows["v2/m.kcbow"]["fit_seconds"]) == (None, None)
    assert "none in common" in rows["other.kcbow"]["error"]
    assert "also answers 중립" in rows["bundled"]["warning"]
    table = compare_models({"mine": CBoWClassifier.load(new)}, sample[:200]).table()
    assert (table.model[0], table.accuracy[0]) == ("mine", alone)
    [polar] = cli("compare", reviews, "-m", "bundled", "--only", "긍정,부정", "--json").json
    assert polar["warning"] is None
    assert cli("compare", reviews, "-m", new, "--report", new).code == 2


def test_a_model_that_was_trained_on_the_test_rows_is_marked(cli, reviews, sample, trained):
    leaky, page = trained("leaky.kcbow", sample[:200]), reviews.with_name("page.html")
    kept = trained("kept.kcbow", sample[:100], keep_sentences=True)
    options = ["--embedding", "supervised", "--preset", "fast", "--folds", 2, "--report", page]
    shown = cli("compare", reviews, "-m", leaky, "-m", kept, *options, "--language", "en").out
    for text in (shown, page.read_text("utf-8")):
        assert "leaky.kcbow *" in text
        assert "* leaky.kcbow: It scores 100.0% here" in text
        assert "* kept.kcbow: It was trained on near copies of 100 of the 200" in text
        assert str(leaky.parent) not in text
    assert "trained on these texts" in cli("evaluate", reviews, "--model", leaky).err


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
