import numpy as np
import pandas as pd
import pytest

from korean_cbow.analysis.comparison.significance import paired_p_value
from korean_cbow.analysis.evaluation import Trial, evaluate_recipe, split_examples
from korean_cbow.analysis.evaluation.metrics import Evaluation
from korean_cbow.training.recipe import Recipe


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
    assert (evaluation.baseline, evaluation.beats_baseline) == (("x", 0.6), False)


def answered(texts, truths, predicted):
    table = pd.DataFrame({"text": texts, "label": truths, "predicted": predicted}, dtype=object)
    return Evaluation(table.assign(probability=0.9, correct=table.label == table.predicted))


def test_near_copies_add_no_certainty():
    texts, truths = [f"글 {n}" for n in range(40)], ["a", "b"] * 20
    good, poor = ["a", "b"] * 16 + ["b", "a"] * 4, ["a", "b"] * 13 + ["b", "a"] * 7
    once = [answered(texts, truths, answers) for answers in (good, poor)]
    thrice = [
        answered([t + end for end in ("", "!", " ㅋㅋ") for t in texts], truths * 3, answers * 3)
        for answers in (good, poor)
    ]
    assert thrice[0].interval == pytest.approx(once[0].interval)
    assert paired_p_value(*thrice) == paired_p_value(*once)


def test_a_label_that_is_given_only_wrongly_was_never_found():
    evaluation = answered(list("가나다라"), list("aabc"), list("bdac"))
    assert evaluation.never_found == ["a", "b"]


@pytest.mark.parametrize("ending", [".", " ㅋㅋㅋ", "👍"])
def test_random_labels_score_like_chance_however_the_texts_recur(sample, ending):
    rows = sample[:400].assign(label=np.random.default_rng(0).choice(["a", "b"], 400))
    rows = pd.concat([rows, rows.assign(text=rows.text + ending)], ignore_index=True)
    evaluation, _ = evaluate_recipe(Recipe(), split_examples(rows, 5))
    assert evaluation.interval[0] < 0.5 < evaluation.interval[1]
    assert not evaluation.beats_baseline


def test_the_score_is_also_given_without_the_overlap(sample):
    train, new = sample[:400], sample[400:]
    seen = train[:100].assign(text=train.text[:100] + "!!")
    mixed, _ = evaluate_recipe(Recipe(), [Trial(train, pd.concat([seen, new]))])
    clean, _ = evaluate_recipe(Recipe(), [Trial(train, new)])
    assert (mixed.overlap, mixed.accuracy_without_overlap) == (100, clean.accuracy)
    assert (clean.overlap, clean.accuracy_without_overlap) == (0, None)


@pytest.mark.parametrize("folds", [None, 4])
def test_splits_are_stratified_and_share_no_text(sample, folds):
    copies = sample[:300].assign(text=sample.text[:300].str.replace(" ", ""))
    rows = pd.concat([sample, copies], ignore_index=True)
    rows.loc[rows.index[300:720:20], "label"] = "드문"
    trials = split_examples(rows, folds)
    for train, test in trials:
        assert not {*train.text.str.replace(" ", "")} & {*test.text.str.replace(" ", "")}
        shares = test.label.value_counts() / rows.label.value_counts()
        assert shares.tolist() == pytest.approx([1 / (folds or 5)] * 3, abs=0.05)
    if folds:
        assert sorted(pd.concat(test for _, test in trials).index) == rows.index.tolist()


def test_labels_with_two_texts_are_tested_too_and_those_with_one_are_trained_on(sample):
    rows = sample[:150].assign(label=[*map(str, range(50))] * 2 + [f"lone {n}" for n in range(50)])
    tested = split_examples(rows)[0].test.label
    assert 10 <= len(tested) <= 30
    assert not tested.str.startswith("lone").any()
