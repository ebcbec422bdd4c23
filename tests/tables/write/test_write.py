import csv
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from korean_cbow import InputError, read_examples
from korean_cbow.tables.table import Batch
from korean_cbow.tables.write import OUTPUT_ENDINGS, check_output, encode_batches, write_table


@pytest.mark.parametrize("ending", [*OUTPUT_ENDINGS, ".CSV", ".tsv.gz"])
@pytest.mark.parametrize("labels", [["긍정", "부정"], [["기쁨", "놀람"], ["슬픔"]]])
def test_what_is_written_reads_back(tmp_path, ending, labels):
    frame = pd.DataFrame({"text": ['"똠양꿍", 100%\t😊\n둘째 줄', "NA"], "label": labels})
    write_table(frame, path := tmp_path / "new" / f"table{ending}")
    read = read_examples(path, multi_label=isinstance(labels[0], list))
    pd.testing.assert_frame_equal(read, frame)


def test_missing_values_and_numpy_types(tmp_path):
    columns = {
        "=name": ["-1+2", None],
        "score": [-0.5, np.nan],
        "count": pd.array([-3, None], "Int64"),
        "day": pd.to_datetime(["2024-03-01", None]),
        7: [np.array([0.5]), None],
    }
    frame = pd.DataFrame(columns, index=[5, 9])
    write_table(frame, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().decode() == (
        "\ufeff'=name,score,count,day,7\r\n'-1+2,-0.5,-3,2024-03-01 00:00:00,[0.5]\r\n,,,,\r\n"
    )
    write_table(frame, tmp_path / "a.json")
    first, second = json.loads((tmp_path / "a.json").read_text("utf-8"))
    assert list(first.values()) == ["-1+2", -0.5, -3, "2024-03-01 00:00:00", [0.5]]
    assert set(second.values()) == {None}


@given(
    st.lists(st.text('가a =@",\t\r\n', max_size=4), min_size=2), st.sampled_from([".csv", ".tsv"])
)
def test_cells_are_quoted_and_formulas_guarded_as_the_csv_module_reads_them(cells, ending):
    column = pa.array(cells)[1:]  # A slice shares the bytes of the whole.
    batch = Batch(["a", "b"], [column, cells[1:]], range(len(column)))
    written = b"".join(encode_batches([batch], ending)).decode("utf-8-sig")
    _, *rows = csv.reader(io.StringIO(written, ""), delimiter="," if ending == ".csv" else "\t")
    guards = [ending == ".csv" and it.lstrip("\t\r\n").startswith(("=", "@")) for it in cells]
    assert rows == [["'" * guard + cell] * 2 for guard, cell in zip(guards, cells, strict=True)][1:]


def test_no_rows(tmp_path):
    write_table(pd.DataFrame({"text": []}), tmp_path / "a.json")
    assert json.loads((tmp_path / "a.json").read_text("utf-8")) == []


@pytest.mark.parametrize("name", ["out", "out.xls", "out.txt", "out.xlsx.gz", "out.gz"])
def test_unknown_endings(name):
    with pytest.raises(InputError, match=r"\.csv, \.tsv"):
        check_output(name)
