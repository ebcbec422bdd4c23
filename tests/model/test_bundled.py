"""The sentiment model that ships with the package."""

import numpy as np
import pytest
from benchmarks.public_sets import behaviour_test

from korean_cbow import CBoWClassifier, read_examples
from korean_cbow.bundled import SENTIMENT_MODEL
from korean_cbow.report.colours import label_colours


@pytest.fixture(scope="module")
def model():
    return CBoWClassifier.load("bundled")


def test_it_is_small_and_holds_no_review(model):
    assert SENTIMENT_MODEL.stat().st_size <= 10_000_000
    assert not model.model_.kept_texts
    assert max(len(phrase) for found in model.phrases(99).values() for phrase, _ in found) <= 8


def test_it_passes_the_behaviour_test(model):
    test = behaviour_test()
    is_right = model.predict(test.text) == test.label
    assert is_right.mean() >= 0.85
    assert is_right.groupby(test.kind).mean().min() >= 0.8


@pytest.mark.filterwarnings("ignore:Rows")
def test_it_still_knows_films(model, public_data):
    test = read_examples(public_data / "nsmc/ratings_test.txt", ratings="0=부정,1=긍정")
    assert model.score(test.text, test.label, only="긍정,부정") >= 0.883
    assert np.mean(model.predict(test.text) == "중립") <= 0.05


def test_its_explanations_add_up(model):
    for text in behaviour_test().text[::5]:
        found = model.explain(f" {text.replace(' ', '  ')} ")
        total = found.baseline + sum(part.contribution for part in found.parts)
        assert total == pytest.approx(found.score, abs=1e-4)


def test_commands_take_it_by_name_and_keep_to_the_labels_asked_for(cli, sample, tmp_path):
    question, file = "몇 시에 문을 여나요?", tmp_path / "test.csv"
    assert cli("predict", question, "--model", "bundled", "--json").json["label"] == "중립"
    for command in ("predict", "explain"):
        assert cli(command, question, "--only", "긍정,부정", "--json").json["label"] != "중립"

    sample[:50].assign(text=[question, *sample.text[1:50]]).to_csv(file, index=False)
    whole = cli("evaluate", file, "--model", "bundled", "--json")
    assert "중립" in whole.json["confusion"]
    assert "--only 긍정,부정" in whole.err
    polar = cli("evaluate", file, "--model", "bundled", "--only", "긍정,부정", "--json")
    assert list(polar.json["confusion"]) == ["긍정", "부정"]
    assert "--only" not in polar.err


def test_a_users_own_file_named_bundled_comes_first(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CBoWClassifier(pretrained=False).fit(sample.text[:40], sample.label[:40]).save("bundled")
    assert CBoWClassifier.load("bundled").recipe_["texts"] == 40


def test_a_sentiment_has_one_colour_in_every_model_and_no_other_label_takes_it():
    colours = label_colours(["배송", "부정", "가격", "긍정"])
    assert colours.items() >= label_colours(["긍정", "부정"]).items()
    assert len(set(colours.values())) == 4
