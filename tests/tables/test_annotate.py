import csv
import datetime as dt
import gzip
import json
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from korean_cbow.errors import InputError
from korean_cbow.tables.annotate import annotate_batches, annotate_file
from korean_cbow.tables.write import OUTPUT_ENDINGS, encode_batches, excel


def model(texts):
    return {
        "label": [f"{len(text)}자" if text else None for text in texts],
        "probability": [0.75 if text else None for text in texts],
    }


@pytest.fixture
def run(tmp_path):
    def annotate(source, name, annotate=model, **options):
        annotate_file(source, tmp_path / "out" / name, annotate, **options)
        return tmp_path / "out" / name

    return annotate


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.reader(lines))


def sheet_rows(path):
    return list(map(list, openpyxl.load_workbook(path).active.values))


def test_every_row_and_column_is_kept(file, run):
    content = (
        ",zip,text,Label,memo,memo\n0,01234, 좋다 ,1,12345678901234567890,-3\n1,00001,,0,NA,1.50\n"
        '2,,"두 줄\n""인용"", 쉼표",1,2024-03-01,+5\n'
    )
    source = file(content, "in.csv")
    output = run(source, "out.csv")
    assert output.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row[:6] for row in csv_rows(output)] == csv_rows(source)
    added = [["predicted_label", "probability"], ["2자", "0.75"], ["", ""], ["12자", "0.75"]]
    assert [row[6:] for row in csv_rows(output)] == added
    again = csv_rows(run(output, "again.csv"))[0][-2:]
    assert again == ["predicted_label_2", "predicted_probability"]
    assert sheet_rows(run(source, "out.xlsx"))[1][1:5] == [
        "01234",
        " 좋다 ",
        "1",
        "12345678901234567890",
    ]
    names = pq.read_schema(run(source, "out.parquet")).names
    assert names[:6] == ["column_1", "zip", "text", "Label", "memo", "memo_6"]


def test_plain_lines_keep_their_places(file, run):
    rows = csv_rows(run(file("하나, 둘\n\n셋\n"), "out.csv"))
    assert [row[:2] for row in rows] == [
        ["text", "label"],
        ["하나, 둘", "5자"],
        ["", ""],
        ["셋", "1자"],
    ]


def test_formulas_stay_text(samples, run):
    source = samples / "formula.csv"
    texts = [row[0] for row in csv_rows(source)[1:]]
    guarded = [text if text[0] == "<" else f"'{text}" for text in texts]
    assert [row[0] for row in csv_rows(run(source, "out.csv"))[1:]] == guarded
    cells = openpyxl.load_workbook(run(source, "out.xlsx")).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]
    assert list(pd.read_csv(run(source, "out.tsv"), sep="\t").text) == texts
    assert list(pd.read_json(run(source, "out.json")).text) == texts
    assert list(pd.read_json(run(source, "out.jsonl.gz"), lines=True).text) == texts
    assert list(pd.read_parquet(run(source, "out.parquet")).text) == texts


def test_json_rows_are_untouched(file, run):
    lines = [r'{"text": "가\ud83d", "n": 1.10, "deep": {"a": [1, null]}}', '{"n": "x"}', "{}"]
    source = file("\n".join(lines), "in.jsonl")
    written = run(source, "out.jsonl").read_text("utf-8").splitlines()
    assert written[0] == lines[0][:-1] + ', "label": "2자", "probability": 0.75}'
    assert json.loads(written[2]) == {"label": None, "probability": None}
    assert csv_rows(run(source, "out.csv"))[1][:3] == ["가\ufffd", "1.1", '{"a": [1, null]}']


def test_parquet_types_are_kept(tmp_path, run):
    table = pa.table(
        {
            "text": pa.array(["좋은 영화", None], pa.large_string()),
            "id": pa.array([2**63 + 1, None], pa.uint64()),
            "day": [dt.date(2024, 3, 1), None],
            "at": pa.array([0, None], pa.timestamp("ns", "UTC")),
            "price": [Decimal("-1.50"), None],
            "tags": [[1, 2], None],
            "kind": pa.array(["a", "a"]).dictionary_encode(),
            "ratio": [float("nan"), 12345678901234.0],
        }
    )
    pq.write_table(table, source := tmp_path / "in.parquet")
    kept = pq.read_table(run(source, "out.parquet")).select(range(7))
    assert kept.equals(pq.read_table(source).select(range(7)))
    at = "1970-01-01 00:00:00+00:00"
    rows = csv_rows(run(source, "out.csv"))
    assert rows[1][1:8] == [str(2**63 + 1), "2024-03-01", at, "-1.50", "[1, 2]", "a", ""]
    assert rows[2][7] == "12345678901234.0"
    first = json.loads(run(source, "out.json").read_text("utf-8"))[0]
    assert (first["id"], first["tags"], first["ratio"]) == (2**63 + 1, [1, 2], None)
    assert sheet_rows(run(source, "out.xlsx"))[1][1:5] == [
        str(2**63 + 1),
        dt.datetime(2024, 3, 1),
        at,
        -1.5,
    ]


