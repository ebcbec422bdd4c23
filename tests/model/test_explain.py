import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow import CBoWClassifier, InputError, get_tokenizer

RECIPES = {
    "default": {},
    "fast": {"preset": "fast"},
    "filtered": {"tokenizer": get_tokenizer("mecab", keep_pos="NN,VA,MAG")},
    "function": {"tokenizer": lambda text: text.upper().replace("최고", "BEST").split()},
    "supervised vote": {"n_neighbors": 5},
    "joint": {"vectors": "ppmi", "dim": 16},
    "vote": {
        "embedding": "fasttext",
        "dim": 16,
        "remove_component": True,
        "embedding_params": {"epochs": 5},
    },
}


@pytest.fixture(scope="module", params=RECIPES)
def model(request, sample):
    return CBoWClassifier(keep_sentences=True, **RECIPES[request.param]).fit(
        sample.text, sample.label
    )


@given(
    text=st.lists(
        st.sampled_from(["최고", "지루했다", " ", "영화", "OST", "İß"]) | st.text(max_size=3)
    ).map("".join)
)
def test_parts_cover_the_text_and_add_up_to_the_score(model, text):
    found = model.explain(text)
    assert "".join(part.text for part in found.parts) == found.text.replace(" ", "")
    assert all(found.text[part.start : part.end] == part.text for part in found.parts)
    assert sum(part.contribution for part in found.parts) + found.baseline == pytest.approx(
        found.score, abs=1e-3
    )
    assert found.label == model.classify([text]).label[0]


def test_a_training_sentence_is_its_own_nearest(model, sample):
    nearest = model.explain(sample.text[3]).neighbours[0]
    assert (nearest.text, nearest.label) == (sample.text[3], sample.label[3])
    assert nearest.cosine == pytest.approx(1, abs=1e-4)


def test_evidence_lands_on_the_words_that_carry_it():
    model = CBoWClassifier.load(only="긍정,부정")
    found = model.explain("배우는 최고인데 내용은 지루하다", "긍정")
    pushes = {part.text: part.contribution for part in found.parts}
    assert (max(pushes, key=pushes.get), min(pushes, key=pushes.get)) == ("최고인데", "지루하다")
    assert model.explain(found.text, "부정").score == pytest.approx(-found.score)
    assert np.sign(found.score) == np.sign(found.probability - 0.5)
    with pytest.raises(InputError, match="긍정, 부정"):
        model.explain("최고", "중립")


def test_phrases_mark_their_label_and_give_nothing_personal_away(sample):
    texts = [
        f"{text} 010-1234-5678 kim@example.com" if row < 20 else text
        for row, text in enumerate(sample.text)
    ]
    phrases = CBoWClassifier().fit(texts, sample.label).phrases(top=30)
    good, bad = ({phrase for phrase, _ in found} for found in phrases.values())
    assert "최고" in good - bad
    assert "최악" in bad - good
    assert not [phrase for phrase in good | bad if phrase.isascii()]
