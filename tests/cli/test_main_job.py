"""evaluate, train, predict, explain and tune."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from korean_cbow import CBoWClassifier
from korean_cbow.bundled import SAMPLE_REVIEWS, SENTIMENT_MODEL


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    sample[:600].to_csv("train.csv", index=False)
    sample[600:].to_csv("test.csv", index=False)
    sample[sample.label == "긍정"].to_csv("one-label.csv", index=False)
    sample.assign(label=(sample.label == "긍정") * 1).to_csv("numbers.csv", index=False)
    Path("empty.csv").touch()
    Path("cut.kcbow").write_bytes(SENTIMENT_MODEL.read_bytes()[:9_000])


def process(*arguments, **options):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, **options)


def test_the_launcher_runs_the_demo_and_says_what_it_is():
    done = process(
        "-X", "utf8", Path(__file__).parents[2] / "scripts/evaluate.py", encoding="utf-8"
    )
    for expected in (
        "Accuracy",
        "95% interval",
        "precision",
        "true \\ predicted",
        "demo",
        "model-written",
        "--dataset nsmc",
    ):
        assert expected in done.stdout


def test_train_then_evaluate_and_predict_agree_with_python(cli, sample):
    assert cli("train", "train.csv", "-o", "new/model.kcbow", "--json").json["rows"] == 600
    expected = (
        CBoWClassifier().fit(sample.text[:600], sample.label[:600]).classify(sample.text[600:])
    )
    printed = cli("predict", "-m", "new/model.kcbow", "--file", "test.csv", "--json").json_lines
    assert printed == expected.to_dict("records")

    saved = cli("evaluate", "--model", "new/model.kcbow", "--test", "test.csv", "--json").json
    fresh = cli(
        "evaluate",
        "--train",
        "train.csv",
        "--test",
        "test.csv",
        "--mistakes",
        "wrong.csv",
        "--json",
    ).json
    assert saved == fresh
    assert fresh["correct"] == (expected.label == sample.label[600:]).sum()
    assert len(pd.read_csv("wrong.csv")) == fresh["total"] - fresh["correct"]


def test_folds_test_every_row_and_options_reach_the_recipe(cli):
    options = "--embedding ppmi --dim 20 --sif-a 1e-4 --neighbors 3 --embedding-param window=2"
    figures = cli("evaluate", "train.csv", "--folds", 3, *options.split(), "--json").json
    assert figures["total"] == 600
    chosen = {"sif_a": 1e-4, "n_neighbors": 3, "dim": 20, "embedding_params": {"window": "2"}}
    assert figures["recipe"].items() >= chosen.items()


def test_the_bundled_model_answers_at_once_and_says_so(cli):
    done = cli("predict", "꿀잼", "돈이 아깝다", "", "--json")
    assert [row["label"] for row in done.json_lines] == ["긍정", "부정", None]
    assert "bundled" in done.err
    assert cli("predict", "그", "--min-probability", 0.99).out.startswith("- (low probability)")


def test_a_labelled_file_keeps_its_rows_and_columns(cli, sample):
    assert cli("predict", "--file", "test.csv", "-o", "out.xlsx").code == 0
    table = pd.read_excel("out.xlsx")
    assert table.columns.tolist() == ["text", "label", "predicted_label", "probability", "reason"]
    assert table.text.tolist() == sample.text[600:].tolist()
    assert (table.label == table.predicted_label).mean() > 0.8


def test_standard_input_and_pipes_in_a_cp949_locale():
    console = os.environ | {"PYTHONIOENCODING": "cp949"}
    piped = process(
        "-m", "korean_cbow", "predict", "--json", input="꿀잼 👍\n".encode(), env=console
    )
    assert json.loads(piped.stdout)["text"] == "꿀잼 👍"
    shown = process("-m", "korean_cbow", "explain", "꿀잼 👍\x1b[2J", env=console)
    assert shown.returncode == 0
    assert "긍정" in shown.stdout.decode()
    assert b"\x1b" not in shown.stdout


def test_explain_colours_the_evidence_and_lists_phrases(cli, monkeypatch):
    found = cli("explain", "연기는 최고, [bold]내용은 최악", "--json").json
    assert sum(part["contribution"] for part in found["parts"]) + found[
        "baseline"
    ] == pytest.approx(found["score"], abs=1e-4)
    assert "좋아요" in [entry["phrase"] for entry in cli("explain", "--json").json["긍정"]]
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    shown = cli("explain", "최고 [bold] 최악", "--label", "긍정").out
    assert "94m최고" in shown
    assert "33m최악" in shown
    assert "[bold]" in shown


def test_several_labels_from_file_to_prediction(cli, sample):
    labels = [",".join([label, *["연기"] * ("연기" in text)]) for text, label in sample.to_numpy()]
    sample.assign(label=labels).to_csv("multi.csv", index=False)
    assert cli("evaluate", "multi.csv", "--multi-label", "--json").json["macro_f1"] > 0.7
    assert cli("train", "multi.csv", "--multi-label", "-o", "multi.kcbow").code == 0
    (row,) = cli("predict", "-m", "multi.kcbow", "연기 최고", "--json").json_lines
    assert set(row["labels"]) == {"긍정", "연기"}
    assert len(row["probabilities"]) == 2


def test_tune_and_start_from_save_models_that_predict(cli):
    assert cli("tune", "train.csv", "-o", "tuned.kcbow", "--seconds", 0.5, "--json").json["trials"]
    grown = cli("train", "test.csv", "-o", "grown.kcbow", "--start-from", "bundled", "--json").json
    assert grown["recipe"]["texts"] == CBoWClassifier.load().recipe_["texts"] + 120
    for model in ("tuned.kcbow", "grown.kcbow"):
        assert cli("predict", "-m", model, "최고").out.startswith("긍정")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("evaluate missing.csv", "missing.csv"),
        ("evaluate empty.csv", "empty"),
        ("evaluate one-label.csv", "two labels"),
        ("evaluate --tokenizer mecap", "okt, komoran"),
        ("evaluate --embedding word2vek", "Did you mean 'word2vec'"),
        ("evaluate --weighting tfidf", "sum, sif, label"),
        ("evaluate --dataset imdb", "nsmc"),
        ("evaluate --folds 1", "from 2"),
        ("evaluate --neighbors many", "many"),
        ("evaluate --embedding-param epochs", "KEY=VALUE"),
        ("evaluate --test test.csv", "--train"),
        ("evaluate train.csv --test test.csv --corpus test.csv", "holds the test texts"),
        ("evaluate train.csv --mistakes train.csv", "also an input"),
        ("evaluate --model cut.kcbow --tokenizer okt", "no recipe options"),
        ("train one-label.csv -o model", "two labels"),
        ("train train.csv -o train.csv", "also an input"),
        ("train train.csv -o test.csv", "not of a model"),
        ("train train.csv", "--output"),
        ("train train.csv -o test.csv/model", "not a writable folder"),
        ("evaluate train.csv --test numbers.csv", "--ratings"),
        ("predict -m cut.kcbow 최고", "cut short or damaged"),
        ("predict -m train.csv 최고", "not a korean-cbow model"),
        ("predict -m missing.kcbow 최고", "no model file"),
        ("predict 최고 --min-probability 80", "from 0 to 1"),
        ("predict --file test.csv -o test.csv", "also an input"),
        ("predikt", "predikt"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_changes_no_file(cli, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = cli(*line.split())
    assert (done.code, done.out, done.err.count("Error:")) == (2, "", 1)
    assert message in done.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_sample_is_large_balanced_and_varied():
    rows = pd.read_csv(SAMPLE_REVIEWS, sep="\t")
    assert rows.text.is_unique
    assert rows.label.value_counts().min() >= 300
