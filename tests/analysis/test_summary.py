import json

import numpy as np
import pandas as pd
import pytest

from korean_cbow import CBoWClassifier, InputError, summarize
from korean_cbow.analysis.summary.changes import Watched, find_changes, periods_of
from korean_cbow.analysis.summary.shares import Labelled
from korean_cbow.analysis.themes.clauses import split_clauses
from korean_cbow.tables.dates import read_date
from korean_cbow.text.phrases import named_phrases, plain_phrases

PRAISE = ["배송이 정말 빨라요", "배송도 빠르고 좋네요", "색상이 예뻐요", "색상이 참 예쁘네요"]
SMELL = ["배송은 빠른데 냄새가 심해요", "냄새가 너무 심합니다", "화학 냄새가 심하네요"]
LOGIN = ["로그인이 안 돼요", "로그인이 계속 안 됩니다", "업데이트 후 로그인이 안 되네요"]
MARKUP = "=1+1 <img src=x>"


@pytest.fixture(scope="module")
def frame():
    """Login fails in March alone, and only for one product."""
    months = {
        "2024.1.5.": PRAISE * 20 + SMELL * 6,
        "2024년 2월 7일": PRAISE * 20 + SMELL * 6,
        "20240309": PRAISE * 12 + SMELL * 6 + LOGIN * 11,
        "어제": ["", PRAISE[0]],
    }
    rows = [
        (text, date, MARKUP if text in LOGIN or at % 3 == 0 else "우산")
        for date, texts in months.items()
        for at, text in enumerate(texts)
    ]
    return pd.DataFrame(rows, columns=["한마디", "작성일", "상품"])


@pytest.fixture(scope="module")
def summary(frame):
    return summarize(frame, by="상품")


def test_shares_by_group_and_month(frame, summary):
    assert (summary.rows, summary.overall.rows, summary.unread_dates) == (297, 296, 2)
    assert summary.overall.counts == {"긍정": 209, "부정": 87, "중립": 0}
    assert summary.shares["부정"] == pytest.approx(87 / 296, abs=0.03)
    assert sum(summary.shares.values()) == pytest.approx(1)
    assert [(it.value, it.found.rows) for it in summary.periods] == [
        ("2024-01", 98),
        ("2024-02", 98),
        ("2024-03", 99),
    ]
    assert {it.value for it in summary.groups} == {"우산", MARKUP}


def test_a_text_can_praise_one_thing_and_blame_another(frame, summary):
    themes = {(it.label, it.name): it for it in summary.themes}
    assert [it.name for it in summary.themes_of("부정")] == ["냄새가 심하다", "로그인이 안 된다"]
    mixed = frame.index[frame.한마디 == SMELL[0]]
    for key in (("부정", "냄새가 심하다"), ("긍정", "배송이 빠르다")):
        assert set(mixed) <= set(themes[key].members)
    assert sorted(themes["부정", "로그인이 안 된다"].quotes) == sorted(LOGIN)


def test_a_new_complaint_is_news_and_shuffled_dates_give_none(frame, summary):
    first = summary.changes[0]
    assert (first.kind, first.name, first.period) == ("theme", "로그인이 안 된다", "2024-03")
    assert (first.before, first.after) == (0, pytest.approx(1 / 3))
    assert ("group", MARKUP) in [(it.kind, it.name) for it in summary.changes]
    shuffled = frame.assign(작성일=np.random.default_rng(0).permutation(frame.작성일.to_numpy()))
    assert summarize(shuffled, by="상품").changes == []


def test_chance_is_seldom_reported_among_many_comparisons():
    rng, alarms, every = np.random.default_rng(0), 0, np.arange(3_000)
    for _ in range(40):
        watched = [
            Watched("theme", "", "", every[rng.random(3_000) < 0.04], every) for _ in range(20)
        ]
        alarms += bool(find_changes(watched, list("abcdef"), every % 6))
    assert alarms <= 4


def test_correction_undoes_the_bias_of_counting_and_its_interval_holds():
    """Scores from two normals, where the calibrated probabilities are known exactly."""
    rng, covered = np.random.default_rng(0), 0
    for _ in range(40):
        scores = rng.normal(np.where(rng.random(2_000) < 0.1, 1, -1))
        p = 1 / (1 + np.exp(-2 * scores))
        table = np.stack([p, 1 - p], axis=1)
        found = Labelled(["a", "b"], table > 0.5, p > 0, 2 * table).shares(np.arange(2_000))
        assert found.counts["a"] / found.rows > 0.18
        covered += found.intervals["a"][0] <= 0.1 <= found.intervals["a"][1]
    assert covered >= 35


def test_a_label_column_is_never_corrected_and_keywords_replace_the_themes(frame):
    stars = frame.assign(별점=np.where(frame.한마디.isin(PRAISE), 5, 1))
    found = summarize(stars, ratings="1=부정,5=긍정", keywords={"접속": ["로그인"], "가격": []})
    assert found.shares == {"긍정": 209 / 297, "부정": 88 / 297}
    assert [(it.name, it.rows) for it in found.themes if it.label == "부정"] == [
        ("접속", 33),
        ("other", 55),
    ]


