"""Labels that are not strings, and matrices that are not arrays."""

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient

from korean_cbow import CBoWClassifier, InputError, read_examples
from korean_cbow.server.app import create_app

WORDS = ("연기", "영화", "감동")


@pytest.fixture(scope="module")
def rows(sample):
    return sample[:120].assign(label=(sample.label[:120] == "긍정").astype(int))


@pytest.fixture(scope="module")
def matrix(rows):
    return [[int(word in text) for word in WORDS] for text in rows.text]


def fit(texts, y, **params):
    return CBoWClassifier(preset="fast", pretrained=False, **params).fit(texts, y)


@pytest.mark.parametrize(
    "form",
    [list, pd.Series, lambda y: list(np.array(y, bool)), lambda y: map(tuple, np.float32(y))],
)
def test_nested_zeros_and_ones_are_a_matrix(rows, matrix, form):
    expected, model = fit(rows.text, np.array(matrix)), fit(rows.text, form(matrix))
    assert np.array_equal(model.predict(rows.text), expected.predict(rows.text))
    assert model.score(rows.text, form(matrix)) == expected.score(rows.text, np.array(matrix)) > 0.9
    assert model.partial_fit(["감동"], [[0, 0, 1]]).predict(["감동"]).tolist() == [[0, 0, 1]]


def test_a_pair_is_read_as_the_model_was_trained(rows):
    one_hot = [[1 - label, label] for label in rows.label]
    assert fit(rows.text, one_hot).score(rows.text, one_hot) > 0.9
    lists = fit(rows.text, [[0, 1] if label else [0] for label in rows.label])
    praise = rows.text[rows.label == 1]
    assert lists.score(praise, [[0, 1]] * len(praise)) > 0.9
    assert lists.partial_fit(["택배"] * 3, [[0, 1]] * 3).predict(["택배"])[0] == [0, 1]


def test_a_matrix_that_does_not_fit_is_refused(rows, matrix):
    with pytest.raises(InputError, match="from 2 to 3 columns"):
        fit(rows.text, [[0, 0], *matrix[1:]])
    with pytest.raises(InputError, match="2 columns, but the model has 3"):
        fit(rows.text, matrix).partial_fit(["감동"], [[0, 1]])


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_a_file_of_such_lists_is_a_matrix_too(cli, rows, matrix, tmp_path, name):
    table, file = rows.assign(label=matrix), tmp_path / name
    if name.endswith("csv"):
        table.to_csv(file, index=False)
    else:
        table.to_json(file, orient="records", lines=True)
    expected = [[str(at) for at in np.flatnonzero(row)] for row in matrix]
    assert read_examples(file, multi_label=True).label.tolist() == expected
    fit(rows.text, matrix).save(model := tmp_path / "m.kcbow")
    assert cli("evaluate", file, "--model", model, "--json").json["accuracy"] > 0.9


@pytest.mark.parametrize(
    ("kind", "names"), [(int, ["0", "1"]), (float, ["0.0", "1"]), (bool, ["FALSE", "TRUE"])]
)
def test_every_command_takes_a_model_of_any_type(cli, rows, tmp_path, kind, names):
    labels, path, more = [kind(0), kind(1)], tmp_path / "m.kcbow", tmp_path / "more.kcbow"
    model = fit(rows.text, rows.label.astype(kind), class_weight={0: 2, names[1]: 1})
    model.save(path)
    rows.assign(label=np.array(names)[rows.label]).to_csv(file := tmp_path / "a.csv", index=False)
    score = model.score(rows.text, rows.label)
    assert score == model.score(rows.text, read_examples(file).label) > 0.9

    def run(*arguments):
        return cli(*arguments, "--model", path, "--only", ",".join(names), "--json").json

    assert run("evaluate", file)["accuracy"] == score
    assert {repr(it["label"]) for it in run("summarize", file)["themes"]} == set(map(repr, labels))
    assert repr(run("explain", "최고", "--label", names[0])["label"]) == repr(labels[0])
    assert repr(run("predict", rows.text[0])["label"]) == repr(labels[rows.label[0]])
    updated = cli("train", file, "--start-from", path, "-o", more, "--json").json
    assert repr(updated["labels"]) == repr(labels)
    http = TestClient(create_app(model, None))
    assert repr(http.get("/health").json()["labels"]) == repr(labels)
    answer = http.post("/explain", json={"texts": ["최고"], "label": 1}).json()
    assert repr(answer[0]["label"]) == repr(labels[1])


def test_a_new_label_takes_the_type_or_is_refused(rows):
    model = fit(rows.text, rows.label)
    assert repr(model.partial_fit(["택배"], ["2"]).classes_.tolist()) == "[0, 1, 2]"
    with pytest.raises(InputError, match="of type int, and these are not: 배송"):
        model.partial_fit(["택배"], ["배송"])


def test_a_model_trained_on_a_file_takes_numbers(rows):
    model = fit(rows.text, rows.label.astype(str), class_weight={1.0: 2})
    assert model.score(rows.text, rows.label) == model.score(rows.text, rows.label.astype(str))
    assert model.partial_fit(rows.text, rows.label * 1.0).classes_.tolist() == ["0", "1"]
