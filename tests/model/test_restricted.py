"""`only`: a model that answers with some of its labels."""

import pickle

import numpy as np
import pytest

from korean_cbow import CBoWClassifier, InputError

TEXTS = ["배우 연기가 좋았다", "돈이 아깝다", "정말 재미있다", "", "ȸȹ"]
POLAR = ["긍정", "부정"]


@pytest.fixture(scope="module")
def table(sample):
    return sample.assign(label=sample.label.mask(sample.text.str.contains("연기"), "가,나"))


@pytest.fixture(scope="module", params=["prototypes", "sentences"])
def model(table, request):
    return CBoWClassifier(references=request.param).fit(table.text, table.label)


def test_probabilities_are_renormalised_in_the_order_given(model):
    whole = model.predict_proba(TEXTS)[:, [2, 1]]
    expected = whole / whole.sum(axis=1, keepdims=True)
    assert np.allclose(model.predict_proba(TEXTS, only=["부정", "긍정"]), expected)
    assert np.allclose(model.predict_proba(TEXTS, only="부정, 긍정"), expected)


def test_every_method_keeps_to_the_labels(model):
    assert model.predict(TEXTS)[0] == "가,나"
    assert model.predict(TEXTS, only=POLAR)[:3].tolist() == ["긍정", "부정", "긍정"]
    assert model.score(TEXTS[:3], ["긍정", "부정", "긍정"], only=POLAR) == 1
    assert model.classify(TEXTS, only=POLAR).label.tolist() == ["긍정", "부정", "긍정", None, None]
    found = model.explain(TEXTS[0], only=POLAR)
    assert (found.label, found.rival) == ("긍정", "부정")
    assert found.score > 0
    assert found.baseline + sum(p.contribution for p in found.parts) == pytest.approx(
        found.score, abs=1e-4
    )
    assert set(model.predict(TEXTS, only=["가,나", "부정"])) == {"가,나", "부정"}


@pytest.mark.parametrize(
    ("only", "cause"),
    [(["긍정"], "at least 2"), ([], "at least 2"), ("긍정,부졍", "Unknown label")],
)
def test_bad_choices_are_refused(model, only, cause):
    with pytest.raises(InputError, match=cause):
        model.predict(TEXTS, only=only)


def test_a_model_loaded_so_stays_so_when_saved_pickled_or_updated(model, tmp_path):
    model.save(tmp_path / "whole")
    polar = CBoWClassifier.load(tmp_path / "whole", only=POLAR)
    polar.save(tmp_path / "polar")
    for copy in (CBoWClassifier.load(tmp_path / "polar"), pickle.loads(pickle.dumps(polar))):
        assert copy.classes_.tolist() == POLAR
        assert np.allclose(copy.predict_proba(TEXTS), model.predict_proba(TEXTS, only=POLAR))
    polar.partial_fit(["택배가 안 와요", "택배 언제 와요"], ["배송", "배송"])
    assert polar.classes_.tolist() == ["긍정", "배송", "부정"]
    assert polar.predict(["택배가 안 와요"])[0] == "배송"


def test_several_labels_a_text_keep_their_probabilities(sample):
    tags = [[word for word in ("연기", "음악", "결말") if word in text] for text in sample.text]
    tagger, text = CBoWClassifier().fit(sample.text, tags), ["연기도 음악도 좋다"]
    assert tagger.predict(text, only="음악")[0] == ["음악"]
    assert tagger.predict_proba(text, only="음악")[0, 0] == tagger.predict_proba(text)[0, 2]
