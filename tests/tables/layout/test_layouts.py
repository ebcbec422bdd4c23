"""One small table, saved in the many ways that people save tables."""

import csv
import io
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow.errors import InputError
from korean_cbow.tables.examples import read_labelled
from korean_cbow.tables.texts import iter_corpus, iter_texts

TEXTS = [
    "배송이 빨라서 좋아요",
    "색이 사진과 달라요",
    "또 살게요",
    "하루 만에 고장",
    "튼튼합니다",
    "냄새가 심해요",
]
LABELS = ["1", "0"] * 3
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS})


def rows(template, texts=TEXTS):
    numbered = enumerate(zip(texts, LABELS, strict=True), 1)
    return "".join(template.format(n=n, t=t, l=label) + "\n" for n, (t, label) in numbered)


def assert_reads(path, texts=TEXTS, labels=LABELS):
    examples, _ = read_labelled(path)
    assert (list(examples.text), list(examples.label)) == (texts, labels)
    assert list(iter_texts(path)) == texts
    assert list(iter_corpus(path)) == texts


LAYOUTS = {
    "rating first": rows("{l}\t{t}"),
    "no header, with ids": rows("{n},{t},{l}"),
    "no header, with codes and dates": rows("r-00{n}\t2024-03-0{n}\t{t}\t{l}"),
    "bars": rows("{t}|{l}"),
    "pandas index": ",text,label\n" + rows("{n},{t},{l}"),
    "pandas index saved twice": ",Unnamed: 0,글,판정\n" + rows("{n},{n},{t},{l}"),
    "pandas numbers for names": "0,1\n" + rows("{t},{l}"),
    "R row names": '"text" "label"\n'.replace(" ", ",") + rows('"{n}","{t}",{l}'),
    "declared delimiter": "sep=;\n리뷰;라벨\n" + rows("{t};{l}"),
    "unfamiliar names": "키,고객 목소리,판정\n" + rows("{n},{t},{l}"),
    "survey questions": "타임스탬프,자유롭게 적어 주세요.,추천하시겠어요?\n"
    + rows("2024/03/0{n},{t},{l}"),
    "title and notes": "3월 후기\n작성자,관리팀\n\n번호,리뷰 내용,감정\n" + rows("{n},{t},{l}"),
    "title that is a column name": "리뷰\n리뷰,라벨\n" + rows("{t},{l}"),
    "spaces after commas": "id, text, label\n" + rows('{n}, "{t}", {l}'),
    "trailing delimiters": "text,label\n" + rows("{t},{l},,"),
    "notes to the right": "text,label\n" + rows("{t},{l}").replace(",0\n", ",0,다시 볼 것\n", 1),
    "translation": "labels,sentence,kor_sentence\n" + rows("{l},Sales rose by {n} percent,{t}"),
    "news": "guid,title,label,url,date\n" + rows("ynat_{n},{t},{l},https://a.kr/{n},2016.06.30."),
    "shop export": "상품명,작성자,리뷰,별점\n"
    + rows("무선 청소기 프로 화이트 에디션,user{n},{t},{l}"),
    "unfamiliar shop export": "품목\t한마디\t판정\n"
    + rows("무선 청소기 프로 화이트 에디션\t{t}\t{l}"),
    "fastText, label last": rows("{t} __label__{l}"),
    "fastText, with a comma": rows("__label__{l} , {t}"),
    "JSON array": FRAME.to_json(orient="records"),
    "indented JSON": FRAME.to_json(orient="records", indent=2),
    "JSON by column": FRAME.to_json(),
    "JSON of lists": json.dumps(FRAME.to_dict("list")),
    "wrapped JSON": json.dumps({"version": 1, "data": FRAME.to_dict("records")}),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout(file, layout):
    assert_reads(file(LAYOUTS[layout]))


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    ("delimiter", "texts"),
    [
        ("|", ["좋아요 | 최고 | 추천", "별로|0", "a|b 비교", *TEXTS[3:]]),
        ("|", [f"음, {text}" for text in TEXTS]),
        (";", [f"음, {text}" for text in TEXTS]),
        ("\t", [f"음, {text};;" for text in TEXTS]),
        ("␞", [f"음\t{text}" for text in TEXTS]),
        (",", [f"{text};;" for text in TEXTS[:5]] + TEXTS[5:]),
        (",", [TEXTS[0], "색이, 사진과, 달라요", *TEXTS[2:]]),
        ("\t", [TEXTS[0], "색이\t달라요", *TEXTS[2:]]),
        (",", ['"명작이라더니', TEXTS[1], '이게 명작"', '"최고" 라던데', *TEXTS[4:]]),
        ("\t", ['"명작"', '그는 "아니"라고 했다', *TEXTS[2:]]),
    ],
)
def test_texts_that_hold_delimiters_or_quotes(file, header, delimiter, texts):
    content = f"text{delimiter}label\n" * header + rows(f"{{t}}{delimiter}{{l}}", texts)
    assert list(read_labelled(file(content))[0].text) == texts


