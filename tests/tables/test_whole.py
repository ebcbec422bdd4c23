import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from korean_cbow.labelling.files import LabellingFile


@pytest.fixture(params=["summarize", "label"])
def copy_file(request, cli):
    def copy(source, output):
        if request.param == "summarize":
            assert cli("summarize", source, "-o", output).code == 0
            return
        opened = LabellingFile.open(source, output, ["끝"])
        with opened.labelling as labelling:
            labelling.answer(len(labelling.texts) - 1, "끝")
            opened.write()

    return copy


def test_parquet_keeps_its_types(copy_file, sample, tmp_path, monkeypatch):
    monkeypatch.setattr("korean_cbow.tables.read.parquet.BATCH_ROWS", 8)
    table = pa.table(
        {
            "text": pa.array(sample.text[:20].tolist(), pa.large_string()),
            "small": pa.array(range(20), pa.int16()),
            "shop": pa.array(["가", "나"] * 10).dictionary_encode(),
            "moment": pa.array(range(20), pa.timestamp("ns")),
            "absent": pa.nulls(20, pa.float32()),
        }
    )
    pq.write_table(table, tmp_path / "in.parquet")
    copy_file(tmp_path / "in.parquet", tmp_path / "out.parquet")
    written = pq.read_table(tmp_path / "out.parquet")
    assert written.select(table.column_names).equals(table)
    assert written["label"][-1].as_py() in ("긍정", "부정", "끝")


def test_a_file_with_no_header_gets_the_one_that_predict_gives(copy_file, cli, sample, tmp_path):
    sample.text[:20].to_csv(source := tmp_path / "in.tsv", sep="\t", header=False)
    copy_file(source, tmp_path / "out.csv")
    cli("predict", "--file", source, "-o", tmp_path / "predicted.csv")
    written, predicted = (pd.read_csv(tmp_path / it) for it in ("out.csv", "predicted.csv"))
    assert list(written)[:3] == list(predicted)[:3] == ["column_1", "text", "label"]
    assert written.text.tolist() == sample.text[:20].tolist()
