from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from korean_cbow import CBoWClassifier, InputError, read_examples

TEXTS = ["정말 재미있고 감동적이다", "돈이 아깝다", "몇 시에 여나요?", ""]
RANKS = ["top_1_label", "top_1_probability", "top_2_label", "top_2_probability"]


@pytest.fixture(scope="module")
def model():
    return CBoWClassifier.load()


@pytest.mark.parametrize("only", [None, ["긍정", "부정"]])
def test_the_ranks_are_the_sorted_probabilities_and_the_answer_stays(model, only):
    table, plain = model.classify(TEXTS, 0.999, only, top=9), model.classify(TEXTS, 0.999, only)
    assert table[plain.columns].equals(plain)
    assert plain.label.isna().any()
    labels, chances = table.filter(regex="_label"), table.filter(regex="_probability")
    expected = model.predict_proba(TEXTS[:3], only)
    assert np.allclose(chances[:3], -np.sort(-expected), atol=1e-6)
    assert (labels[:3].to_numpy() == np.array(only or model.classes_)[np.argsort(-expected)]).all()
    assert table.iloc[3, plain.shape[1] :].isna().all()


def test_a_threshold_changes_the_label_but_not_the_order(model):
    boosts = np.where(model.classes_ == "중립", 1e12, 1)
    boosted = replace(model.model_, confidence=replace(model.model_.confidence, boosts=boosts))
    found = boosted.classify(TEXTS[:1], top=1)
    assert (found["label"], found["top_1_label"]) == (["중립"], ["긍정"])


def test_a_multi_label_model_also_lists_labels_below_their_thresholds(sample):
    tags = [[word for word in ("연기", "음악") if word in text] for text in sample.text]
    row = CBoWClassifier().fit(sample.text, tags).classify(["연기가 좋다"], top=2).iloc[0]
    assert (row.labels, row.top_1_label, row.top_2_label) == (["연기"], "연기", "음악")


@pytest.mark.parametrize("top", [0, -1, 1.5, True, "2"])
def test_a_bad_top_is_refused(model, top):
    with pytest.raises(InputError, match="top must be a whole number"):
        model.classify(TEXTS, top=top)


def test_sentences_get_a_list(cli):
    first, blank = cli("predict", TEXTS[0], "", "--top", 2, "--json").json_lines
    assert first["top"][0] == {"label": "긍정", "probability": first["probability"]}
    assert (len(first["top"]), blank["top"]) == (2, [])
    answer, ranked, text = cli("predict", TEXTS[0], "--top", 2).out.rstrip().split("\t")
    assert (ranked.startswith(f"{answer}, "), text) == (True, TEXTS[0])


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "json", "jsonl", "parquet"])
def test_a_file_gets_columns_that_are_not_read_back_as_labels(cli, sample, tmp_path, ending):
    sample[:30].to_csv(source := tmp_path / "in.csv", index=False)
    cli("predict", "--file", source, "--top", 2, "-o", once := tmp_path / f"once.{ending}")
    assert read_examples(once).label.tolist() == sample.label[:30].tolist()
    cli("predict", "--file", once, "--top", 3, "-o", twice := tmp_path / "twice.csv")
    table = pd.read_csv(twice)
    assert table.columns[5:9].tolist() == RANKS
    assert table.columns[-6:].str.startswith("predicted_top_").all()
    assert table.top_2_probability.equals(table.predicted_top_2_probability)

    table.filter(regex="^text|top_").to_csv(source, index=False)
    with pytest.raises(InputError, match="no column that looks like a label"):
        read_examples(source)
    assert read_examples(source, label_column=RANKS[0]).label.equals(table.top_1_label)


def test_a_file_with_no_answer_keeps_the_types(cli, tmp_path):
    pd.DataFrame({"text": ["", ""]}).to_parquet(source := tmp_path / "in.parquet")
    cli("predict", "--file", source, "--top", 1, "-o", output := tmp_path / "out.parquet")
    types = pd.read_parquet(output, dtype_backend="pyarrow").dtypes
    assert types[RANKS[:2]].tolist() == types[["label", "probability"]].tolist()