@pytest.mark.parametrize(
    "first", ["정말 좋아요\t중립", "좋아요\t모름", "이건 뭐라 말하기 어려운 물건\tn/a", "왜\t질문"]
)
def test_an_unusual_first_row_is_not_a_header(file, first):
    examples, _ = read_labelled(file(f"{first}\n" + rows("{t}\t{l}") + "뭐예요\t질문\n"))
    assert len(examples) == 8


@pytest.mark.parametrize(
    "header", ["sentence1,sentence2,label", "text,text,label", "Q,A,label", "text,번역,label"]
)
def test_two_likely_texts_are_ambiguous(file, header):
    first = "Sales rose by {n}" if "번역" in header else "{t} 맞나요"
    with pytest.raises(InputError, match="Choose with text_column"):
        read_labelled(file(f"{header}\n" + rows(first + ",{t} 정말,{l}")))


@pytest.mark.parametrize("name", ["plain.txt", "plain.tsv"])
@pytest.mark.parametrize(
    "lines",
    [
        ["네, 좋아요", "네, 별로네요", "네, 그렇군요", "아니, 싫어요"],
        ["내용, 연출 모두 좋았다", "배우, 음악 다 별로"],
        ["가격은 12,000"],
        ['"인생 영화', "잔잔하다", '명작"', '"최고"'],
        ["영화\t가\t좋다", "배우\t연기\t가\t별로\t다", "최고\t다"],
        ["영화\t가\t좋다", "배우\t는\t별로", "음악\t이\t최고"],
        ["제목", "한국어", "[단독] 속보", "{웃음}"],
    ],
)
def test_plain_lines_stay_whole(file, name, lines):
    path = file("\n".join(lines), name)
    assert list(iter_texts(path)) == list(iter_corpus(path)) == lines


def test_a_last_text_keeps_its_closing_delimiters(file):
    texts = ["별로;;", "글쎄; 음", *TEXTS[2:]]
    assert_reads(file(rows("{l};{t}", texts)), texts)


@pytest.mark.parametrize("header", ["카테고리,리뷰,별점", "판매처,한마디,판정"])
def test_two_likely_labels_are_ambiguous(file, header):
    lines = [f"{'가나다'[at % 3]},좋은 물건 {at},{at % 2}" for at in range(900)]
    with pytest.raises(InputError, match="Choose with label_column"):
        read_labelled(file("\n".join([header, *lines])))


def test_one_column(file):
    path = file('리뷰\n"좋다, 정말\n최고"\n\n별로, 진짜\n', "one.csv")
    assert list(iter_texts(path)) == ["좋다, 정말\n최고", "", "별로, 진짜"]
    assert list(iter_corpus(path)) == ["좋다, 정말\n최고", "별로, 진짜"]
    assert list(iter_texts(file("한마디\n좋다\n", "one.csv"), text_column="한마디")) == ["좋다"]


def test_a_corpus_takes_every_text_column(samples):
    texts = list(iter_corpus(samples / "two_texts.csv"))
    assert len(texts) == 8
    assert not {"환불", "가", "질문"} & set(texts)


def test_parquet(tmp_path):
    FRAME.astype({"label": float}).set_axis(list("abcdef")).to_parquet(tmp_path / "a.parquet")
    assert_reads(tmp_path / "a.parquet")


