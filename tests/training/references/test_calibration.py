import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.metrics import f1_score

from korean_cbow import CBoWClassifier, read_examples
from korean_cbow.training.references.calibration import calibrate, fit_confidence
from korean_cbow.training.references.prototypes import fit_prototypes
from korean_cbow.training.targets import Targets


def drawn(logits):
    noise = np.random.default_rng(1).gumbel(size=logits.shape)
    return Targets.of((logits + noise).argmax(axis=1)).weighted(None)


def test_the_slope_intercepts_and_mix_that_made_the_labels_are_recovered():
    scores, features = np.split(np.random.default_rng(0).normal(size=(20_000, 4)), [3], axis=1)
    intercepts, mix = np.array([0.5, 0, -0.5]), np.array([[1.0], [0], [-1]])
    fit = calibrate(scores[None], drawn(1.5 * scores + intercepts + features @ mix.T), features, 1)
    assert fit.slopes == pytest.approx(1.5, abs=0.06)
    assert fit.intercepts == pytest.approx(intercepts, abs=0.06)
    assert fit.mix == pytest.approx(mix, abs=0.06)


def test_the_curve_mends_logits_that_grow_too_fast_and_keeps_their_order():
    honest = np.random.default_rng(0).normal(size=(20_000, 1)) * [-1, 1]
    inflated = honest * np.abs(honest) * 3
    probabilities = fit_confidence(inflated, drawn(honest), 20_000).probabilities(inflated)
    assert np.abs(probabilities - softmax(honest, axis=1)).mean() < 0.01
    assert np.array_equal(probabilities.argmax(axis=1), inflated.argmax(axis=1))


def test_thresholds_give_nearly_the_best_f1():
    rng = np.random.default_rng(0)
    logits = rng.normal([-4, 0], 1.5, (20_000, 2))
    truth = (rng.random(logits.shape) < expit(logits)).astype(int)
    thresholds = fit_confidence(logits, Targets.of(truth), 20_000).thresholds
    for label, threshold in enumerate(thresholds):
        scores = [
            f1_score(truth[:, label], expit(logits[:, label]) > cut)
            for cut in (threshold, *np.linspace(0.05, 0.6, 12))
        ]
        assert scores[0] > max(scores) - 0.01


def test_several_prototypes_learn_a_boundary_that_no_line_fits():
    words = np.random.default_rng(0).normal(size=(20_000, 2)).astype(np.float32)
    labels = (words[:, 0] * words[:, 1] > 0).astype(int)
    prototypes = fit_prototypes(words, [], Targets.of(labels).weighted(None)).references
    assert (prototypes.logits(words).argmax(axis=1) == labels).mean() > 0.9


@pytest.mark.filterwarnings("ignore:Rows")
def test_with_50_rows_answers_above_nine_tenths_are_mostly_right(public_data):
    files = {
        "chatbot/ChatbotData.csv": "Q",
        "3i4k/fci_train_val.txt": 2,
        "nsmc/ratings_train.txt": 2,
    }
    right = []
    for name, column in files.items():
        rows = read_examples(public_data / name, text_column=column).sample(4_000, random_state=0)
        for start in range(0, 1_000, 50):
            train, held = rows[start : start + 50], rows[1_000:]
            answers = CBoWClassifier().fit(train.text, train.label).classify(held.text)
            right.extend((answers.label == held.label)[answers.probability > 0.9])
    assert len(right) > 100
    assert np.mean(right) > 0.88
