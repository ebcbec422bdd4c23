import pickle

import pytest

from korean_cbow.errors import InputError
from korean_cbow.tables.annotate import annotate_file
from korean_cbow.tables.read.source import NamedPath


@pytest.mark.parametrize(
    "content", [None, "", "PK\x03\x04 cut", "text,text\n가,나\n", b"\x1f\x8b cut"]
)
def test_errors_use_the_given_name(file, tmp_path, content):
    path = tmp_path / "absent" if content is None else file(content)
    with pytest.raises(InputError, match=r"^\{후기\}\.csv ") as caught:
        annotate_file(NamedPath(path, "{후기}.csv"), tmp_path / "out.csv", lambda texts: {})
    assert str(tmp_path) not in str(caught.value)


def test_notes_use_the_given_name(file, tmp_path):
    path, notes = pickle.loads(pickle.dumps(NamedPath(file("id,text\n1,좋다\n"), "후기.csv"))), []
    assert annotate_file(path, tmp_path / "out.csv", lambda texts: {}, notify=notes.append) == 1
    assert str(notes[0]) == "후기.csv: text from column 'text'. The header is on line 1."
