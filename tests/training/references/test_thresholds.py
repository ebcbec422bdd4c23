import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.metrics import f1_score, fbeta_score, precision_recall_curve, precision_score

from korean_cbow import CBoWClassifier
from korean_cbow.training.references.thresholds import best_thresholds, fit_boosts
from korean_cbow.training.targets import Targets


def drawn(means):
    rng = np.random.default_rng(0)
    logits = rng.normal(means, 1.2, (30_000, len(means)))
    return softmax(logits, axis=1), (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def test_thresholds_give_nearly_the_best_f2():
    probabilities, truth = drawn([0, -4])
    cuts = [best_thresholds(probabilities, beta=2)[1], *np.linspace(0.02, 0.5, 25)]
    scores = [fbeta_score(truth, probabilities[:, 1] > cut, beta=2) for cut in cuts]
    assert scores[0] > max(scores) - 0.01


def test_only_a_label_that_is_far_outnumbered_is_boosted():
    probabilities, truth = drawn([0, -0.5, -4])
    boosts = fit_boosts(probabilities, Targets.of(truth), None)
    assert boosts[:2].tolist() == [1, 1]
    plain, boosted = (
        f1_score(truth, (probabilities * by).argmax(axis=1), average=None) for by in (1, boosts)
    )
    assert boosted[2] > plain[2] + 0.05
    probabilities, truth = drawn([0, -1])
    assert fit_boosts(probabilities, Targets.of(truth), None) is None


def test_every_way_to_ask_gives_the_label_that_the_threshold_chose(sample, tmp_path):
    rare = sample.index[sample.label == "부정"]
    train, texts = sample.drop(rare[20:]), [*sample.text[rare[20:]], ""]
    CBoWClassifier().fit(train.text, train.label).save(tmp_path / "model")
    model = CBoWClassifier.load(tmp_path / "model")
    answers = model.classify(texts)
    unlikely = answers[answers.probability < 0.5]
    assert set(unlikely.label) == {"부정"}
    assert model.predict(texts).tolist() == [*answers.label[:-1], "긍정"]
    assert model.predict_proba(unlikely.text)[:, 1] == pytest.approx(unlikely.probability, abs=1e-5)
    assert model.explain(unlikely.text.iloc[0]).label == "부정"


def test_one_complaint_in_fifty_is_found_and_the_probabilities_stay_true(public_data):
    rows = pd.read_csv(public_data / "reviews/delivery.tsv.gz", sep="\t", keep_default_na=False)
    rows = rows.sample(frac=1, random_state=1)
    good, bad = (rows[rows.sentiment == label] for label in ("긍정", "부정"))
    test = pd.concat([good[-15_000:], bad[-300:]])
    truth, gaps = test.sentiment == "부정", []
    for draw in range(3):
        train = pd.concat([good[4_902 * draw :][:4_902], bad[98 * draw :][:98]])
        model = CBoWClassifier().fit(train.text, train.sentiment)
        probabilities = model.predict_proba(test.text)[:, 1]
        precision, recall, _ = precision_recall_curve(truth, probabilities)
        best = (2 * precision * recall / (precision + recall + 1e-9)).max()
        gaps.append(best - f1_score(truth, model.predict(test.text) == "부정"))
        assert probabilities.mean() == pytest.approx(truth.mean(), rel=0.25)
    assert np.mean(gaps) < 0.05

    balanced = CBoWClassifier(class_weight="balanced").fit(train.text, train.sentiment)
    assert np.array_equal(balanced.predict_proba(test.text)[:, 1], probabilities)
    assert precision_score(truth, balanced.predict(test.text) == "부정") > 0.2
