"""Kinds of file that were once misread, through the command line."""

import csv
import datetime as dt
import json
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from korean_cbow import InputError, WordVectors, read_examples
from korean_cbow.tables.dates import read_date

REPORTED = Path(__file__).parent / "reported"
POLAR, TOPICS = ["긍정", "부정"], ["가격", "배송", "품질"]
TEXTS = [
    f"새로 산 {thing} {verdict}"
    for thing in ("우산", "물병", "가방")
    for verdict in ("좋아요", "샜어요")
]
TABLE = pd.DataFrame({"text": TEXTS, "label": POLAR * 3})


@pytest.fixture
def train(cli, tmp_path):
    def run(path, options=""):
        quick = ["--no-pretrained", "--json", "-o", tmp_path / "model"]
        return cli("train", REPORTED / path, *quick, *options.split())

    return run


@pytest.fixture
def texts(cli):
    def run(path, options=""):
        done = cli("predict", "--file", REPORTED / path, "--json", *options.split())
        return [row["text"] for row in done.json_lines]

    return run


@pytest.mark.parametrize(
    ("name", "options", "labels", "taken"),
    [
        ("stock_titles.csv", "", POLAR, "'상담메모'"),
        ("play_rating_vs_answer.csv", "", ["1", "2", "4", "5"], "Passed over: column 'company"),
        ("play_rating_vs_answer.csv", "--ratings 1-2=부정,4-5=긍정", POLAR, "'user_app_rating'"),
        ("side_counts.xlsx", "", POLAR, "'판정'"),
        ("no_header_rare_label.csv", "--no-header", [*POLAR, "환불"], "no header"),
        ("markdown.md", "", POLAR, "line 1"),
        ("merged_labels.xlsx", "", POLAR, "'분류'"),
        ("one_hot.tsv", "--multi-label", TOPICS, "'배송' + column '품질'"),
        ("doccano_hash.csv", "--multi-label", TOPICS, "'label'"),
        ("label_studio.csv", "--multi-label", TOPICS, "'sentiment'"),
        ("label_studio.json", "", POLAR, "'data.text'"),
        (
            "nested_dialogue.json",
            "--text-column talk.content.HS01 --label-column profile.emotion.type",
            2,
            "HS01",
        ),
        ("fasttext_comma.txt", "", POLAR, "'label'"),
        ("reviews.zip", "", POLAR, "reviews.zip"),
    ],
)
def test_labelled_files(train, name, options, labels, taken):
    done = train(name, options)
    assert done.json["rows"] == 24
    assert labels in (done.json["labels"], len(done.json["labels"]))
    assert taken in done.err


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("no_header_rare_label.csv", "--no-header"),
        ("joined_swapped.csv", "Line 14"),
        ("one_hot.tsv", "--multi-label"),
        ("doccano_hash.csv", "--multi-label"),
        ("label_studio.csv", "--multi-label"),
        ("nested_aspects.jsonl", "nested data"),
    ],
)
def test_labelled_files_that_ask(train, name, cause):
    done = train(name)
    assert (done.code, cause in done.err) == (2, True), done.err


@pytest.mark.parametrize(
    ("name", "options", "rows"),
    [
        ("canned_reply.csv", "", 24),
        ("survey.xlsx", "", 24),
        ("pros_cons.csv", "--text-column 2", 12),
        ("two_sheets.xlsx", "--sheet 가게2", 16),
        ("nested_dialogue.json", "", 24),
        ("kakao_pc.txt", "", 24),
        ("kakao_mobile.txt", "", 24),
    ],
)
def test_unlabelled_files(texts, name, options, rows):
    found = texts(name, options)
    assert len(found) == rows
    assert all(text.startswith("새로 산") for text in found)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("pros_cons.csv", "--text-column"),
        ("two_sheets.xlsx", "--sheet"),
        ("joined_swapped.csv", "Line 14"),
        (b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01", "a picture"),
        (b"%PDF-1.7\n1 0 obj\n", "a PDF"),
        ("<!DOCTYPE html>\n<html><p>좋아요</p></html>".encode(), "web page"),
    ],
)
def test_unlabelled_files_that_stop(cli, file, content, cause):
    done = cli(
        "predict", "--file", REPORTED / content if isinstance(content, str) else file(content)
    )
    assert (done.code, cause in done.err, done.out) == (2, True, ""), done.err


def test_a_form_is_read_by_its_free_answers_and_not_its_ticked_boxes(texts):
    assert texts("google_form_checkbox.csv")[:2] == ["좋았어요", "별로였어요"]


def test_varied_replies_are_asked_about_and_a_sure_name_says_what_it_passed_over(cli, file):
    rows = "".join(f"{text},{n}번 고객님 후기 정말 감사합니다\n" for n, text in enumerate(TEXTS))
    assert cli("predict", "--file", file("고객 평가,답변\n" + rows, "a.csv")).code == 2
    assert "Passed over: column '답변'" in cli("predict", "--file", file("리뷰,답변\n" + rows)).err


