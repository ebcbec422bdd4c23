"""The single kernel gives what the steps give, and first texts need no compiled code."""

import json
import os
import pickle
import subprocess
import sys
import unicodedata

import numpy as np
import pytest

from korean_cbow import CBoWClassifier
from korean_cbow.sentences.texts import Tokenized

ODD = [
    "",
    " ",
    "😀",
    "ＧＯＯＤ\u200b 영화\n최고",
    "재미\uffff있다",
    "the weather",
    "안 좋다 " * 900,
]
COMPOSED_LATER = [unicodedata.normalize("NFD", "정말 재밌다"), "e\u0301"]
FIRST_TEXTS = """
import json, sys
from korean_cbow import kernel_cache
from korean_cbow.model.file import load_model

def refuse(*_):
    raise SystemExit("A kernel was loaded or compiled.")

kernel_cache.KernelCache.load_overload = refuse
*paths, texts = json.loads(sys.argv[1])
print(json.dumps([load_model(path).probabilities(texts)[0].tolist() for path in paths]), flush=True)
load_model().decide(texts * 100)
"""


def fitted(sample, labels, **options):
    return CBoWClassifier(**options).fit(sample.text[:200], labels[:200])


@pytest.fixture(scope="module")
def classifiers(sample):
    lengths = sample.text.str.len()
    return {
        "bundled": CBoWClassifier.load(),
        "two labels": fitted(sample, sample.label),
        "a rare label": fitted(sample, np.digitize(lengths, [8, 40]), class_weight="balanced"),
        "several labels": fitted(sample, [[n % 2, 2 + n % 5] for n in lengths]),
        "tokens": fitted(sample, sample.label, tokenizer="mecab"),
    }


@pytest.mark.parametrize(
    "name", ["bundled", "two labels", "a rare label", "several labels", "tokens"]
)
@pytest.mark.parametrize("odd", [ODD, COMPOSED_LATER])
def test_it_equals_the_steps_one_at_a_time(classifiers, sample, name, odd):
    model, texts = classifiers[name].model_, [*odd, *sample.text, *sample.text, *odd]
    assert model.fused
    expected, evidence = model._step_by_step(model.encoder.tokenize(texts))
    found = model.probabilities(texts)
    np.testing.assert_allclose(found[0], expected, atol=2e-5)
    np.testing.assert_allclose(found[1], evidence, atol=2e-5)
    assert np.array_equal(model.decide(texts), model.confidence.decide(*found))
    alone = [model.probabilities([text])[0][0] for text in texts[:20]]
    assert np.array_equal(alone, found[0][:20])


def test_no_texts_give_no_labels(classifiers):
    assert classifiers["two labels"].predict([]).shape == (0,)
    assert classifiers["two labels"].model_.probabilities(Tokenized([], None))[0].shape == (0, 2)


def test_a_pickle_leaves_its_tables_out(classifiers, sample):
    copy = pickle.loads(pickle.dumps(original := classifiers["two labels"]))
    assert "fused" in vars(original.model_)
    assert "fused" not in vars(copy.model_)
    assert np.array_equal(copy.predict_proba(sample.text), original.predict_proba(sample.text))


@pytest.mark.skipif(bool(os.environ.get("NUMBA_DISABLE_JIT")), reason="nothing is compiled")
def test_first_texts_run_uncompiled_with_the_same_result(classifiers, sample, tmp_path):
    many = fitted(sample, np.arange(200) % 30, embedding_params={"epochs": 2})
    vote = fitted(sample, sample.label, references="sentences")
    models = [classifiers["bundled"], classifiers["a rare label"], many, vote]
    assert not many.model_.fused
    paths = [str(tmp_path / f"{number}.kcbow") for number in range(len(models))]
    for model, path in zip(models, paths, strict=True):
        model.save(path)
    texts = ["연기는 좋았지만 재미가 없다 ㅠㅠ", "Good 😀", ""]
    command = [sys.executable, "-W", "error", "-c", FIRST_TEXTS, json.dumps([*paths, texts])]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert "A kernel was loaded" in done.stderr  # By the large batch, and only then.
    for model, found in zip(models, json.loads(done.stdout), strict=True):
        np.testing.assert_allclose(found, model.predict_proba(texts), rtol=0, atol=1e-12)