def test_half_an_emoji_in_json(file):
    examples, _ = read_labelled(file(r'{"text": "좋다\ud83d", "label": 1}', "a.jsonl"))
    assert list(examples.text) == ["좋다\ufffd"]


def test_sheets(workbook, samples):
    table = [["리뷰", "라벨"], *FRAME.values.tolist()]
    path = workbook(안내=[["읽어 주세요"]], 빈=[], 자료=table, 요약=[["긍정", 3], ["부정", 3]])
    assert_reads(path)
    assert "sheet '자료'" in read_labelled(path)[1].describe()
    path = workbook(train=table, test=table[:3])
    with pytest.raises(InputError, match=r"train, test.*with sheet"):
        read_labelled(path)
    assert [len(read_labelled(path, sheet=sheet)[0]) for sheet in ("TEST", 1, "2")] == [2, 6, 2]
    with pytest.raises(InputError, match="Valid names: train, test"):
        read_labelled(path, sheet="dev")
    with pytest.raises(InputError, match="not a spreadsheet"):
        read_labelled(samples / "clean.tsv", sheet="1")


def test_spreadsheet_rows_keep_their_numbers(workbook):
    table = [[], [], [None, "리뷰", "라벨"], [None, 1987, 1], [None, "별로", "#N/A"]]
    examples, report = read_labelled(workbook(Sheet=table))
    assert examples.values.tolist() == [["1987", "1"]]
    assert (report.lines, report.skipped) == ([4], {"spreadsheet error as label": [5]})


@pytest.mark.usefixtures("small_batches")
class TestAcrossBatches:
    @given(
        texts=st.lists(st.text("가a ,;|\"\n'", max_size=12).map("글{}끝".format), max_size=40),
        delimiter=st.sampled_from(",;\t"),
        quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    def test_what_a_csv_writer_wrote_comes_back(self, tmp_path_factory, texts, delimiter, quoting):
        texts, out, starts = TEXTS + texts, io.StringIO(), []
        writer = csv.writer(out, delimiter=delimiter, quoting=quoting)
        writer.writerow(["id", "text", "label"])
        for number, text in enumerate(texts):
            starts.append(out.getvalue().count("\n") + 1)
            writer.writerow([number, text, number % 2])
        path = tmp_path_factory.getbasetemp() / "written.csv"
        path.write_bytes(out.getvalue().encode())
        examples, report = read_labelled(path)
        assert (list(examples.text), report.lines) == (texts, starts)

    @pytest.mark.parametrize("delimiter", "\t,")
    def test_late_stray_quotes_merge_no_rows(self, file, delimiter):
        texts = TEXTS * 9 + ['"명작이라더니', *TEXTS * 3, '이게 명작"', '"끝까지']
        lines = [f"{text}{delimiter}{at % 2}" for at, text in enumerate(texts)]
        assert list(read_labelled(file("\n".join(lines)))[0].text) == texts


def test_a_total_under_the_table_is_no_example(file):
    rows = "리뷰,평점\n배송이 빨라요,5\n금방 고장,1\n"
    examples, report = read_labelled(file(rows + "합 계,6\n"))
    assert (list(examples.label), report.skipped) == (["5", "1"], {"total row": [4]})
    assert len(read_labelled(file(rows + "합계,1\n"))[0]) == 3


def test_a_label_column_is_never_guessed_to_be_the_text(file):
    rows = (json.dumps({"data": [len(text)], "label": "긍정"}) + "\n" for text in TEXTS)
    path = file("".join(rows))
    with pytest.raises(InputError, match="no column that looks like a text"):
        list(iter_texts(path))


def test_a_web_page_named_xls_is_refused(file):
    page = file("<html><table>\n<tr><td>좋아요</td><td>5</td></tr>\n</table></html>", "shop.xls")
    with pytest.raises(InputError, match="Open it in Excel"):
        list(iter_texts(page))


def test_a_shop_export_names_its_rating(file):
    rows = "".join(f"{at % 2 + 4},{text},{at % 2}\n" for at, text in enumerate(TEXTS))
    _, report = read_labelled(file("구매자평점,리뷰상세내용,리뷰도움수\n" + rows))
    assert "label from column '구매자평점'" in report.describe()
