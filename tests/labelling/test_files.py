import pandas as pd
import pytest

from korean_cbow import InputError
from korean_cbow.labelling.files import LabellingFile


@pytest.fixture
def labels_of(sample, tmp_path):
    def read(cells, last=("끝", ""), **options):
        rows = [*zip(sample.text, cells, strict=False), last]
        pd.DataFrame(rows, columns=["text", "label"]).to_csv(tmp_path / "in.csv", index=False)
        opened = LabellingFile.open(tmp_path / "in.csv", tmp_path / "out.csv", **options)
        with opened.labelling as labelling:
            return sorted(labelling.labels)

    return read


def test_joined_labels_need_the_option_as_in_train(labels_of):
    cells = ["배송", "환불", "배송,환불", ""] * 3
    with pytest.raises(InputError, match="several labels in a row"):
        labels_of(cells)
    assert labels_of(cells, multi_label=True) == ["배송", "환불"]


def test_nested_data_and_ids_are_no_labels(labels_of):
    with pytest.raises(InputError, match="nested data"):
        labels_of(['{"a": 1}', '{"a": 2}'] * 3)
    with pytest.raises(InputError, match="looks like an id"):
        labels_of([f"r{number}" for number in range(30)])


@pytest.mark.parametrize("last", [("text", "label"), ("합계", "6")])
def test_a_second_header_or_a_total_gives_no_label(labels_of, last):
    assert labels_of(["배송", "환불"] * 3, last) == ["배송", "환불"]
