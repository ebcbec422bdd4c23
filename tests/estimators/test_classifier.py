import pickle
import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import NotFittedError

from korean_cbow import CBoWClassifier, InputError, WordVectors, read_examples

RECIPES = [{}, {"embedding": "ppmi", "dim": 20}]
TOPICS = {"연기": "acting", "음악": "music", "결말": "ending", "스토리": "story"}


@pytest.fixture(scope="module")
def model(sample):
    return CBoWClassifier().fit(sample.text, sample.label)


def topics_of(texts):
    return [[topic for word, topic in TOPICS.items() if word in text] for text in texts]


@pytest.mark.parametrize(
    "recipe",
    [
        {},
        {"preset": "fast"},
        {"weighting": "sum"},
        {"weighting": "sif"},
        {"n_neighbors": 15},
        *({"tokenizer": name} for name in ("syllable", "whitespace")),
    ],
)
def test_supervised_recipes_label_unseen_reviews(sample, recipe):
    model = CBoWClassifier(**recipe).fit(sample.text[:600], sample.label[:600])
    assert model.score(sample.text[600:], sample.label[600:]) > 0.65


@pytest.mark.parametrize("recipe", RECIPES)
def test_text_with_no_known_token_gets_the_priors_and_no_label(sample, recipe):
    rows = sample.drop(sample.index[sample.label == "긍정"][:240])
    model, texts = CBoWClassifier(**recipe).fit(rows.text, rows.label), ["", " ", None, "☃Ж"]
    assert model.predict_proba(texts) == pytest.approx(np.tile([0.25, 0.75], (4, 1)))
    assert set(model.predict(texts)) == {"부정"}
    table = model.classify(texts)
    assert table.label.tolist() == [None] * 4
    assert set(table.reason) == {"no known token"}


def test_classify_abstains_and_keeps_the_index(model):
    table = model.classify(pd.Series(["최고 꿀잼 감동", "오늘"], ["a", "b"]), min_probability=0.9)
    assert table.label.to_dict() == {"a": "긍정", "b": None}
    assert table.reason.to_dict() == {"a": None, "b": "low probability"}
    assert table.probability["b"] < 0.9 < table.probability["a"]


def test_an_answer_does_not_depend_on_the_batch_or_the_unicode_form(model, sample):
    texts = sample.text.tolist() * 3
    together = model.predict_proba(texts)
    alone = [model.predict_proba([text])[0] for text in texts[:40]]
    assert np.allclose(together[:40], alone, rtol=0, atol=1e-12)
    messy = [f" {unicodedata.normalize('NFD', text).replace(' ', '  ')}\n" for text in texts]
    assert np.array_equal(model.predict_proba(messy), together)
    assert model.predict_proba([]).shape == (0, 2)


@pytest.mark.parametrize(
    "recipe", [{}, {"embedding": "word2vec", "embedding_params": {"epochs": 2}}]
)
def test_a_seed_gives_the_same_file_on_any_number_of_threads(sample, tmp_path, monkeypatch, recipe):
    files = []
    for threads, seed in (("1", 1), ("3", 1), ("3", 2)):
        monkeypatch.setenv("KOREAN_CBOW_THREADS", threads)
        texts, labels = sample.text.tolist() * 3, sample.label.tolist() * 3
        CBoWClassifier(random_state=seed, **recipe).fit(texts, labels).save(tmp_path / "model")
        files.append((tmp_path / "model").read_bytes())
    assert files[0] == files[1] != files[2]


@pytest.mark.parametrize(
    "labels",
    [
        [7, -1],
        [True, False],
        [1.0, 0.0],
        np.array([1, 0], np.int8),
        pd.Series(["1", "0"], dtype="category"),
        pd.Series([1, 0], dtype="Int64"),
    ],
)
def test_labels_come_back_in_their_type(labels, tmp_path):
    texts = pd.Series(["최고다", "최악이다"], index=[9, 3])
    model = CBoWClassifier().fit(texts, labels)
    model.save(tmp_path / "model")
    for version in (
        model,
        pickle.loads(pickle.dumps(model)),
        CBoWClassifier.load(tmp_path / "model"),
    ):
        predicted = version.predict(texts.to_numpy()).tolist()
        assert list(map(repr, predicted)) == list(map(repr, pd.Series(labels).tolist()))


@pytest.mark.parametrize("recipe", RECIPES)
def test_class_and_sample_weights_shift_the_answers(sample, recipe):
    train, test = sample[:500], sample.text[500:]

    def share_positive(sample_weight=None, **options):
        model = CBoWClassifier(**recipe, **options, random_state=0).fit(
            train.text, train.label, sample_weight
        )
        return (model.predict(test) == "긍정").mean()

    by_class = share_positive(class_weight={"긍정": 6})
    assert by_class > share_positive() + 0.1
    assert share_positive(np.where(train.label == "긍정", 6, 1)) == pytest.approx(by_class)


def test_balanced_weights_raise_the_recall_of_a_rare_label(sample):
    rare = sample.index[sample.label == "긍정"]
    train, held = sample.drop(rare[40:]), sample.loc[rare[40:]]
    plain, balanced = (
        CBoWClassifier(class_weight=weight)
        .fit(train.text, train.label)
        .score(held.text, held.label)
        for weight in (None, "balanced")
    )
    assert balanced > plain + 0.2


def test_a_weight_of_zero_is_as_if_the_text_were_absent(sample):
    weighted = CBoWClassifier().fit(sample.text, sample.label, np.arange(len(sample)) < 300)
    cut = CBoWClassifier().fit(sample.text[:300], sample.label[:300])
    assert np.array_equal(weighted.predict_proba(sample.text), cut.predict_proba(sample.text))


