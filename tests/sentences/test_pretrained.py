import numpy as np
import pytest

from korean_cbow import CBoWClassifier, SentenceEncoder, get_tokenizer, read_examples
from korean_cbow.array_file import read_arrays, write_arrays
from korean_cbow.bundled import PRETRAINED_TABLE
from korean_cbow.sentences.parts import pretrained_sum
from korean_cbow.sentences.parts.pretrained_sum import TABLE_KIND, installed_table
from korean_cbow.sentences.texts import Tokenized

TOPICS = {
    "음식": ["김치찌개가 맛있다", "점심에 냉면을 먹었다"],
    "운동": ["어제 축구 경기를 봤다", "야구 선수가 홈런을 쳤다"],
    "금융": ["주식이 많이 올랐다", "은행 대출 금리가 높다"],
}
NEW = {
    "파스타랑 피자 시킬까": "음식",
    "농구 감독의 우승 소감": "운동",
    "펀드 수익률과 환율": "금융",
}


def fit_topics(**recipe):
    texts = [text for own in TOPICS.values() for text in own]
    return CBoWClassifier(**recipe).fit(texts, np.repeat(list(TOPICS), 2))


def test_the_packed_sum_equals_a_plain_one(sample):
    table, texts = installed_table(), Tokenized([*sample.text[:20], ""], None)
    bags, (found, known) = table.bags(texts), table.encode(texts)
    for rows, vector in zip(np.split(bags.rows, bags.offsets[1:-1]), found, strict=True):
        codes, weights = table.vectors[rows], table.weights[rows]
        vectors = (np.hstack([codes & 15, codes >> 4]) - 7.5) * table.scales[rows, None]
        assert vector == pytest.approx(weights @ vectors / (np.linalg.norm(weights) or 1), abs=1e-5)
    assert known.tolist() == [True] * 20 + [False]


@pytest.mark.parametrize(("axes", "is_folded"), [(3, True), (60, False)])
def test_a_readout_is_folded_in_where_that_is_smaller(sample, axes, is_folded):
    table, texts = installed_table(), Tokenized(sample.text[:20].tolist(), None)
    readout = np.random.default_rng(0).normal(size=(table.dim, axes)).astype(np.float32)
    part = table.read_out(readout, np.zeros(axes, np.float32))
    assert (part.vectors.nbytes < table.vectors.nbytes) == is_folded
    assert part.encode(texts)[0] == pytest.approx(table.encode(texts)[0] @ readout, abs=1e-4)


@pytest.mark.parametrize(
    "recipe",
    [
        {},
        {"tokenizer": get_tokenizer("mecab", drop_punctuation=True)},
        {"vectors": "pretrained"},
        {"embedding": "pretrained", "n_neighbors": 1},
        {"embedding": "pretrained", "references": "prototypes"},
    ],
)
def test_two_texts_a_label_are_enough_for_words_that_they_lack(recipe):
    model = fit_topics(**recipe)
    assert model.predict(list(NEW)).tolist() == list(NEW.values())
    found = model.explain("펀드 수익률과 환율")
    assert found.baseline + sum(it.contribution for it in found.parts) == pytest.approx(
        found.score, abs=1e-4
    )


def test_without_the_table_they_are_not():
    model = fit_topics(pretrained=False)
    assert model.predict(list(NEW)).tolist() != list(NEW.values())
    assert model.recipe_["pretrained"] is False


@pytest.mark.parametrize("labels", [2, 30])
def test_a_saved_model_works_with_another_table_installed(
    sample, tmp_path, monkeypatch, request, labels
):
    model = CBoWClassifier().fit(sample.text[:90], np.arange(90) % labels)
    model.save(tmp_path / "model")
    assert (tmp_path / "model").stat().st_size < (5e6 if labels == 2 else 22e6)
    arrays, sizes = read_arrays(PRETRAINED_TABLE, TABLE_KIND, 1)
    write_arrays(
        other := tmp_path / "other", TABLE_KIND, 1, {k: v[:9] for k, v in arrays.items()}, sizes
    )
    monkeypatch.setattr(pretrained_sum, "PRETRAINED_TABLE", other)
    installed_table.cache_clear()
    request.addfinalizer(installed_table.cache_clear)
    loaded = CBoWClassifier.load(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(list(NEW)), model.predict_proba(list(NEW)))
    assert loaded.partial_fit(["택배가 안 와요"], [99]).predict(["택배가 안 와요"])[0] == 99


def test_sentence_vectors_are_near_for_near_meanings():
    texts = ["배송이 너무 늦어요", "택배가 아직도 안 왔네요", "국물이 진하고 맛있어요", ""]
    late, missing, tasty, blank = SentenceEncoder(embedding="pretrained").fit_transform(texts)
    assert late @ missing > late @ tasty + 0.2 * np.linalg.norm(late) ** 2
    assert not blank.any()


def test_the_table_is_small_and_holds_no_text():
    content = PRETRAINED_TABLE.read_bytes()
    assert len(content) <= 20_000_000
    assert not any(word.encode() in content for word in ("영화", "배송", "니다"))


def test_off_topic_text_gets_a_low_probability_until_its_topic_is_learned():
    things = ["택배", "상품", "주문한 옷", "소포", "신발", "책", "선물", "가방", "우산", "그릇"]
    asks = {
        "배송": ["언제 와요", "어디쯤인가요", "아직 안 왔어요"],
        "환불": ["환불해 주세요", "반품할게요", "취소 원해요"],
    }
    rows = [(f"{thing} {ask}", label) for thing in things for label in asks for ask in asks[label]]
    texts, labels = map(list, zip(*rows, strict=True))
    model = CBoWClassifier().fit(texts, labels)
    others = [
        f"{who} 콘서트 티켓 예매 {what}"
        for who in ("가수", "밴드")
        for what in ("취소", "언제 열려")
    ]
    assert model.predict_proba(others).max() < 0.7
    assert model.predict_proba(texts).max(axis=1).min() > 0.8
    model.partial_fit(others, ["환불", "배송"] * 2)
    assert model.predict_proba(others).max(axis=1).min() > 0.8


@pytest.mark.filterwarnings("ignore:Rows")
def test_out_of_domain_questions_seldom_pass(public_data):
    own, others = (
        read_examples(public_data / f"kochat/{name}_data.csv").sample(4_000, random_state=1)
        for name in ("intent", "ood")
    )
    model = CBoWClassifier().fit(own.text[:2_000], own.label[:2_000])
    assert (model.predict_proba(own.text[2_000:]).max(axis=1) >= 0.8).mean() >= 0.9
    assert (model.predict_proba(others.text).max(axis=1) >= 0.8).mean() <= 0.08


def test_the_topic_marks_no_ngram_of_a_single_text(sample):
    texts = [*sample.text, *["세탁기 수리 기사"] * 2, "냉장고 1", "냉장고 2"]
    part = CBoWClassifier().fit(texts, [*sample.label, *["부정"] * 4]).model_.encoder.parts[1]
    repeated, shared = (part.bags(Tokenized([text], None)).rows for text in ("세탁기", "냉장고"))
    without = CBoWClassifier().fit(sample.text, sample.label).model_.encoder.parts[1].counts == 0
    new_repeated, new_shared = (rows[without[rows]] for rows in (repeated, shared))
    assert (part.counts[new_repeated] == 0).sum() >= 4
    assert (part.counts[new_shared] == 0).sum() <= 2 < len(new_shared)
