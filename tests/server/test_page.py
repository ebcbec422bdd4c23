import csv
import gzip
import os
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

REPORTED = Path(__file__).parents[1] / "tables" / "reported"
TWO_TEXTS = """id,앞,<i>뒤</i>
1,배우 연기가 정말 좋았다,결말은 너무 지루했다
2,음악이 아주 훌륭하다,돈이 많이 아깝다
"""
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
  document.getElementById("drop").dispatchEvent(event);
}"""

expect.set_options(timeout=30_000)


@contextmanager
def opened(browser, server, locale):
    """The page, which must raise no error and ask no other site for anything."""
    faults, urls = [], []
    with browser.new_context(locale=locale) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: urls.append(request.url))
        policy = page.goto(server.url).headers["content-security-policy"]
        yield page
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert faults == []
    assert all(url.removeprefix("blob:").startswith(server.url) for url in urls)


@pytest.fixture
def page(browser, server):
    with opened(browser, server, "ko-KR") as started:
        yield started


def test_a_sentence_shows_its_label_probability_and_evidence(page, classifier):
    text = "😀😀 <img src=x> 정말 재미있고 감동적인 영화"
    expected = classifier.explain(text)
    page.fill("#sentence", text)
    expect(page.locator(".label")).to_have_text("긍정")
    expect(page.locator(".probability")).to_have_text(f"{expected.probability:.1%}")
    expect(page.locator("#evidence")).to_have_text(text)
    expect(page.locator("mark")).to_have_text([part.text for part in expected.parts])
    strongest = max(expected.parts, key=lambda part: part.contribution)
    assert strongest.text in page.locator("mark.toward").all_text_contents()
    expect(page.locator("li").first).to_contain_text(expected.neighbours[0].text)
    assert page.locator("main img").count() == 0

    page.fill("#sentence", "ȸȹ")
    expect(page.locator("#sentence-message")).to_contain_text("아는 표현이 없어")
    expect(page.locator("#result")).to_be_hidden()
    page.click("text=English")
    expect(page.locator("#sentence-message")).to_contain_text("No label")
    page.reload()
    expect(page.locator("h2:visible")).to_have_text(["Try a sentence", "Label a file"])


def test_the_bundled_model_says_what_it_is_and_each_label_keeps_its_colour(
    browser, page, running, tmp_path
):
    expect(page.locator("#about")).to_be_hidden()
    colour = "element => getComputedStyle(element).getPropertyValue('--side')"
    with (
        running(None, tmp_path, "--only", "긍정,부정") as server,
        opened(browser, server, "ko-KR") as page,
    ):
        expect(page.locator("#about")).to_contain_text("영화 리뷰")
        assert server.http.get("/health").json()["labels"] == ["긍정", "부정"]
        legends = []
        for text, label in (("최고예요", "긍정"), ("최악이에요", "부정")):
            page.fill("#sentence", text)
            expect(page.locator(".label")).to_have_text(label)
            legends.append([key.evaluate(colour) for key in page.locator("#legend span").all()])
            assert page.locator(".label").evaluate(colour) == legends[-1][0]
    assert legends[0] == legends[1][::-1] != legends[1]


def test_each_of_several_labels_shows_its_own_evidence(browser, multi_label_server):
    with opened(browser, multi_label_server, "en-US") as page:
        page.fill("#sentence", "배우들 연기가 정말 좋았다 연기 최고")
        expect(page.locator(".label")).to_have_count(2)
        for label in ("긍정", "<b>연기</b>"):
            page.locator("button.verdict", has_text=label).click()
            expect(page.locator("#legend span")).to_have_text(
                [f"toward {label}", f"against {label}"]
            )


def test_a_dropped_file_downloads_once_its_column_is_picked(page, classifier):
    page.evaluate(DROP, ["내 리뷰.csv", TWO_TEXTS])
    expect(page.locator("#columns button")).to_have_text(["id", "앞", "<i>뒤</i>"])
    with page.expect_download() as download:
        page.locator("#columns button").last.click()
    assert download.value.suggested_filename == "내 리뷰_labelled.csv"
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines()))
    expected = classifier.classify([row["<i>뒤</i>"] for row in rows])
    assert [float(row["probability"]) for row in rows] == expected.probability.tolist()
    expect(page.locator("#file-message")).to_contain_text("2개 행")


def test_answers_hold_for_one_file_and_the_result_counts_each_label(page):
    page.evaluate(DROP, ["a.csv", TWO_TEXTS + "3,없음,\n"])
    for button in ("#columns button:last-child", "#again"):
        with page.expect_download():
            page.click(button)
        expect(page.locator("#counts li")).to_have_text(["부정2", "라벨 없음1"])
        page.evaluate("document.getElementById('more').open = true")
    page.evaluate(DROP, ["b.csv", TWO_TEXTS])
    expect(page.locator("#columns button")).to_have_count(3)


@pytest.mark.parametrize(
    ("name", "buttons", "rows"),
    [
        ("two_sheets.xlsx", ["가게1", "가게2"], 16),
        ("no_header_rare_label.csv", ["머리글", "예문"], 24),
    ],
)
def test_sheets_and_first_rows_are_asked_about_with_buttons(page, name, buttons, rows):
    page.set_input_files("#file", REPORTED / name)
    expect(page.locator("#columns button")).to_have_text(buttons)
    page.locator("#columns button").last.click()
    expect(page.locator("#file-message")).to_contain_text(f"{rows}개 행")


def test_a_file_that_changed_on_disk_is_not_blamed_on_the_server(page, tmp_path):
    (path := tmp_path / "a.csv").write_text("text\n좋다\n", "utf-8")
    with page.expect_download():
        page.set_input_files("#file", path)
    path.write_text("text\n좋다\n싫다\n", "utf-8")
    os.utime(path, (1e9, 1e9))
    page.click("summary")
    page.click("#again")
    expect(page.locator("#file-message")).to_contain_text("파일을 다시 고르세요")


def test_a_dropped_folder_is_called_one(page, tmp_path):
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    devtools = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        devtools.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 400, "data": data})
    expect(page.locator("#file-message")).to_contain_text("폴더입니다")


def test_an_old_result_goes_while_the_server_is_slow(page):
    page.fill("#sentence", "정말 재미있다")
    expect(page.locator(".label")).to_have_text("긍정")
    page.route("**/predict", lambda route: None)
    page.fill("#sentence", "돈이 아깝다")
    expect(page.locator("#result")).to_be_hidden()


def test_a_form_upload_is_refused(server):
    answer = server.http.post("/label", files={"file": ("a.csv", TWO_TEXTS)})
    assert (answer.status_code, "--data-binary" in answer.json()["detail"]) == (422, True)


def test_a_refused_file_can_be_sent_again_with_options(page):
    page.click("summary")
    page.fill("[name=text_column]", "없는 열")
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": TWO_TEXTS.encode("cp949")}
    page.set_input_files("#file", file)
    expect(page.locator("#file-detail")).to_have_text(re.compile(r"^a\.csv 파일에 '없는 열' 열이"))
    page.fill("[name=text_column]", "앞")
    page.select_option("[name=format]", "jsonl")
    with page.expect_download() as download:
        page.click("#again")
    assert download.value.suggested_filename == "a_labelled.jsonl"
    assert download.value.path().read_text("utf-8").count('"label"') == 2


# The file, what is typed in the options, and a part of the Korean and of the English answer.
ANSWERS = [
    (TWO_TEXTS.encode(), {}, "“문장 열” 옵션", "Choose with “Text column”"),
    (TWO_TEXTS.encode(), {"text_column": "앞"}, "문장은 '앞' 열에서", "text from column '앞'"),
    (b"", {}, "비어 있습니다", "is empty"),
    (b"PK\x03\x04cut", {}, "읽을 수 없습니다", "not a readable"),
    (b"\x00\x01\x02", {}, "“인코딩” 옵션", "with “Encoding”"),
    (b"a", {"sheet": "2"}, "“시트” 옵션", "leave out “Sheet”"),
    (b"a", {"encoding": "없음"}, "알 수 없는 인코딩", "Unknown encoding"),
    (b"a", {"encoding": "?"}, "“인코딩” 값", "“Encoding” has a value"),
    (b"a", {"min_probability": "2"}, "“최소 확률” 값은 0 이상", "“Minimum probability” must"),
    (b"a", {"min_probability": "높게"}, "“최소 확률” 값은 0 이상", "“Minimum probability” must"),
    (b"a", {"text_column": "가" * 1_001}, "“문장 열” 값은 1000자", "at most 1000 characters"),
    (gzip.compress(b"a\n" * 500_000) * 501, {}, "압축을 풀면", "unpacks to"),
]
# Names of formats, products and commands, and of a column in the file.
NAMES = (
    r"korean-cbow( predict --file)?|English|OpenAPI|JSON Lines|Parquet|utf|csv|tsv|xlsx|jsonl|BOM"
)


def english_on(page):
    return re.findall("[a-z]{3,}", re.sub(NAMES, "", page.inner_text("body"), flags=re.I), re.I)


@pytest.mark.parametrize(
    ("content", "options", "korean", "english"), ANSWERS, ids=[case[3] for case in ANSWERS]
)
def test_errors_and_notes_follow_the_switch_and_not_the_browser(
    browser, server, content, options, korean, english
):
    with opened(browser, server, "en-US") as page:
        page.click("summary")
        for name, value in options.items():
            page.fill(f"[name={name}]", value)
        page.set_input_files("#file", {"name": "표.csv", "mimeType": "", "buffer": content})
        expect(page.locator("#file-detail")).to_contain_text(english)
        page.click("text=한국어")
        expect(page.locator("#file-detail")).to_contain_text(korean)
        assert english_on(page) == []
        assert page.evaluate("document.forms[0].checkValidity()")  # Or the browser would speak.


def test_the_sentence_box_refuses_in_korean(page):
    page.fill("#sentence", "가" * 100_001)
    expect(page.locator("#sentence-message")).to_have_text("너무 커서 처리할 수 없습니다.")
    page.route("**/predict", lambda route: route.abort())
    page.fill("#sentence", "좋다")
    expect(page.locator("#sentence-message")).to_contain_text("서버에 연결할 수 없습니다")
    assert english_on(page) == []