def test_several_labels_a_text_as_lists_or_as_a_matrix(sample):
    lists = topics_of(sample.text)
    model = CBoWClassifier().fit(sample.text, lists)
    texts = ["연기와 음악이 좋다", "결말이 허무", "☃"]
    assert model.predict(texts).tolist() == [["acting", "music"], ["ending"], []]
    assert model.score(sample.text, lists) > 0.95
    table = model.classify(texts)
    assert table.labels[1] == ["ending"]
    assert table.probabilities[1][0] == pytest.approx(model.predict_proba(texts)[1, 1], abs=1e-6)

    matrix = np.array([[topic in own for topic in model.classes_] for own in lists], int)
    predicted = CBoWClassifier().fit(sample.text, matrix).predict(texts)
    assert predicted.tolist() == [[1, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 0]]


def test_five_hundred_labels(sample):
    rng = np.random.default_rng(0)
    marks = ["".join(map(chr, codes)) for codes in rng.integers(0xAC00, 0xD7A4, (500, 3))]
    texts = [
        f"{text} {mark}"
        for text, mark in zip(rng.choice(sample.text, 3_000), marks * 6, strict=True)
    ]
    model = CBoWClassifier().fit(texts[:2_500], marks * 5)
    assert model.score(texts[2_500:], marks) > 0.9


def test_ready_made_vectors_label_a_word_that_no_training_text_has(tmp_path):
    rng = np.random.default_rng(0)
    words = ["".join(map(chr, codes)) for codes in rng.integers(0xAC00, 0xD7A4, (300, 2))]
    sides = np.arange(300) % 2
    WordVectors(words, rng.normal(size=(300, 6)) + 3 * sides[:, None]).save(tmp_path / "words.vec")
    for recipe in ({"embedding": tmp_path / "words.vec"}, {"vectors": str(tmp_path / "words.vec")}):
        model = CBoWClassifier(tokenizer="whitespace", **recipe).fit(words[:200], sides[:200])
        assert model.score(words[200:], sides[200:]) > 0.85
        assert model.recipe_["coverage"] == 1
    with pytest.raises(InputError, match="cover 0% of the tokens"):
        CBoWClassifier(embedding=tmp_path / "words.vec").fit(["good", "bad"], [1, 0])


@pytest.mark.parametrize(
    ("recipe", "texts", "labels", "message"),
    [
        ({}, "좋다", [1], "not one string"),
        ({}, [], [], "no texts"),
        ({}, ["좋다", "싫다"], [1], "2 texts but 1 labels"),
        ({}, ["좋다", "싫다"], [1, 1], "at least two labels"),
        ({}, ["좋다", "싫다"], [1, None], "at least two labels"),
        ({}, ["좋다", "싫다"], [1, "0"], "mix types"),
        ({}, ["좋다", 3], [1, 0], "position 1"),
        ({}, ["", " "], [1, 0], "blank"),
        ({}, ["글"] * 5_001, range(5_001), "limit is 5,000"),
        ({}, np.array([["좋다", "싫다"]] * 2), [1, 0], "one column"),
        ({"tokenizer": "mecap"}, None, None, "Did you mean 'mecab'"),
        ({"embedding": "w2v"}, None, None, "supervised, word2vec, fasttext"),
        ({"weighting": "mean"}, None, None, "sum, sif, label"),
        ({"embedding_params": {"window": 3}}, None, None, "syllables, affixes"),
        ({"embedding_params": {"dropout": 2}}, None, None, "dropout=2"),
        ({"n_neighbors": 0}, None, None, "from 1 to"),
        ({"sif_a": -1}, None, None, "above 0"),
        ({"corpus": ["missing.txt"]}, None, None, "no corpus file"),
        ({"embedding": "ppmi", "preset": "fast"}, None, None, "needs the supervised"),
        ({"class_weight": {5: 2}}, None, None, "Valid names: 0, 1"),
    ],
)
def test_bad_input_gets_its_cause(recipe, texts, labels, message):
    if texts is None:
        texts, labels = ["좋다", "싫다"], [1, 0]
    with pytest.raises(InputError, match=message):
        CBoWClassifier(**recipe).fit(texts, labels)


def test_predicting_needs_a_fit_and_a_list(model):
    with pytest.raises(NotFittedError):
        CBoWClassifier().predict(["좋다"])
    with pytest.raises(InputError, match="not one string"):
        model.predict("좋다")


@pytest.mark.filterwarnings("ignore:Rows")
def test_the_default_on_nsmc(public_data, cli):
    figures = cli("evaluate", "--dataset", "nsmc", "--json").json
    assert figures["total"] == len(read_examples(public_data / "nsmc/ratings_test.txt")) == 49_997
    assert figures["accuracy"] >= 0.882
    assert figures["calibration_error"] <= 0.02


def test_a_corpus_may_be_texts_in_any_container(sample):
    texts = ["-", None, *sample.text]
    for corpus in (texts, pd.Series(texts), pd.DataFrame({"text": texts}), [texts]):
        model = CBoWClassifier(embedding="ppmi", corpus=corpus).fit(["좋다", "싫다"], [1, 0])
        assert len(model.model_.encoder.parts[-1].vectors) > 1_000
    with pytest.raises(InputError, match="not an iterator"):
        CBoWClassifier(corpus=iter(texts)).fit(["좋다", "싫다"], [1, 0])


def test_a_loaded_model_has_the_parameters_that_it_was_given():
    assert CBoWClassifier.load().get_params() == CBoWClassifier(pretrained=False).get_params()
