import numpy as np
import pandas as pd
import pytest

from korean_cbow import CBoWClassifier
from korean_cbow.analysis.evaluation import split_examples


@pytest.fixture(scope="module")
def jargon():
    """Made-up product codes of three kinds. Only the unlabelled texts show which go together."""
    rng = np.random.default_rng(0)
    letters = np.array(list("bcdfghjklmnpqrstvwxz"))
    words = [["".join(rng.choice(letters, 6)) for _ in range(150)] for _ in range(3)]
    kinds = np.arange(3_000) % 3
    texts = [" ".join(rng.choice(words[kind], 3)) + " 문의" for kind in kinds]
    return pd.DataFrame({"text": texts, "label": np.array(["가", "나", "다"])[kinds]})


def blanked(rows, kept):
    return rows.assign(label=rows.label.where(np.arange(len(rows)) < kept))


def test_rows_with_no_label_are_learned_from_where_that_helps(jargon):
    train, held = blanked(jargon[:2_500], 60), jargon[2_500:]
    alone = CBoWClassifier().fit(train.text[:60], train.label[:60])
    model = CBoWClassifier().fit(train.text, train.label)
    assert model.score(held.text, held.label) > alone.score(held.text, held.label) + 0.15
    assert (model.recipe_["unlabelled"], model.recipe_["texts"]) == (2_440, 60)


def test_they_change_nothing_where_it_does_not(sample, jargon):
    texts, labels = [*sample.text[:200], *jargon.text[:500]], [*sample.label[:200], *[None] * 500]
    model, alone = (
        CBoWClassifier().fit(texts, labels),
        CBoWClassifier().fit(texts[:200], labels[:200]),
    )
    assert np.array_equal(model.predict_proba(sample.text), alone.predict_proba(sample.text))


def test_a_rare_word_of_theirs_is_not_listed_in_the_model(jargon, tmp_path):
    texts = [*jargon.text, *["hongbinjegal 문의"] * 5]
    CBoWClassifier().fit(texts, [*jargon.label[:60], *[None] * 2_945]).save(tmp_path / "model")
    content = (tmp_path / "model").read_bytes()
    assert jargon.text[0].split()[0].encode() in content
    assert b"hongbinjegal" not in content


def test_lists_of_labels_may_be_missing_too(jargon):
    labels = [[label] if row < 60 else None for row, label in enumerate(jargon.label)]
    predicted = CBoWClassifier().fit(jargon.text, labels).predict(jargon.text[60:360])
    assert (
        np.mean(
            [found == [label] for found, label in zip(predicted, jargon.label[60:360], strict=True)]
        )
        > 0.8
    )


def test_they_are_never_tested_on_and_never_give_a_test_text_away(jargon):
    copies = jargon[:100].assign(text=jargon.text[:100] + "!", label=None)
    rows = pd.concat([copies, blanked(jargon[:300], 100)], ignore_index=True)
    for train, test in split_examples(rows, 5):
        assert test.label.notna().all()
        assert not set(test.text) & set(train.text.str.rstrip("!"))
        assert train.label.isna().sum() == 300 - len(test)


def test_the_command_line_reads_blank_labels_as_such_rows(cli, jargon, tmp_path):
    blanked(jargon, 75).to_csv(file := tmp_path / "rows.csv", index=False)
    trained = cli("train", file, "-o", tmp_path / "model")
    assert "2,924 unlabelled texts" in trained.out  # One of the 2,925 is a repeat.
    scores = cli("evaluate", file, "--folds", 3, "--json").json
    assert (scores["total"], scores["overlap"]) == (75, 0)
    assert scores["accuracy"] > 0.85
