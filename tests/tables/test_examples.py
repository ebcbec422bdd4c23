import gzip
import json
import unicodedata

import pandas as pd
import pytest

from korean_cbow import InputError, read_examples
from korean_cbow.limits import MAX_LABELS, MAX_TEXT_CHARACTERS
from korean_cbow.tables.examples import read_labelled

SAME_AS_CLEAN = (
    "cp949.csv utf16.txt nfd_bom.csv record_separator.txt label_first.txt fasttext.txt "
    "title_semicolon.csv reviews.jsonl title_side_table.xlsx"
)


def pairs(path, **options):
    return list(map(tuple, read_labelled(path, **options)[0].values.tolist()))


@pytest.mark.parametrize("name", SAME_AS_CLEAN.split())
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_format_gives_the_same_table(samples, file, name, pack):
    clean = read_examples(samples / "clean.tsv")
    assert list(clean.columns) == ["text", "label"]
    assert list(clean.label) == ["1", "0"] * 3
    assert clean.text[1] == "중간부터 시계만 봤다, 돈이 아깝다"
    examples, _ = read_labelled(file(pack((samples / name).read_bytes()), name))
    pd.testing.assert_frame_equal(examples, clean)


def test_quotes(samples):
    texts = list(read_examples(samples / "bare_quotes.tsv").text)
    assert texts == [
        '"인생 영화라고 해서 봤는데',
        "잔잔해서 좋았다",
        '이게 바로 명작"',
        "졸다 나왔다",
    ]
    examples, report = read_labelled(samples / "multiline.csv")
    assert examples.text[0] == '처음엔 지루했다.\n그런데 끝나고 "와" 소리가 났다'
    assert (report.lines, report.multiline) == ([2, 4], [2])


def test_skipped_rows_are_reported_by_line(samples):
    examples, report = read_labelled(samples / "null_words.tsv")
    assert examples.values.tolist() == [["NA", "0"], ["null", "0"], ["또 보고 싶다", "1"]]
    assert (report.text_columns, report.label_column) == (["document"], "label")
    assert report.skipped == {"blank text": [4], "blank label": [6]}
    assert report.counts == {"blank text": 1, "blank label": 1}
    with pytest.warns(UserWarning, match=r"blank text: 1 \(at line 4\)") as caught:
        read_examples(samples / "null_words.tsv")
    assert len(caught) == 1


def test_other_reasons_for_skipping(file):
    content = (
        "text,label\n좋은 영화,1\n\n,\n\ufefftext,label\n별로,0\n그냥,#N/A\n애매,1,0\n짧은 줄\n"
    )
    _, report = read_labelled(file(content))
    assert report.lines == [2, 6]
    assert report.skipped == {
        "empty row": [4],
        "repeated header": [5],
        "spreadsheet error as label": [7],
        "too many cells": [8],
        "blank label": [9],
    }


def test_ratings(samples, file):
    examples, report = read_labelled(samples / "stars.csv", ratings="1-2=부정,4-5=긍정")
    assert list(examples.label) == ["긍정", "긍정", "부정", "부정"]
    assert report.skipped == {"rating left out": [4]}
    path = file("리뷰;분류;평점\n가;a;★★★★☆\n나;b;1,5\n다;a;5/5\n라;b;모름\n")
    examples, report = read_labelled(path, ratings="1~2 = 부정, 4~5 = 긍정")
    assert list(examples.label) == ["긍정", "부정", "긍정"]
    assert report.skipped == {"not a rating": [5]}


@pytest.mark.parametrize(
    "ratings", ["", "1-2", "low=부정", "5-1=긍정", "1-3=부정,3-5=긍정", "9=긍정"]
)
def test_unusable_ratings(samples, ratings):
    with pytest.raises(InputError, match="rating"):
        read_examples(samples / "stars.csv", ratings=ratings)


def test_named_numbered_and_joined_columns(samples):
    path = samples / "two_texts.csv"
    with pytest.raises(InputError, match=r"질문.*답변.*text_column.*label_column"):
        read_examples(path)
    with pytest.raises(InputError, match=r"유형.*등급.*label_column"):
        read_examples(path, text_column="질문")
    first = ("환불은 어떻게 하나요 주문 내역에서 신청하세요", "환불")
    assert pairs(path, text_column=["질문", 2], label_column="3")[0] == first
    for column in ("질뭄", 0, 5):
        with pytest.raises(InputError, match=r"has no column .* 1 '질문', 2 '답변'"):
            read_examples(path, text_column=column)
    with pytest.raises(InputError, match="both its text and label"):
        read_examples(path, text_column=1, label_column=1)


