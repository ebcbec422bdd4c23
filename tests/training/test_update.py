import numpy as np
import pytest

from korean_cbow import CBoWClassifier, InputError
from korean_cbow.training import supervised

DELIVERY = [
    f"{what} {how}"
    for what in ("택배가", "배송이", "주문한 물건이", "상품이", "소포가")
    for how in ("아직 안 왔어요", "언제 도착하나요", "어디쯤인가요", "다른 주소로 갔어요")
]
RECIPES = [{}, {"vectors": "ppmi", "dim": 20}, {"embedding": "ppmi", "dim": 20, "corpus": DELIVERY}]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_new_label_is_learned_and_the_old_ones_are_kept(sample, tmp_path, recipe):
    model = CBoWClassifier(**recipe).fit(sample.text, sample.label)
    before = model.predict(sample.text)
    model.partial_fit(DELIVERY, ["배송"] * len(DELIVERY)).save(tmp_path / "model")
    for version in (model, CBoWClassifier.load(tmp_path / "model")):
        assert version.classes_.tolist() == ["긍정", "배송", "부정"]
        assert set(version.predict(DELIVERY)) == {"배송"}
        assert (version.predict(sample.text) == before).mean() > 0.95


def test_sparse_vectors_keep_their_labels_when_one_is_added(sample, monkeypatch):
    monkeypatch.setattr(supervised, "_DENSE_CELLS", 1_000)
    labels = [f"label {row % 12}" for row in range(240)]
    model = CBoWClassifier().fit(sample.text[:240], labels)
    assert len(model.model_.encoder.ngrams.vectors.values)
    before = model.predict_proba(sample.text[:240])
    after = model.partial_fit(DELIVERY, ["label 1b"] * 20).predict_proba(sample.text[:240])
    place = model.classes_.tolist().index("label 1b")
    assert (np.delete(after, place, axis=1).argmax(axis=1) == before.argmax(axis=1)).mean() > 0.95
    assert set(model.predict(DELIVERY)) == {"label 1b"}


def test_a_correction_outweighs_any_vote_and_the_latest_one_holds(sample):
    texts, labels = [*sample.text, *["정말 최고"] * 150], [*sample.label, *["긍정"] * 150]
    model = CBoWClassifier(embedding="ppmi", dim=20, n_neighbors=25).fit(texts, labels)
    for label in ("부정", "긍정", "부정"):
        assert model.partial_fit(["정말 최고"], [label]).predict(["정말 최고"])[0] == label


def test_the_bundled_model_takes_a_correction():
    model, text = CBoWClassifier.load(), "배터리가 금방 닳아서 최고로 불편"
    other = next(label for label in model.classes_ if label != model.predict([text])[0])
    assert model.partial_fit([text], [other]).predict([text, "꿀잼", "노잼"]).tolist() == [
        other,
        "긍정",
        "부정",
    ]


def test_a_first_batch_may_hold_one_of_the_declared_classes(sample):
    good, bad = sample[sample.label == "긍정"], sample[sample.label == "부정"]
    model = CBoWClassifier().partial_fit(good.text[:50], good.label[:50], classes=["긍정", "부정"])
    model.partial_fit(sample.text, sample.label)
    assert model.score(bad.text, bad.label) > 0.8


def test_a_failed_update_leaves_the_model_as_it_was(sample):
    model = CBoWClassifier().fit(sample.text, sample.label)
    before = model.predict_proba(["최고"])
    with pytest.raises(InputError, match="mix types"):
        model.partial_fit(["최고"], [1])
    assert np.array_equal(model.predict_proba(["최고"]), before)


@pytest.mark.filterwarnings("ignore:Read")
def test_thousands_of_examples_of_one_new_label_do_not_swamp_the_rest(public_data):
    from korean_cbow import read_examples

    rows = read_examples(public_data / "3i4k/fci_train_val.txt").sample(12_000, random_state=0)
    train, held, commonest = rows[:10_000], rows[10_000:], rows.label.mode()[0]
    old, new = train[train.label != commonest], train[train.label == commonest]
    model = CBoWClassifier().fit(old.text, old.label).partial_fit(new.text, new.label)
    assert model.score(held.text, held.label) > 0.75


def test_a_correction_to_a_supervised_vote_changes_little_else(sample):
    model = CBoWClassifier(n_neighbors=5).fit(sample.text[:600], sample.label[:600])
    before = model.predict(sample.text[600:])
    other = "긍정" if sample.label[0] == "부정" else "부정"
    model.partial_fit([sample.text[0], "☃"], [other, other])
    assert model.classify([sample.text[0], "☃"]).label.tolist() == [other, other]
    assert (model.predict(sample.text[600:]) == before).mean() > 0.97


def test_labels_that_look_renamed_are_pointed_out():
    with pytest.warns(UserWarning, match="None of these labels"):
        CBoWClassifier.load().partial_fit(["좋다", "싫다"], ["good", "bad"])
