import pickle
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest

from korean_cbow import CBoWClassifier

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="module")
def model(sample):
    return CBoWClassifier().fit(sample.text[:300], sample.label[:300])


def test_a_file_says_what_it_is(cli, model, sample, tmp_path):
    model.save(path := tmp_path / "m.kcbow")
    facts = cli("info", path, "--json").json
    assert facts == model.info() | {"version": version("korean-cbow"), "format": 2}
    assert (facts["labels"], facts["rows"]) == (["긍정", "부정"], 300)
    fresh = model.score(sample.text[300:], sample.label[300:])
    assert facts["held_out"]["accuracy"] == pytest.approx(fresh, abs=0.06)
    shown = cli("info", path).out
    assert f"accuracy {facts['held_out']['accuracy']:.1%}" in shown
    assert facts["fingerprint"] in shown


@pytest.mark.parametrize("recipe", [{}, {"embedding": "pretrained", "references": "prototypes"}])
def test_labels_that_mean_nothing_score_no_better_than_chance(sample, recipe):
    labels = np.random.default_rng(0).integers(2, size=200)
    score = CBoWClassifier(**recipe).fit(sample.text[:200], labels).info()["held_out"]
    assert score["rows"] == 200
    assert max(score["accuracy"], score["macro_f1"]) < 0.6


def test_no_score_is_claimed_that_was_not_measured(cli, model, sample, tmp_path):
    updated = pickle.loads(pickle.dumps(model)).partial_fit(["택배가 안 와요"], ["부정"])
    assert updated.info()["fingerprint"] != model.info()["fingerprint"]
    assert updated.info()["rows"] == 301
    for other, why in [
        (updated, "changed after training"),
        (CBoWClassifier().fit(sample.text[:10], sample.label[:10]), "too few rows"),
        (CBoWClassifier.from_keywords(["연기", "음악"], sample.text[:99]), "no true labels"),
    ]:
        other.save(path := tmp_path / "m.kcbow")
        assert cli("info", path, "--json").json["held_out"] is None
        assert why in cli("info", path).out


@pytest.mark.parametrize("quantize", [False, True])
def test_the_fingerprint_survives_loading_and_saving(model, tmp_path, quantize):
    model.save(path := tmp_path / "m.kcbow", quantize)
    first = CBoWClassifier.load(path)
    assert (first.info() == model.info()) != quantize
    for again in (False, quantize):
        first.save(path, again)
        assert CBoWClassifier.load(path).info() == first.info()


@pytest.mark.parametrize("name", ["joint", "vote", "multi-label", "corrected"])
def test_format_1_says_what_it_does_not_record(cli, name, tmp_path):
    facts = cli("info", old := FIXTURES / f"format-1-{name}.kcbow", "--json").json
    assert (facts["format"], facts["version"], facts["held_out"]) == (1, None, None)
    assert cli("info", old).out.count("not recorded") == 2
    CBoWClassifier.load(old).save(new := tmp_path / "m.kcbow")
    assert cli("info", new, "--json").json["fingerprint"] == facts["fingerprint"]


def test_only_makes_another_model(cli):
    whole, polar = (cli("info", "bundled", *it, "--json").json for it in ([], ["--only=긍정,부정"]))
    assert whole["fingerprint"] != polar["fingerprint"]
    assert polar["fingerprint"] == CBoWClassifier.load(only="긍정,부정").info()["fingerprint"]


def test_it_needs_no_tokenizer(cli, sample, tmp_path):
    model = CBoWClassifier(tokenizer=str.split).fit(sample.text[:30], sample.label[:30])
    model.save(path := tmp_path / "m.kcbow")
    assert cli("info", path, "--json").json["fingerprint"] == model.info()["fingerprint"]
