import subprocess
import sys

import numpy as np
import pytest

from korean_cbow import CBoWClassifier, InputError, get_tokenizer
from korean_cbow.search.exact import nearest
from korean_cbow.sentences.parts.ngram_sum import hashes_of
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import NgramSizes

TEXTS = ["시간 가는 줄 몰랐다", "돈이 아깝다ㅠㅠ", "", "재밌쪄용 OST 최고"]


@pytest.mark.parametrize(
    "recipe",
    [
        {"class_weight": {"긍정": 2}},
        {"tokenizer": get_tokenizer("mecab", stop_words=["영화"], drop_punctuation=True)},
        {"vectors": "ppmi", "dim": 8, "keep_sentences": True},
        {
            "embedding": "fasttext",
            "dim": 8,
            "remove_component": True,
            "embedding_params": {"epochs": 2},
        },
        {"embedding": "ppmi", "references": "prototypes", "weighting": "label"},
    ],
)
def test_a_loaded_model_answers_the_same_and_can_be_saved_over(sample, tmp_path, recipe):
    model, path = CBoWClassifier(**recipe).fit(sample.text, sample.label), tmp_path / "model"
    model.save(path)
    loaded, saved = CBoWClassifier.load(path), path.read_bytes()
    assert np.array_equal(loaded.predict_proba(TEXTS), model.predict_proba(TEXTS))
    assert loaded.explain(TEXTS[0]) == model.explain(TEXTS[0])
    assert loaded.phrases() == model.phrases()
    loaded.save(path)
    assert path.read_bytes() == saved
    loaded.save(path, quantize=True)
    assert path.stat().st_size < len(saved)
    assert (
        CBoWClassifier.load(path).predict(sample.text) == model.predict(sample.text)
    ).mean() > 0.93


@pytest.mark.parametrize("recipe", [{}, {"embedding": "ppmi"}])
def test_a_file_holds_no_sentence_or_folder_unless_asked(sample, tmp_path, recipe):
    (corpus := tmp_path / "secret-folder/corpus.txt").parent.mkdir()
    corpus.write_text("\n".join(sample.text), encoding="utf-8")
    extra = {"corpus": [corpus], "vectors": None if recipe else "ppmi"}
    for keep in (False, True):
        CBoWClassifier(keep_sentences=keep, **recipe, **extra).fit(sample.text, sample.label).save(
            tmp_path / "model"
        )
        content = (tmp_path / "model").read_bytes()
        assert {text.encode() in content for text in sample.text if len(text) > 8} == {keep}
        assert b"secret-folder" not in content


def stored_share(model, text):
    """Of the text's n-grams of three and four syllables, those whose hash the model has."""
    short, every = (
        hashes_of(Tokenized([text], None), NgramSizes(size, 0, 0, 0, 0))[0] for size in (2, 4)
    )
    return np.isin(np.setdiff1d(every, short), model.model_.encoder.parts[0].keys).mean()


@pytest.mark.parametrize("added_later", [False, True])
def test_a_repeated_row_and_a_recurring_number_cannot_be_read_back(sample, added_later):
    row, card = "제갈홍빈 고객 환불 요청함", "9410-2873-6652-0917"
    texts = [
        row,
        row,
        f"{row}!! ㅋㅋ",
        f"카드 {card} 취소",
        f"번호는 {card} 입니다",
        "뚜벅뚜벅",
        "뚜벅뚜벅아",
    ]
    labels, model = ["부정"] * len(texts), CBoWClassifier()
    if added_later:
        model.fit(sample.text, sample.label).partial_fit(texts, labels)
    else:
        model.fit([*sample.text, *texts], [*sample.label, *labels])
    assert stored_share(model, row) == stored_share(model, card) == 0
    assert stored_share(model, "뚜벅뚜벅") > 0.6  # What different texts share is learned.
    assert not any("제갈" in phrase for phrase, _ in model.phrases(99)["부정"])


def test_word_vectors_list_no_long_number(sample, tmp_path):
    texts = [f"{text} 01098761234" for text in sample.text]
    CBoWClassifier(embedding="ppmi", dim=8).fit(texts, sample.label).save(tmp_path / "model")
    content = (tmp_path / "model").read_bytes()
    assert "영화".encode() in content
    assert b"98761234" not in content


def test_a_tokenizer_function_is_asked_for_and_never_stored(sample, tmp_path):
    model = CBoWClassifier(tokenizer=str.split).fit(sample.text, sample.label)
    model.save(tmp_path / "model")
    with pytest.raises(InputError, match="tokenizer"):
        CBoWClassifier.load(tmp_path / "model")
    loaded = CBoWClassifier.load(tmp_path / "model", tokenizer=str.split)
    assert np.array_equal(loaded.predict_proba(TEXTS), model.predict_proba(TEXTS))


def test_the_label_is_that_of_the_nearest_prototype_by_cosine(sample):
    model = CBoWClassifier(vectors="ppmi", dim=8).fit(sample.text, np.arange(len(sample)) % 3)
    encoder, prototypes = model.model_.encoder, model.model_.references.vectors
    vectors = encoder.encode(encoder.tokenize(sample.text.tolist()))[0]
    extended = np.hstack([vectors, np.tile([1, 0], (len(vectors), 1))])
    assert np.allclose(np.linalg.norm(prototypes, axis=2), 1)
    assert np.array_equal(
        nearest(extended, prototypes[:, 0], 1)[0][:, 0], model.predict(sample.text)
    )


def test_predicting_imports_no_trainer():
    code = (
        "import sys; from korean_cbow.cli import main; main(['predict', '꿀잼']);"
        "print({'sklearn', 'pandas', 'gensim', 'matplotlib', 'pyarrow'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code], capture_output=True, encoding="utf-8"
    )
    assert done.stdout.startswith("긍정")
    assert done.stdout.endswith("set()\n")
