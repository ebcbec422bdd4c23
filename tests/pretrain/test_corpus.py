import pandas as pd
import pytest
from benchmarks.public_sets import few_label_tasks
from pretrain import corpus, labelled, sources

from korean_cbow.text.copies import near_copy_groups

LONG = "배송이 정말 빨라서 놀랐어요. " + "포장도 꼼꼼하고 " * 14 + "만족합니다."


def test_no_near_copy_or_sentence_of_a_test_text_gets_through():
    texts = [
        "앱이 자꾸 꺼져요!!ㅠㅠ",
        "앱 이 자꾸꺼져요",
        LONG,
        "배송이 정말 빨라서 놀랐어요",
        "앱이 안 꺼져요",
    ]
    assert corpus.cleaned(texts, ["앱이 자꾸 꺼져요", LONG]) == ["앱이 안 꺼져요"]


def test_a_test_text_is_cut_out_of_a_longer_text():
    assert corpus.cleaned([LONG], ["배송이 정말 빨라서 놀랐어요"]) == [LONG.split(". ")[1]]


def test_repeats_go_and_long_numbers_are_masked():
    texts = ["연락 주세요 010-9876-1234", "정말 좋다", "정말 좋다ㅋㅋ", "ok"]
    assert corpus.cleaned(texts, []) == ["연락 주세요 000-0000-0000", "정말 좋다"]


def test_a_larger_draw_starts_with_the_smaller_and_follows_the_shares():
    table, shares = pd.DataFrame({"source": ["a", "b", "b"] * 100}), {"a": 3, "b": 1}
    few, many = (corpus.drawn(table, shares, count) for count in (40, 200))
    assert many[:40].tolist() == few.tolist()
    assert table.source[few].value_counts().to_dict() == {"a": 30, "b": 10}


@pytest.fixture(scope="module")
def test_texts(public_data):
    if not (public_data.parent / "few_label_tasks.py").exists():
        pytest.skip("needs few_label_tasks.py beside the public data sets")
    films = pd.read_csv(public_data / "nsmc/ratings_test.txt", sep="\t").document.dropna()
    tasks = few_label_tasks().tasks().values()
    return [*films, *(text for _, test in tasks for text, _ in test)]


def shared(texts, test_texts):
    return (near_copy_groups([*test_texts, *texts])[len(test_texts) :] < len(test_texts)).sum()


@pytest.mark.xdist_group("pretraining")
@pytest.mark.parametrize("name", ["reviews/apps.tsv.gz", "chatbot/ChatbotData.csv"])
def test_sources_that_hold_test_texts_lose_them(test_texts, name):
    texts = sources.column(name, 0)[:30_000]
    kept = corpus.cleaned(texts, sources.benchmark_test_texts())
    assert shared(texts, test_texts) > 500
    assert (shared(kept, test_texts), len(kept) > 3_000) == (0, True)


@pytest.mark.xdist_group("pretraining")
def test_every_test_text_is_banned_from_the_labelled_teachers_too(test_texts):
    assert set(test_texts) <= set(sources.benchmark_test_texts())
    for texts, _ in (labelled.sentiment_examples(0), labelled.emotion_examples()):
        assert shared(texts, test_texts) == 0