def test_any_model_will_do(frame):
    tags = [[word for word in ("배송", "냄새") if word in text] for text in frame.한마디]
    found = summarize(frame, CBoWClassifier(pretrained=False).fit(frame.한마디, tags))
    assert found.overall.counts == {"냄새": 54, "배송": 123}
    assert not found.is_corrected


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": "없음"}, "no column"),
        ({"label_column": "상품", "model": "bundled"}, "not both"),
        ({"keywords": {"": ["a"]}}, "name first"),
    ],
)
def test_bad_options_are_refused(frame, options, cause):
    with pytest.raises(InputError, match=cause):
        summarize(frame, **options)


@pytest.mark.parametrize("texts", [["좋아요"], ["굿", "ȸ"], ["ȸȹ"]])
def test_the_smallest_tables(texts):
    assert json.dumps(summarize(pd.DataFrame({"text": texts})).summary())


def test_a_page_of_groups_takes_labels_that_look_like_numbers(cli, frame, tmp_path):
    frame.assign(답=np.arange(len(frame)) % 2).to_csv(file := tmp_path / "a.csv", index=False)
    report = tmp_path / "out.html"
    cli("summarize", file, "--label-column", "답", "--by", "상품", "--report", report)
    assert "우산" in report.read_text("utf-8")


def test_the_command_gives_json_a_workbook_and_a_page(cli, browser, frame, tmp_path):
    frame.to_csv(file := tmp_path / "후기.csv", index=False)
    book, report = tmp_path / "out.xlsx", tmp_path / "out.html"
    done = cli("summarize", file, "--by", "상품", "-o", book, "--report", report, "--json")
    assert done.json["changes"][0].keys() >= {"kind", "name", "period", "before", "after"}
    assert "cannot be read" in done.err
    sheets = pd.read_excel(book, None)
    assert list(sheets) == ["rows", "shares", "groups", "periods", "themes", "changes"]
    assert sheets["rows"].상품.tolist() == frame.상품.tolist()
    assert sheets["rows"].themes[80] == "부정: 냄새가 심하다; 긍정: 배송이 빠르다"
    assert "complaints are “냄새가 심하다” (54)" in cli("summarize", file).out

    with browser.new_context(offline=True, viewport={"width": 360, "height": 700}) as context:
        (page := context.new_page()).goto(report.as_uri())
        assert "후기.csv" in page.inner_text("header")
        assert page.locator(".verdict p").count() == 3
        assert (MARKUP in page.inner_text("main"), page.locator("img").count()) == (True, 0)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        page.click("summary:has-text('로그인')")
        assert LOGIN[0] in page.inner_text("main")


def test_clauses():
    found = split_clauses(
        ["배송은 빠른데 광고 때문에 1.5배 느려요ㅠㅠ 근데 맛있고 싸다", "굿", "먹고 싶다"]
    )
    assert found.texts == ["배송은 빠른데", "광고 때문에 1.5배 느려요", "맛있고", "먹고 싶다"]
    assert found.rows.tolist() == [0, 0, 0, 2]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("배송이 너무 느렸어요", "배송이 느리다"),
        ("머리카락이 나왔네요", "머리카락이 나온다"),
        ("직원이 불친절해요", "직원이 불친절하다"),
        ("화질이 좋지는 않네요", "화질이 좋지 않다"),
        ("전화를 안 받아요", "전화를 안 받는다"),
        ("로그인 오류 ㅠㅠ", "로그인 오류"),
    ],
)
def test_names_read_as_korean(text, name):
    assert [each.text for each in named_phrases(text).values()] == [name]


def test_marking_phrases_hold_no_filler():
    assert plain_phrases("그냥 좀 안 맞아요 ㅠㅠ") == {"맞아요", "안 맞아요"}


@pytest.mark.parametrize(
    ("dates", "periods"),
    [
        (["2024-01-03", "2024-01-05"], ["2024-01-03", "2024-01-05"]),
        (["2024-01-03", "2024-01-05", "2024-01-25"], ["2024-01-01", "2024-01-22"]),
        (["2024.1", "2024.2"], ["2024-01", "2024-02"]),
    ],
)
def test_short_spans_go_by_day_or_week(dates, periods):
    assert periods_of(list(map(read_date, dates)))[0] == periods


def test_a_label_column_is_read_as_train_reads_it(sample):
    table = sample[:40].assign(label=["배송", "환불", "배송,환불", "배송"] * 10)
    table.loc[40] = ["text", "label"]
    assert summarize(table, label_column="label").overall.shares == {"배송": 0.75, "환불": 0.5}
    with pytest.raises(InputError, match="nested data"):
        summarize(table.assign(label='{"a": 1}'), label_column="label")


def test_every_row_of_a_file_from_label_counts(sample):
    table = sample[:40].assign(
        label=["환불"] * 4 + ["배송"] * 36, labelled_by=["user"] * 5 + ["model"] * 35
    )
    summary = summarize(table, label_column="label")
    assert (summary.overall.rows, summary.shares) == (40, {"배송": 0.9, "환불": 0.1})


def test_a_small_group_with_many_complaints_is_shown_among_large_ones(cli, tmp_path):
    rows = [(PRAISE[0], f"{shop}호점", "긍정") for shop in range(15) for _ in range(10)]
    rows += [(SMELL[1], "골목점", "부정")] * 6 + [(PRAISE[0], "작은점", "긍정")] * 6
    pd.DataFrame(rows, columns=["text", "매장", "label"]).to_csv(tmp_path / "in.csv", index=False)
    shown = cli("summarize", tmp_path / "in.csv", "--label-column", "label", "--by", "매장").out
    assert shown.index("골목점") < shown.index("0호점") < shown.index("12 of 17 groups")
    assert "작은점" not in shown
