import numpy as np
import pytest

from korean_cbow import CBoWClassifier, WordVectors
from korean_cbow.model.references import Prototypes
from korean_cbow.training.references import prototypes
from korean_cbow.training.targets import Targets


def test_several_prototypes_bend_with_the_word_vectors_and_still_follow_the_label_axis():
    rng = np.random.default_rng(0)
    vectors = rng.normal(size=(30_000, 3)).astype(np.float32) * np.float32([0.3, 1, 1])
    labels = (vectors[:, 0] + vectors[:, 1] * vectors[:, 2] > 0).astype(int)
    targets, bias = Targets.of(labels).weighted(None), np.float32([0.2])

    def accuracy(rows):
        fitted = prototypes.fit_prototypes(vectors[:rows], [bias], targets[np.arange(rows)])
        right = fitted.references.logits(vectors[25_000:]).argmax(axis=1) == labels[25_000:]
        return fitted.references.vectors.shape[1], right.mean()

    (one, straight), (several, bent) = accuracy(10_000), accuracy(25_000)
    assert (one, several) == (1, 16)
    # The label axis alone gives about 0.66, and the other two alone 0.83.
    assert bent > 0.86 > 0.75 > straight > 0.6


def test_a_model_with_several_prototypes_explains_saves_and_takes_a_new_label(
    sample, tmp_path, monkeypatch
):
    monkeypatch.setattr(prototypes, "_TEXTS_FOR_SEVERAL", 100)
    model = CBoWClassifier(vectors="ppmi", dim=8, pretrained=False)
    model.fit(sample.text[:600], sample.label[:600])
    assert model.model_.references.vectors.shape[:2] == (2, 16)
    assert isinstance(model.model_.encoder.parts[-1].vectors, WordVectors)
    assert model.score(sample.text[600:], sample.label[600:]) > 0.72
    found = model.explain(sample.text[650])
    shares = sum(part.contribution for part in found.parts)
    assert found.baseline + shares == pytest.approx(found.score, abs=1e-4)

    model.save(tmp_path / "model")
    before, loaded = model.predict_proba(sample.text), CBoWClassifier.load(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(sample.text), before)
    new = ["택배가 안 와요", "배송 언제 오나요", "택배 분실"]
    assert set(loaded.partial_fit(new, ["배송"] * 3).predict(new)) == {"배송"}
    after = loaded.predict_proba(sample.text)[:, [0, 2]]
    assert (after.argmax(axis=1) == before.argmax(axis=1)).mean() > 0.98


def test_prototypes_of_label_scores_keep_one_slope_a_part_and_act_as_whole_ones(sample):
    model = CBoWClassifier().fit(sample.text[:120], np.arange(120) % 30).model_
    short, whole = model.references, Prototypes.from_affine(*model.references.affine)
    assert (short.vectors.shape, whole.vectors.shape) == ((30, 1, 2 + 2), (30, 1, 60 + 2))
    vectors = model.encoder.encode(model.encoder.tokenize(sample.text[200:210].tolist()))[0]
    np.testing.assert_allclose(short.logits(vectors), whole.logits(vectors), atol=1e-4)
    lead = short.contrast(vectors[0], 7, 2) @ np.append(vectors[0], 1)
    assert lead == pytest.approx(np.diff(short.logits(vectors)[0, [2, 7]])[0])
