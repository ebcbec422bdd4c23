import re
from base64 import b64decode
from io import BytesIO

import matplotlib
import numpy as np
import pandas as pd
import pytest
from fontTools.ttLib import TTFont

from korean_cbow.analysis.clustering import cluster_texts
from korean_cbow.analysis.evaluation.metrics import Evaluation, label_errors
from korean_cbow.report.canvas import picture_bytes
from korean_cbow.report.cluster_map import cluster_map
from korean_cbow.report.confusion import confusion_of
from korean_cbow.report.pages import write_evaluation

MARKUP = '<img src=x onerror="document.title=1"> {{ 7 * 7 }} 똠방각하'
DOLLARS = r"$\frac{ 값$ <b>"


def evaluation_of(labels, predicted, probability=0.9):
    table = pd.DataFrame({"text": MARKUP, "label": labels, "predicted": predicted}, dtype=object)
    return Evaluation(table.assign(probability=probability, correct=table.label == table.predicted))


@pytest.fixture(scope="module")
def evaluation():
    return evaluation_of(["긍정", "긍정", DOLLARS, DOLLARS], ["긍정", DOLLARS, DOLLARS, None])


@pytest.fixture(scope="module")
def page_file(evaluation, tmp_path_factory):
    write_evaluation(evaluation, path := tmp_path_factory.mktemp("page") / "new" / "report.html")
    return path


def test_a_browser_shows_the_page_offline_with_users_text_as_text(browser, page_file):
    page, requests, errors = browser.new_context(offline=True).new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(page_file.as_uri())
    assert page.inner_text("h1") == "분류 모델 평가"
    assert page.locator(".mistakes td.text").all_inner_texts() == [MARKUP] * 2
    assert page.locator(".matrix tbody th").all_inner_texts() == [f"1 {DOLLARS}", "2 긍정"]
    assert page.locator(".matrix td").all_inner_texts() == ["1", "0", "1", "1", "1", "0"]
    assert page.locator("img").count() == 0
    assert page.locator("main p").first.inner_text().endswith("50.0%입니다.")
    assert page.evaluate("document.fonts.ready.then(f => [...f][0].status)") == "loaded"
    assert [url for url in requests if not url.startswith("data:")] == [page_file.as_uri()]
    assert not errors


def test_the_embedded_font_has_all_the_hangul_of_the_page_and_no_more(page_file):
    html = page_file.read_text("utf-8")
    font = TTFont(BytesIO(b64decode(re.search(r"font/woff;base64,([^)]+)", html)[1])))
    glyphs = "".join(map(chr, font.getBestCmap()))
    assert set(re.findall("[가-힣]", glyphs)) == set(re.findall("[가-힣]", html)) > set("똠")


def test_charts_draw_hangul_as_shapes_and_leave_matplotlibs_settings_alone(sample):
    before = list(matplotlib.rcParams["font.family"])
    svg = picture_bytes(cluster_map(cluster_texts(sample.text[:20], 2)), "svg").decode()
    assert "NotoSansKR" in svg
    assert "LastResort" not in svg
    assert "<text" not in svg
    assert matplotlib.rcParams["font.family"] == before


def test_few_labels_give_the_evaluations_own_matrix(evaluation):
    assert confusion_of(evaluation).counts.to_dict() == evaluation.confusion.to_dict()


def test_many_labels_are_cut_to_the_most_confused(tmp_path):
    labels = [f"{number:03}" for number in range(500)]
    evaluation = evaluation_of(
        [*labels, "400", "400", "007", "001"], [*labels, "007", "007", "400", None]
    )
    counts = confusion_of(evaluation).counts
    assert counts.shape == (20, 21)
    assert counts.iloc[:2, :2].to_dict("split")["data"] == [[1, 2], [1, 1]]
    assert counts.loc["001", "(none)"] == 1
    write_evaluation(evaluation, tmp_path / "many.html", "en")
    assert "Only the 20 labels" in (tmp_path / "many.html").read_text("utf-8")


def test_several_labels_pair_the_missed_with_the_wrongly_given(tmp_path):
    evaluation = evaluation_of(
        [["a", "b"], ["a", "b"], ["a"]],
        [["a", "c"], ["b"], ["c", "b"]],
        [[0.99, 0.6], [0.9], [0.8, 0.7]],
    )
    counts = confusion_of(evaluation).counts
    assert counts.to_numpy().tolist() == [[1, 1, 1, 1], [0, 1, 1, 0], [0, 0, 0, 0]]
    errors = label_errors(evaluation)
    assert errors.label.tolist() == [["a"], ["b"], ["a"]]
    assert errors.predicted.tolist() == [["c", "b"], ["c"], []]
    np.testing.assert_equal(errors.probability.tolist(), [0.8, 0.6, np.nan])
    write_evaluation(evaluation, tmp_path / "several.html", "en")
    assert "Wrongly given" in (tmp_path / "several.html").read_text("utf-8")