def test_spreadsheet_types_are_kept(workbook, run):
    rows = [["리뷰", "때", "수", "참"], ["<r>좋다</r>", dt.datetime(2024, 3, 1, 9, 30), 3, True]]
    rows.append(["별로다", dt.datetime(2024, 3, 2), 1.5, "007"])
    source = workbook(Sheet=rows)
    assert [row[:4] for row in sheet_rows(run(source, "out.xlsx"))] == rows
    assert csv_rows(run(source, "out.csv"))[1][1:4] == ["2024-03-01 09:30:00", "3", "True"]


@pytest.mark.parametrize("ending", OUTPUT_ENDINGS)
def test_a_header_alone_gives_an_output(file, run, ending):
    assert run(file("id,text\n"), f"out{ending}").exists()


def numbers(texts):
    labels = [1 if text == "좋다" else None for text in texts]
    return {"label": labels, "labels": [[label] if label else [] for label in labels]}


@pytest.mark.usefixtures("small_batches")
class TestNumberLabelsKeepTheirType:
    def test_after_a_batch_with_no_label(self, file, run):
        source = file("text\n" + "몰라\n" * 200 + "좋다\n")
        table = pq.read_table(run(source, "out.parquet", numbers))
        assert table.to_pylist()[-1] == {"text": "좋다", "label": 1, "labels": [1]}

    def test_in_a_file_with_no_label(self, file, run):
        output = run(file("text\n몰라\n"), "out.parquet", numbers, labels=[0, 1])
        assert pq.read_schema(output).types[1:] == [pa.int64(), pa.list_(pa.int64())]


def test_batches_can_be_printed(file):
    notes = []
    batches = annotate_batches(file("id\ttext\n7\t=좋다\n"), model, notify=notes.append)
    printed = b"".join(encode_batches((batch.joined() for batch in batches), ".tsv"))
    assert printed.decode() == "id\ttext\tlabel\tprobability\n7\t=좋다\t3자\t0.75\n"
    assert "text from column 'text'" in str(notes[0])


def test_the_input_is_never_the_output(file):
    source = file("text\n좋다\n", "in.csv")
    with pytest.raises(InputError, match="also an input"):
        annotate_file(source, source.parent / "." / "in.csv", model)
    assert source.read_text("utf-8") == "text\n좋다\n"


def test_excel_limits_refuse(file, run, monkeypatch):
    with pytest.raises(InputError, match="32,767 characters"):
        run(file("가" * 32_768), "out.xlsx")
    monkeypatch.setattr(excel, "MAX_EXCEL_ROWS", 3)
    assert len(sheet_rows(run(file("가\n나\n"), "out.xlsx"))) == 3
    with pytest.raises(InputError, match="at most 3 rows"):
        run(file("가\n나\n다\n"), "out.xlsx")


@pytest.mark.usefixtures("small_batches")
class TestAcrossBatches:
    def test_batches_are_bounded_and_in_order(self, file, run):
        sizes, texts = [], [f"글, {number}" for number in range(300)]
        lines = ["id,text", *(f'{at:04},"{text}"' for at, text in enumerate(texts))]
        source = file(gzip.compress("\n".join(lines).encode()), "in.csv.gz")
        rows = csv_rows(run(source, "out.csv", lambda part: sizes.append(len(part)) or model(part)))
        assert [row[:2] for row in rows[1:]] == [[f"{at:04}", t] for at, t in enumerate(texts)]
        assert max(sizes) <= 7

    @pytest.mark.parametrize("ending", OUTPUT_ENDINGS)
    def test_a_late_fault_leaves_the_old_output(self, file, run, ending):
        output = run(file("text\n좋다\n"), f"out{ending}")
        before = output.read_bytes()
        with pytest.raises(InputError, match=r"Line 102 .* more cells"):
            run(file("text,n\n" + "좋은 영화,1\n" * 100 + "좋다,1,메모 추가\n"), output.name)
        assert output.read_bytes() == before
        assert list(output.parent.iterdir()) == [output]

    def test_parquet_widens_its_schema(self, file, run):
        rows = [{"text": "", "n": 1, "x": None, "y": 1}] * 20
        rows += [{"text": "글", "n": 1.5, "x": [1], "y": "a", "late": True}]
        source = file("\n".join(map(json.dumps, rows)), "in.jsonl")
        table = pq.read_table(run(source, "out.parquet"))
        assert table.num_rows == 21
        assert table.to_pylist()[0] == {
            **rows[0],
            "y": "1",
            "late": None,
            "label": None,
            "probability": None,
        }
        assert table.to_pylist()[-1] == {**rows[-1], "label": "1자", "probability": 0.75}
        with pytest.raises(InputError, match="'late' first appears"):
            run(source, "out.csv")

    def test_missing_results_keep_their_types(self, file, run):
        def silent(texts):
            return {name: [None] * len(texts) for name in ("label", "probability", "labels")}

        types = pq.read_schema(run(file("가\n"), "out.parquet", silent, labels=["가"])).types
        assert types[1:] == [pa.string(), pa.float64(), pa.list_(pa.string())]