def test_labels_merge_only_where_they_are_the_same(file):
    nfd = unicodedata.normalize("NFD", "긍정")
    cells = [
        1,
        1.0,
        "1 ",
        "1.0",
        "１",
        "1.00e+00",
        "1E+00",
        "01",
        "1.1",
        "1.10",
        nfd,
        "A",
        "a",
        True,
    ]
    rows = [json.dumps({"text": "글", "label": cell}) for cell in cells]
    labels = list(read_examples(file("\n".join(rows))).label)
    assert labels == ["1"] * 7 + ["01", "1.1", "1.10", "긍정", "A", "a", "True"]


@pytest.mark.parametrize(
    "content",
    [
        "__label__기쁨 __label__놀람 와 대박\n__label__기쁨 좋다\n__label__놀람 헉\n",
        '{"text": "와 대박", "labels": ["기쁨", "놀람"]}\n{"text": "좋다", "labels": ["기쁨"]}\n'
        '{"text": "헉", "labels": "놀람"}',
        "text\tlabel\n와 대박\t기쁨, 놀람,기쁨\n좋다\t기쁨\n헉\t놀람\n",
        "text,label\n와 대박,\"['기쁨', '놀람']\"\n좋다,['기쁨']\n헉,['놀람']\n",
    ],
)
def test_multi_label(file, content):
    expected = [("와 대박", ["기쁨", "놀람"]), ("좋다", ["기쁨"]), ("헉", ["놀람"])]
    assert pairs(file(content), multi_label=True) == expected
    with pytest.raises(InputError, match="with multi_label"):
        read_examples(file(content))


def test_a_comma_may_be_part_of_one_label(file):
    path = file("text\tlabel\n국회 소식\t정치, 사회\n야구 소식\t스포츠\n")
    assert list(read_examples(path).label) == ["정치, 사회", "스포츠"]


def test_one_label_reads(file):
    assert pairs(file("text,label\n좋다,1\n")) == [("좋다", "1")]


def test_an_id_is_not_a_label(samples, file):
    with pytest.raises(InputError, match="looks like an id"):
        read_examples(samples / "clean.tsv", label_column="id")
    with pytest.raises(InputError, match="looks like an id"):
        read_examples(file("".join(f"{n}\t영화 리뷰 {n}\n" for n in range(50))))


def test_limits(file):
    rows = "".join(f"글 {n},{n % (MAX_LABELS + 1)}\n" for n in range(3 * MAX_LABELS))
    with pytest.raises(InputError, match=f"the limit is {MAX_LABELS:,}"):
        read_examples(file("text,label\n" + rows))
    with pytest.raises(InputError, match=r"line 3 .* the limit is"):
        read_examples(file(f'text,label\n짧다,0\n"{"a" * MAX_TEXT_CHARACTERS}\nb",1\n'))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("\x1a", "is empty"),
        ("text,label\n", "has no rows"),
        ("[]", "no labels"),
        ("좋은 영화\n나쁜 영화\n", "no labels"),
        ("음, 좋은 영화다\n아니, 이건 별로다\n글쎄, 모르겠다\n", "no labels"),
        ("id,text\n1,좋은 영화\n2,나쁜 영화\n", "no column that looks like a label"),
        ("text,label\n좋은 영화,\n", "No row has both"),
        ('{"text": "가", "label": 1}\n{"text": "나", "label"\n', "Line 2 .* not valid JSON"),
        ('# note\n{"text": "가", "label": 1}\n{"text": "나", "label": 0}\n', "Line 1 .* JSON"),
        ("PK\x03\x04 cut short", "not a readable spreadsheet"),
        ("PAR1\x15 cut short", "damaged Parquet"),
    ],
)
def test_files_with_nothing_to_train_on(file, content, message):
    with pytest.raises(InputError, match=message):
        read_examples(file(content))


@pytest.mark.parametrize(
    ("name", "options", "rows", "labels"),
    [
        ("nsmc/ratings_train.txt", {}, 149_995, 2),
        ("3i4k/fci_test.txt", {}, 6_121, 7),
        ("chatbot/ChatbotData.csv", {"text_column": "Q"}, 11_823, 3),
        ("kochat/ood_data.csv", {}, 12_223, 1),
        ("korean-hate-speech/train.tsv", {"label_column": "hate"}, 7_896, 3),
        ("korean-hate-speech/apeach_test.csv", {}, 3_770, 2),
        ("kote/val.tsv", {"multi_label": True}, 5_000, 44),
        ("korsts/sts-test.tsv", {"text_column": [6, 7], "label_column": "genre"}, 1_379, 3),
    ],
)
def test_public_data(public_data, name, options, rows, labels):
    if not (public_data / name).exists():
        pytest.skip(f"needs {name}")
    examples, _ = read_labelled(public_data / name, **options)
    assert (len(examples), examples.label.explode().nunique()) == (rows, labels)
