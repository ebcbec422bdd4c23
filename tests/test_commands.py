"""Each command once, with warnings as errors. CI runs this under other Pythons and versions too."""

import sys
from pathlib import Path

import pytest

from korean_cbow import CBoWClassifier, SentenceEncoder, read_examples
from korean_cbow.embeddings.builders import installed_builders

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, sample):
    monkeypatch.chdir(tmp_path)
    sample[:600].to_csv("reviews.csv", index=False)
    sample[600:].to_parquet("new.parquet")
    Path("corpus.txt").write_text("\n".join(sample.text), encoding="utf-8")


@pytest.fixture
def run(cli):
    def run(line):
        outcome = cli(*line.split(), "--json")
        assert outcome.code == 0, outcome.err
        return outcome

    return run


def page(name):
    return Path(name).read_text(encoding="utf-8")


def test_the_demo_and_the_bundled_model(run):
    assert run("evaluate --report demo.html").json["accuracy"] > 0.65
    assert "긍정" in page("demo.html")
    assert run("predict 꿀잼").json["label"] == run("explain 꿀잼").json["label"] == "긍정"
    assert "영화" in run("tokenize 영화가").out


def test_training_updating_and_labelling(run, sample):
    assert run("check reviews.csv").json["rows"] == 600
    run("train reviews.csv -o first.kcbow")
    run("predict -m first.kcbow --file new.parquet -o labelled.xlsx")
    labelled = read_examples("labelled.xlsx", text_column="text", label_column="predicted_label")
    assert (labelled.label.to_numpy() == sample.label[600:].to_numpy()).mean() > 0.65
    run("train new.parquet --start-from first.kcbow -o second.kcbow")
    assert run("predict -m second.kcbow 최악").json["label"] == "부정"


@pytest.mark.parametrize("command", ["tune --seconds 1", "train --corpus corpus.txt"])
def test_other_ways_to_train(run, command):
    run(f"{command} reviews.csv -o model.kcbow")
    assert run("evaluate --model model.kcbow --test new.parquet").json["accuracy"] > 0.65


def test_comparing_every_embedding(run):
    line = "compare reviews.csv --weighting sif --dim 8 --report compare.html"
    errors = {row["embedding"]: row["error"] for row in run(line).json}
    assert errors == dict.fromkeys(["supervised", "pretrained", *installed_builders()])
    assert ("word2vec" in errors) == (sys.version_info < (3, 14))
    assert "swivel" in page("compare.html")


def test_clusters(run):
    assert len(run("cluster reviews.csv -k 3 --map map.png").json["clusters"]) == 3
    assert Path("map.png").read_bytes().startswith(b"\x89PNG")


def test_word_vectors(run):
    assert run("vectors train corpus.txt -o words.kvec --dim 8").json["dim"] == 8
    run("vectors convert words.kvec words.bin")
    assert len(run("vectors similar words.bin 영화 --top 3").json) == 3


def test_the_estimators(sample):
    texts, labels = sample.text[600:], sample.label[600:]
    assert CBoWClassifier().fit(sample.text[:600], sample.label[:600]).score(texts, labels) > 0.65
    vectors = SentenceEncoder(dim=8).set_output(transform="pandas").fit_transform(texts)
    assert vectors.shape == (len(texts), 8)
    assert vectors.index.equals(texts.index)
