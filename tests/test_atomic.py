import pytest

from korean_cbow import InputError
from korean_cbow.atomic import atomic_path, refuse_overwrite


def test_an_interrupted_write_leaves_the_old_file_and_nothing_else(tmp_path):
    (target := tmp_path / "model").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), atomic_path(target) as scratch:
        scratch.write_bytes(b"half")
        raise KeyboardInterrupt
    assert target.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [target]


def test_missing_folders_are_made(tmp_path):
    with atomic_path(tmp_path / "a/b/file") as scratch:
        scratch.write_bytes(b"new")
    assert (tmp_path / "a/b/file").read_bytes() == b"new"


def test_an_input_is_recognised_under_another_spelling(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "data.csv").touch()
    with pytest.raises(InputError, match="also an input"):
        refuse_overwrite(tmp_path / "sub/../data.csv", None, "mecab", tmp_path / "data.csv")
