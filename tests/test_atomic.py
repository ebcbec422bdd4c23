import os
import re
from pathlib import Path
from unittest.mock import Mock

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


def test_an_input_is_recognised_under_the_home_sign(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "data.csv").touch()
    with pytest.raises(InputError, match="also an input"):
        refuse_overwrite(tmp_path / "data.csv", "~/data.csv")


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_a_file_is_private_while_written_and_then_has_the_usual_permissions(tmp_path):
    (usual := tmp_path / "usual").touch()
    (old := tmp_path / "old").touch(0o640)
    for target, mode in ((tmp_path / "new", usual.stat().st_mode), (old, old.stat().st_mode)):
        with atomic_path(target) as scratch:
            scratch.write_bytes(b"secret")
            assert scratch.parent.stat().st_mode & 0o077 == 0
        assert target.stat().st_mode == mode


@pytest.mark.parametrize(
    ("name", "spare"), [("v1.2.xlsx", "v1.2 ({}).xlsx"), ("결과.csv.gz", "결과 ({}).csv.gz")]
)
def test_a_result_whose_target_is_open_is_kept(tmp_path, monkeypatch, name, spare):
    (target := tmp_path / name).write_bytes(b"old")
    if os.name != "nt":  # There, opening the file is enough.
        monkeypatch.setattr(Path, "replace", Mock(side_effect=PermissionError(13, "Denied")))
    for number in (2, 3):
        saved_as = f"saved as .*{re.escape(spare.format(number))}"
        with (
            target.open("rb"),
            pytest.raises(InputError, match=saved_as),
            atomic_path(target) as new,
        ):
            new.write_bytes(b"%d" % number)
    found = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert found == {name: b"old", spare.format(2): b"2", spare.format(3): b"3"}