@pytest.mark.parametrize(
    ("chat", "date"),
    [
        (
            "2024년 1월 2일 오전 12:05, 민 : 가 : 나\n다\n"
            "2024년 1월 2일 오후 1:00, 준님이 나갔습니다.",
            "00:05",
        ),
        ("2024년 1월 2일 화요일\n2024. 1. 2. 오후 1:05, 민 : 가 : 나\n다", "13:05"),
        (unicodedata.normalize("NFD", "2024년 1월 2일 오후 1:05, 민 : 가 : 나\n다"), "13:05"),
        ("2024.\xa01.\xa02. 오후\u202f1:05, 민 : 가 : 나\n다", "13:05"),
        ("Jan 2, 2024 at 1:05 PM, 민 : 가 : 나\n다", "13:05"),
        (
            "--------- Tuesday, January 2, 2024 ---------\n[민] [1:05 PM] 가 : 나\n다\n"
            "준님이 들어왔습니다.",
            "13:05",
        ),
    ],
)
def test_chats_have_a_date_a_sender_and_a_text(cli, file, tmp_path, chat, date):
    cli(
        "predict",
        "--file",
        file(f"방\n저장한 날짜 : 2024-01-03\n\n{chat}\n"),
        "-o",
        tmp_path / "a.json",
    )
    (row,) = json.loads((tmp_path / "a.json").read_bytes())
    assert (row["date"], row["sender"], row["text"]) == (f"2024-01-02 {date}", "민", "가 : 나\n다")


@pytest.mark.parametrize(
    ("name", "above"),
    [("a.json", "```json"), ("a.json", "// exported"), ("a.json", "결과입니다."), ("a.txt", "```")],
)
def test_json_under_a_fence_or_comment_is_not_labelled_line_by_line(cli, file, name, above):
    document = TABLE.to_json(orient="records", indent=1, force_ascii=False)
    done = cli("predict", "--file", file(f"{above}\n{document}\n", name))
    assert (done.code, done.out) == (2, "")
    assert "Line 1" in done.err
    assert "not valid JSON" in done.err


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("one_file", [True, False])
def test_a_folder_for_each_label(tmp_path, one_file):
    for number, (text, label) in enumerate(TABLE.values):
        (tmp_path / label).mkdir(exist_ok=True)
        (tmp_path / label / ".DS_Store").write_bytes(b"\0")
        with (tmp_path / label / f"{0 if one_file else number}.txt").open("ab") as out:
            out.write(f"{text}\r\n".encode("cp949"))
    assert sorted(read_examples(tmp_path).values.tolist()) == sorted(TABLE.values.tolist())


def test_a_zip_of_several_tables_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name in ("a.csv", "b.csv", "__MACOSX/._a.csv"):
            archive.writestr(name, TABLE.to_csv())
    with pytest.raises(InputError, match="archive of 2 files"):
        read_examples(tmp_path / "a.zip")


def test_signs_inside_a_label_and_single_ticks(file):
    joined = TABLE.assign(label=["본품#품질", "본품#가격"] * 3).to_csv(index=False)
    assert set(read_examples(file(joined)).label) == {"본품#품질", "본품#가격"}
    ticks = pd.get_dummies(TABLE, columns=["label"], prefix="", prefix_sep="").to_csv(index=False)
    assert read_examples(file(ticks)).label.tolist() == POLAR * 3


@pytest.mark.parametrize(
    ("values", "rules"),
    [
        (["100점", "20점"], "20점-40점=부정,80~100=긍정"),
        (["매우 만족", "불만"], "매우만족=긍정,불만=부정"),
        (["5점 만점에 4점", "1 - 전혀 아니다"], "1-2=부정,4-5=긍정"),
    ],
)
def test_ratings_as_points_and_words(file, values, rules):
    path = file(TABLE.assign(label=values * 3).to_csv(index=False))
    assert read_examples(path, ratings=rules).label.tolist() == POLAR * 3
    with pytest.raises(InputError, match=values[1]):
        read_examples(path, ratings="7=보통")


def test_training_and_test_files_may_differ_in_layout(cli, file):
    stars = TABLE.assign(label=[5, 1] * 3).set_axis(["한마디", "점"], axis=1).to_csv(index=False)
    files = ["--train", file(stars), "--test", file(TABLE.to_json(orient="records"), "b.json")]
    options = ["--text-column", "한마디", "--ratings", "1=부정,5=긍정", "--no-pretrained", "--json"]
    assert cli("evaluate", *files, *options, "--label-column", "점").json["accuracy"] == 1
    assert "no column '쩜'" in cli("evaluate", *files, *options, "--label-column", "쩜").err


def test_a_workbook_comes_back_whole(cli, tmp_path):
    source, output = REPORTED / "formatted.xlsx", tmp_path / "out.xlsx"
    assert cli("predict", "--file", source, "-o", output).code == 0
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(output) as new:
        changed = [name for name in old.namelist() if old.read(name) != new.read(name)]
    assert changed == ["xl/worksheets/sheet1.xml"]
    sheet = openpyxl.load_workbook(output).active
    assert [cell.value for cell in sheet[1]][5:] == ["label", "probability", "reason"]
    assert [cell.value for cell in sheet[2]][1:6] == [1201, 0.15, "보기", "=B2*2", "긍정"]
    assert (sheet["B2"].number_format, bool(sheet["D2"].hyperlink)) == ("00000", True)
    assert openpyxl.load_workbook(output, read_only=True).active.max_column == 8

    cli("predict", "--file", source, "-o", tmp_path / "out.csv")
    assert ",01201," in (tmp_path / "out.csv").read_text("utf-8")


