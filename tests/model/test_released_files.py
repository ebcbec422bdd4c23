"""Files that releases saved, with the answers that they gave then. Never make them again.

Those of format 2 learned from the bundled sample, on 400 rows and 16 axes of the pretrained table:

folded       two labels, with the table's scores folded into its rows
carried      six labels, with the table itself and boosts
only         the same, quantised and saved with three of its labels
sparse       sparse rows for the rare n-grams
scopes       n-grams marked by scope, as in the bundled model; quantised
vote         a vote over the table's vectors, with kept sentences and a correction
multi-label  all three kinds of part, quantised
"""

import json
from pathlib import Path

import numpy as np
import pytest

from korean_cbow import CBoWClassifier
from korean_cbow.array_file import read_arrays
from korean_cbow.model.file import FORMAT_VERSION
from korean_cbow.model.info import file_info

FIXTURES = Path(__file__).parent / "fixtures"
FORMAT_1, FORMAT_2 = (
    json.loads((FIXTURES / f"format-{version}.json").read_text(encoding="utf-8"))
    for version in (1, 2)
)
TEXTS = FORMAT_2.pop("texts")


@pytest.mark.parametrize("name", ["joint", "vote", "multi-label"])
def test_files_of_format_1_still_give_their_answers(name):
    model = CBoWClassifier.load(FIXTURES / f"format-1-{name}.kcbow")
    assert np.allclose(model.predict_proba(FORMAT_1["texts"]), FORMAT_1[name], atol=1e-4)


def test_corrections_in_a_file_of_format_1_still_hold():
    model = CBoWClassifier.load(FIXTURES / "format-1-corrected.kcbow")
    assert model.classify(["OST최고"]).loc[0, ["label", "probability"]].tolist() == ["부정", 1]
    assert model.partial_fit(["OST 최고"], ["긍정"]).predict(["OST 최고"])[0] == "긍정"


@pytest.mark.parametrize("name", FORMAT_2)
def test_files_of_format_2_still_give_their_answers(name):
    path, expected = FIXTURES / f"format-2-{name}.kcbow", FORMAT_2[name]
    model, info = CBoWClassifier.load(path), file_info(path)
    assert np.allclose(model.predict_proba(TEXTS), expected["probabilities"], atol=1e-4)
    assert model.predict(TEXTS).tolist() == expected["labels"]
    contributions = [part.contribution for part in model.explain(TEXTS[4]).parts]
    assert np.allclose(contributions, expected["contributions"], atol=1e-4)
    assert {key: info[key] for key in expected["info"]} == expected["info"]
    assert (info["format"], info["version"]) == (2, "0.2.0")


@pytest.mark.parametrize("name", FORMAT_2)
def test_a_file_of_format_2_loses_nothing_when_it_is_saved_again(name, tmp_path):
    old, new = FIXTURES / f"format-2-{name}.kcbow", tmp_path / "model.kcbow"
    CBoWClassifier.load(old).save(new)
    (arrays, meta), (new_arrays, new_meta) = (
        read_arrays(path, "model", FORMAT_VERSION) for path in (old, new)
    )
    for key in (key for key in arrays if not key.endswith(".levels")):
        levels = arrays.get(f"{key}.levels")
        assert np.array_equal(
            new_arrays[key], arrays[key] if levels is None else levels[arrays[key]]
        )
    for key in meta.keys() - {"saved_by"}:
        if isinstance(meta[key], dict):
            assert meta[key].items() <= new_meta[key].items(), key
        else:
            assert meta[key] == new_meta[key], key


@pytest.mark.parametrize("name", ["folded", "carried", "only", "sparse", "scopes", "vote"])
def test_a_file_of_format_2_learns_a_new_label_though_its_table_is_not_the_installed_one(name):
    model = CBoWClassifier.load(FIXTURES / f"format-2-{name}.kcbow")
    texts, labels = ["택배가 안 와요", "택배 언제 오나요", "택배가 늦어요"], model.classes_.tolist()
    model.partial_fit(texts, ["배송"] * len(texts))
    assert model.predict(texts[:1])[0] == "배송"
    assert set(model.classes_) == {*labels, "배송"}
