import numpy as np
import pytest
from safetensors.numpy import save_file

from korean_cbow import InputError
from korean_cbow.array_file import check_replaceable, pack_arrays, read_arrays, write_arrays


@pytest.fixture
def path(tmp_path):
    arrays = {"numbers": np.arange(500, dtype=np.float32), "nothing": np.zeros((0, 3))}
    write_arrays(tmp_path / "file", "model", 1, arrays, {"이름": [1, None]})
    return tmp_path / "file"


def test_round_trip(path):
    arrays, meta = read_arrays(path, "model", 1)
    assert arrays["numbers"].tolist() == list(range(500))
    assert arrays["nothing"].shape == (0, 3)
    assert meta == {"이름": [1, None]}


@pytest.mark.parametrize("kept", [60, 200, -1])
def test_a_cut_file_is_called_cut(path, kept):
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="cut short or damaged"):
        read_arrays(path, "model", 1)


def test_no_changed_byte_goes_unnoticed(path):
    whole = path.read_bytes()
    original = read_arrays(path, "model", 1)
    for at in [*range(340), *range(340, len(whole), 97)]:
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        try:
            arrays, meta = read_arrays(path, "model", 1)
        except InputError:
            continue
        assert meta == original[1]
        assert np.array_equal(arrays["numbers"], original[0]["numbers"])


def test_newer_and_foreign_files_are_told_apart(path, tmp_path):
    with pytest.raises(InputError, match="newer korean-cbow"):
        read_arrays(path, "model", 0)
    save_file({"weights": np.zeros(3)}, tmp_path / "other")
    (tmp_path / "text").write_text("text,label\n", encoding="utf-8")
    for foreign in (path, tmp_path / "other", tmp_path / "text"):
        with pytest.raises(InputError, match="not a korean-cbow vector file"):
            read_arrays(foreign, "vector", 1)


@pytest.mark.parametrize("name", ["data.xls", "DATA.XLSM", "data.csv.gz", "data.txt", "a.ods"])
def test_a_model_takes_no_tables_name(tmp_path, name):
    with pytest.raises(InputError, match="name of a table"):
        check_replaceable(tmp_path / name, "model")


def test_only_an_empty_file_or_one_of_the_same_kind_is_replaced(path):
    whole = path.read_bytes()
    for content in (b"", whole, whole[:100]):
        path.write_bytes(content)
        check_replaceable(path, "model")
        write_arrays(path, "model", 1, {}, {"new": True})
        assert read_arrays(path, "model", 1) == ({}, {"new": True})
    for content in (b"text,label\n", pack_arrays("vectors", 1, {}, {})):
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a model file"):
            check_replaceable(path, "model")
        with pytest.raises(InputError, match="not a model file"):
            write_arrays(path, "model", 1, {}, {})
        assert path.read_bytes() == content
