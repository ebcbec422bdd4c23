import json
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import httpx
import pandas as pd
from playwright.sync_api import expect

from korean_cbow.labelling import Labelling


@contextmanager
def started(folder, *options):
    files = [folder / "raw.csv", "-o", folder / "out.csv"]
    command = [
        sys.executable,
        "-m",
        "korean_cbow",
        "label",
        *files,
        "--port",
        "0",
        "--json",
        *options,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield process, json.loads(process.stdout.readline())["url"]
        finally:
            process.kill()


def test_from_a_raw_file_to_a_model_by_keyboard_on_a_phone(browser, cli, sample, tmp_path):
    sample[:60][["text"]].to_csv(tmp_path / "raw.csv", index_label="id")
    before, truth, faults = (tmp_path / "raw.csv").read_bytes(), dict(sample.values), []
    phone = {"viewport": {"width": 360, "height": 700}, "locale": "ko-KR"}
    with started(tmp_path) as (_, url), browser.new_context(**phone) as context:
        page, other = context.new_page(), context.new_page()
        page.on("pageerror", faults.append)
        page.goto(url)
        for count, name in enumerate(["긍정", "<b>부정"], 1):
            page.fill("#add [name=label]", name)
            page.keyboard.press("Enter")
            expect(page.locator("#label-list li")).to_have_count(count)
        page.locator("#label-list input").last.fill("부정")
        page.keyboard.press("Enter")
        page.click("text=답하기")
        expect(page.locator("#choices button")).to_have_text(["1긍정", "2부정"])
        other.goto(url)
        expect(other.locator("#choices button")).to_have_count(2)

        def press(code, answered):
            shown = page.inner_text("#evidence")
            page.dispatch_event(
                "body", "keydown", {"code": code, "key": "Process"}
            )  # As an IME sends.
            expect(page.locator("#evidence")).not_to_have_text(shown)
            expect(page.locator("#progress")).to_have_text(f"60개 행 중 {answered}개 답함")

        for count in range(1, 9):
            press(f"Digit{1 + (truth[page.inner_text('#evidence')] == '부정')}", count)
        shown = page.inner_text("#evidence")
        press("KeyS", 8)
        press("KeyZ", 8)
        expect(page.locator("#evidence")).to_have_text(shown)
        assert page.evaluate("document.documentElement.scrollWidth") == 360

        other.click("#choices button >> nth=0")
        expect(other.locator("#problem")).to_contain_text("다른 곳에서")
        page.click("text=검토")
        expect(page.locator("#answers li")).to_have_count(8)
        for button, name in (("#get-model", "model"), ("#get-table", "copy.csv")):
            with page.expect_download() as download:
                page.click(button)
            download.value.save_as(tmp_path / name)
    assert (faults, (tmp_path / "raw.csv").read_bytes()) == ([], before)
    assert cli("predict", "-m", tmp_path / "model", "최고의 영화", "--json").json["label"]
    table = pd.read_csv(tmp_path / "copy.csv")
    assert table.labelled_by.value_counts().to_dict() == {"model": 52, "user": 8}
    assert all(truth[it.text] == it.label for it in table[table.labelled_by == "user"].itertuples())
    trained = cli("train", tmp_path / "out.csv", "-o", tmp_path / "m", "--json")
    assert (trained.json["rows"], "as plain text, if that helps: 52." in trained.err) == (8, True)


def test_a_kill_loses_no_confirmed_answer_and_strangers_are_refused(sample, tmp_path):
    sample[["text"]].to_csv(tmp_path / "raw.csv", index=False)
    confirmed = []
    with (
        started(tmp_path, "--labels", "긍정,부정") as (process, url),
        httpx.Client(base_url=url, trust_env=False, timeout=60) as http,
    ):
        assert http.post("/state", json={}, headers={"Host": "other.test"}).status_code == 400
        assert (
            http.post("/state", json={}, headers={"Sec-Fetch-Site": "cross-site"}).status_code
            == 403
        )
        state = http.post("/state", json={}).json()
        with suppress(httpx.TransportError):
            while question := state["question"]:
                sent = {"row": question["row"], "mark": question["mark"], "labels": ["긍정"]}
                state = http.post("/answer", json=sent).raise_for_status().json()
                confirmed.append(question["row"])
                if len(confirmed) == 10:
                    threading.Timer(0.05, process.kill).start()
    with Labelling(sample.text, tmp_path / "out.csv.answers") as labelling:
        assert set(confirmed) <= set(labelling.answers())
    assert 10 <= len(confirmed) < len(sample)


def test_several_labels_are_ticked_and_then_confirmed(browser, sample, tmp_path):
    sample[:20][["text"]].to_csv(tmp_path / "raw.csv", index=False)
    given = {}
    with (
        started(tmp_path, "--labels", "연기,음악,결말", "--multi-label") as (_, url),
        browser.new_context(locale="en-US") as context,
    ):
        (page := context.new_page()).goto(url)
        expect(page.locator("#choices button")).to_have_count(3)
        assert page.evaluate("""document.fonts.load('1em "korean-cbow sans"', "가")""")
        ticked = page.locator("#choices [aria-pressed=true]")
        for count, keys in enumerate(["13", "", "2"], 1):
            page.keyboard.type("2")  # From the first tick on, no late suggestion changes them.
            for key, button in enumerate(page.locator("#choices button").all(), 1):
                if (button.get_attribute("aria-pressed") == "true") != (str(key) in keys):
                    page.keyboard.type(str(key))
            expect(ticked.locator("kbd")).to_have_text(list(keys))
            expect(page.locator("#progress")).to_contain_text(f"{count - 1} answered")
            given[page.inner_text("#evidence")] = keys
            page.keyboard.press("Enter")
            expect(page.locator("#progress")).to_contain_text(f"{count} answered")
    with Labelling(sample.text, tmp_path / "out.csv.answers") as labelling:
        answers = [(it.text, sorted(it.labels)) for it in labelling.answers().values()]
    assert answers == list(zip(given, [["결말", "연기"], [], ["음악"]], strict=True))
