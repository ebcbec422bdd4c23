import pandas as pd
import pytest

from korean_cbow.analysis.evaluation import split_examples, text_keys
from korean_cbow.analysis.metrics import Evaluation


def test_figures_by_hand():
    answers = pd.DataFrame(
        {"text": list("abcde"), "label": list("xxxyy"), "predicted": ["x", "x", "y", "y", None]},
        dtype=object,
    ).assign(probability=[0.9, 0.9, 0.6, 0.6, None], correct=[True, True, False, True, False])
    evaluation = Evaluation(answers)
    assert (evaluation.accuracy, evaluation.unanswered) == (0.6, 1)
    assert evaluation.interval == pytest.approx((0.2307, 0.8824), abs=1e-4)
    assert evaluation.per_label.to_numpy().tolist() == [
        ["x", 1, 2 / 3, 0.8, 3],
        ["y", 0.5, 0.5, 0.5, 2],
    ]
    assert evaluation.macro_f1 == pytest.approx(0.65)
    assert evaluation.confusion.to_dict("index") == {
        "x": {"x": 2, "y": 1, "(none)": 0},
        "y": {"x": 0, "y": 1, "(none)": 1},
    }
    assert evaluation.calibration_error == pytest.approx(0.1)
    assert evaluation.mistakes().text.tolist() == ["c", "e"]


@pytest.mark.parametrize("folds", [None, 4])
def test_splits_are_stratified_and_share_no_text(sample, folds):
    copies = sample[:300].assign(text=sample.text[:300].str.replace(" ", ""))
    rows = pd.concat([sample, copies], ignore_index=True)
    rows.loc[rows.index[300:720:20], "label"] = "드문"
    trials = split_examples(rows, folds)
    for train, test in trials:
        assert not set(text_keys(train.text.tolist())) & set(text_keys(test.text.tolist()))
        shares = test.label.value_counts() / rows.label.value_counts()
        assert shares.tolist() == pytest.approx([1 / (folds or 5)] * 3, abs=0.05)
    if folds:
        assert sorted(pd.concat(test for _, test in trials).index) == rows.index.tolist()


def test_labels_with_two_texts_are_tested_too_and_those_with_one_are_trained_on(sample):
    rows = sample[:150].assign(label=[*map(str, range(50))] * 2 + [f"lone {n}" for n in range(50)])
    tested = split_examples(rows)[0].test.label
    assert 10 <= len(tested) <= 30
    assert not tested.str.startswith("lone").any()
