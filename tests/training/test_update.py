import warnings
from copy import copy

import numpy as np
import pytest

from korean_cbow import CBoWClassifier, InputError, read_examples
from korean_cbow.training.parts import ngrams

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
    monkeypatch.setattr(ngrams, "_DENSE_CELLS", 1_000)
    labels = [f"label {row % 12}" for row in range(240)]
    model = CBoWClassifier().fit(sample.text[:240], labels)
    assert len(model.model_.encoder.parts[0].vectors.values)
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


@pytest.mark.filterwarnings("ignore:Rows")
def test_thousands_of_examples_of_one_new_label_do_not_swamp_the_rest(public_data):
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
    assert (model.predict(sample.text[600:]) == before).mean() > 0.93


@pytest.mark.parametrize("labels", [["good", "bad", "bad"], ["1", "3", "5"]])
def test_several_labels_that_the_model_lacks_are_refused_unless_declared(labels):
    model, texts = CBoWClassifier.load(), ["좋다", "그냥", "싫다"]
    with pytest.raises(InputError, match="none in common"):
        model.partial_fit(texts, labels)
    assert {*model.partial_fit(texts, labels, classes=labels).classes_} == {
        *labels,
        "긍정",
        "부정",
        "중립",
    }


@pytest.fixture(scope="module", params=["nsmc/ratings_train.txt", "3i4k/fci_train_val.txt"])
def task(public_data, request):
    with warnings.catch_warnings(action="ignore"):
        rows = read_examples(public_data / request.param).sample(13_000, random_state=1)
    return rows[:3_000], rows[3_000:5_000], rows[5_000:]


def test_corrected_mistakes_are_learned_and_do_no_harm(task):
    train, more, held = task
    model = CBoWClassifier().fit(train.text, train.label)
    before, wrong = model.score(held.text, held.label), more[model.predict(more.text) != more.label]
    model.partial_fit(wrong.text[:200], wrong.label[:200])
    assert model.score(wrong.text[:200], wrong.label[:200]) > 0.9
    assert model.score(held.text, held.label) > before - 0.002


def test_batches_sorted_by_label_end_accurate_and_calibrated(task):
    train, _, held = task
    ordered, model = train.sort_values("label", kind="stable"), CBoWClassifier()
    for start in range(0, len(ordered), 300):
        batch = ordered[start : start + 300]
        model.partial_fit(batch.text, batch.label, classes=train.label.unique())
    answers = model.classify(held.text)
    accuracy = (answers.label == held.label).mean()
    whole = CBoWClassifier().fit(train.text, train.label).score(held.text, held.label)
    assert accuracy > whole - 0.05
    assert answers.probability.mean() == pytest.approx(accuracy, abs=0.05)


def test_a_correction_holds_for_every_copy_and_no_other_text(sample):
    model = CBoWClassifier(embedding="ppmi", dim=20).fit(sample.text, sample.label)
    model.partial_fit(["OST 최고"], ["부정"])
    certain = model.predict_proba(["ost최고", "Ost 최 고", "OST 최고?"])[:, 1] == 1
    assert certain.tolist() == [True, True, False]


def test_the_tables_readout_after_updates_is_that_of_one_fit(sample):
    rows = sample.assign(label=np.where(sample.index >= 600, "기타", sample.label))
    whole = CBoWClassifier().fit(rows.text, rows.label).model_.encoder.parts[1]
    model = CBoWClassifier().fit(rows.text[:200], rows.label[:200])
    for batch in (rows[600:], rows[200:600]):
        model.partial_fit(batch.text, batch.label)
    assert np.allclose(model.model_.encoder.parts[1].vectors, whole.vectors, atol=1e-4)


def test_a_correction_and_a_new_label_hold_where_the_table_has_most_of_the_say(sample):
    model = CBoWClassifier().fit(sample.text[:600], sample.label[:600])
    supervised, table = np.abs(model.model_.references.affine[0][0, 0])
    assert table > 2 * supervised
    held = sample[600:]
    wrong = held[model.predict(held.text) != held.label].to_numpy()
    holds = [
        copy(model).partial_fit([text], [label]).predict([text])[0] == label
        for text, label in [["택배 분실", "배송"], *wrong]
    ]
    assert holds[0]
    assert np.mean(holds) > 0.8
