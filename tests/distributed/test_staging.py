import os
from pathlib import Path

import pytest

from korean_cbow import InputError
from korean_cbow.distributed.staging import publish, scratch_beside


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_others_cannot_find_the_parts_being_written(tmp_path):
    with scratch_beside(tmp_path / "out") as scratch:
        assert scratch.parent.stat().st_mode & 0o066 == 0
    assert list(tmp_path.iterdir()) == []


def test_finished_parts_are_kept_if_the_folder_cannot_be_replaced(tmp_path):
    (output := tmp_path / "out").mkdir()
    with (
        pytest.raises(InputError, match=r"saved as .*out \(2\)"),
        scratch_beside(output) as scratch,
    ):
        (scratch / "0.csv").write_bytes(b"new")
        (output / "~$0.xlsx").touch()  # As Excel does on opening a file.
        publish(scratch, [Path("0.csv")], output)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "out (2)"]
    assert (tmp_path / "out (2)" / "0.csv").read_bytes() == b"new"