def test_results_go_beside_a_table_with_a_title_and_styled_empty_cells(cli, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet, red = book.add_worksheet(), book.add_format({"bg_color": "red"})
        sheet.merge_range("B1:D1", "3월 후기", red)
        sheet.write_column("B3", ["리뷰", *TEXTS])
        sheet.write_column("C3", ["번호", *range(6)])
        for cell in ("F4", "Z4"):
            sheet.write_blank(cell, None, red)
    cli("predict", "--file", tmp_path / "in.xlsx", "-o", tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [sheet[at].value for at in ("B1", "E3", "E4")] == ["3월 후기", "label", "긍정"]
    assert 0.5 < sheet["F4"].value <= 1
    assert sheet["Z4"].fill.fgColor.rgb == "FFFF0000"


def test_a_workbook_with_macros_says_what_is_lost(cli, tmp_path):
    with (
        zipfile.ZipFile(REPORTED / "formatted.xlsx") as old,
        zipfile.ZipFile(tmp_path / "a.xlsm", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"sheet.main", b"sheet.macroEnabled.main"))
    assert "macros" in cli("predict", "--file", tmp_path / "a.xlsm", "-o", tmp_path / "b.xlsx").err


def test_parquet_keeps_the_index_and_types_of_pandas(cli, tmp_path):
    frame = TABLE.astype({"label": "category"}).assign(n=pd.array([1, None] * 3, "Int64"))
    frame = frame.set_axis(pd.Index(list("abcdef"), name="key"))
    frame.to_parquet(tmp_path / "in.parquet")
    cli("predict", "--file", tmp_path / "in.parquet", "-o", tmp_path / "out.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet").iloc[:, :3], frame)


def test_odd_parquet_types_give_no_traceback(cli, tmp_path):
    path, halves = tmp_path / "in.parquet", pa.array([0.5] * 6, pa.float32()).cast(pa.float16())
    pq.write_table(pa.table({"text": TEXTS, "x": halves}), path)
    assert "\t0.5\t" in cli("predict", "--file", path).out
    pq.write_table(pa.table({"text": TEXTS, "x": pa.array([2**58] * 6, pa.timestamp("us"))}), path)
    assert "9999" in cli("predict", "--file", path, "-o", tmp_path / "out.xlsx").err


def test_an_extreme_duration_gives_a_message(cli, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["리뷰", *TEXTS])
        sheet.write_number("B2", -1e300, book.add_format({"num_format": "[h]:mm:ss"}))
    done = cli("predict", "--file", tmp_path / "a.xlsx")
    assert done.code == 0 or "out of range" in done.err


def test_line_ends_inside_a_cell_survive(cli, file, tmp_path):
    cells = ["첫 줄\r\n둘째 줄", "첫 줄\n둘째 줄"]
    path = file("text,n\r\n" + "".join(f'"{cell}",1\r\n' for cell in cells), "a.csv")
    cli("predict", "--file", path, "-o", tmp_path / "b.csv")
    with (tmp_path / "b.csv").open(encoding="utf-8-sig", newline="") as written:
        assert [row[:2] for row in csv.reader(written)][1:] == [[cell, "1"] for cell in cells]


def test_a_vector_file_with_a_word_cut_mid_character_loads(file):
    lines = [f"{word} 1 2\n".encode() for word in ("영화", "배우")] + [
        "연기".encode()[:-1] + b" 3 4\n"
    ]
    assert WordVectors.load(file(b"3 2\n" + b"".join(lines), "a.vec")).words[:2] == ["영화", "배우"]


@pytest.mark.parametrize("words", ["user_words_space.txt", "user_words_kiwi.txt"])
def test_user_words_as_other_tools_write_them(cli, words):
    done = cli("tokenize", "달빛우산을 샀다", "--user-words", REPORTED / words, "--json")
    assert '"달빛우산"' in done.out


def test_no_token_is_empty_or_ends_in_a_space():
    from korean_cbow import get_tokenizer

    mecab = get_tokenizer("mecab")
    for text in (REPORTED / "mecab_empty_token.txt").read_text("utf-8").splitlines():
        tokens = [*mecab.morphs(text), *(token for token, _ in mecab.pos(text))]
        assert all(token and token == token.strip() for token in tokens)


@pytest.mark.parametrize(
    "cell",
    ["2024.1.5.", "2024. 01. 05", "2024년 1월 5일", "20240105", 20240105, 45296, "24/01/05 13:00"],
)
def test_dates(cell):
    assert read_date(cell) == dt.date(2024, 1, 5)


@pytest.mark.parametrize("cell", ["01/02/2024", "2024-02-30", "어제", 5, None, pd.NaT])
def test_what_is_no_date(cell):
    assert read_date(cell) is None
