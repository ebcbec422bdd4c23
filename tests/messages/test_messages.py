import ctypes
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from korean_cbow import CBoWClassifier, InputError, read_examples
from korean_cbow.cli.usage import flag
from korean_cbow.errors import check_name
from korean_cbow.messages import Message, Option, Term, current_language, speaking
from korean_cbow.server.limits import UploadTooLargeError
from korean_cbow.tables.table import ChoiceError

BRACES = "{option.seed} {0} {"


@pytest.fixture
def environment(monkeypatch):
    for name in ("KOREAN_CBOW_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.delenv(name, raising=False)
    return monkeypatch


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "ko_KR.UTF-8"}, "ko"),
        ({"LANG": "ja_JP.UTF-8"}, "en"),
        ({"LANG": "ko_KR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US.UTF-8", "LC_MESSAGES": "ko_KR", "LC_ALL": ""}, "ko"),
        ({"LANG": "en_US.UTF-8", "LANGUAGE": "ko:en"}, "ko"),
        ({"LANG": "ko_KR.UTF-8", "KOREAN_CBOW_LANGUAGE": "en"}, "en"),
        ({"LC_ALL": "C", "KOREAN_CBOW_LANGUAGE": "ko"}, "ko"),
    ],
)
def test_the_environment_gives_the_language(environment, variables, expected):
    for name, value in variables.items():
        environment.setenv(name, value)
    assert current_language() == expected


@pytest.mark.parametrize(("identifier", "expected"), [(0x0412, "ko"), (0x0409, "en"), (0, "en")])
def test_windows_gives_its_display_language(environment, identifier, expected):
    kernel32 = SimpleNamespace(GetUserDefaultUILanguage=lambda: identifier)
    environment.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
    environment.setattr(sys, "platform", "win32")
    assert current_language() == expected


def test_one_error_is_worded_for_each_front_end(sample):
    with pytest.raises(InputError) as refused:
        CBoWClassifier(references="sentences", n_neighbors=0).fit(sample.text, sample.label)
    error = refused.value
    assert str(error) == error.args[0] == "n_neighbors must be from 1 to 1,000, not 0."
    with speaking("ko", flag):
        assert str(error) == "--neighbors 값은 1 이상 1,000 이하여야 합니다. 받은 값: 0."
        assert str(Option("text_column")) == "--text-column"
        assert ThreadPoolExecutor(1).submit(str, error).result().startswith("n_neighbors must")
    assert str(error).startswith("n_neighbors must")


def test_python_warns_in_korean(environment, sample):
    environment.setenv("KOREAN_CBOW_LANGUAGE", "ko")
    with pytest.warns(UserWarning, match="dim 옵션은 효과가 없습니다"):
        CBoWClassifier(dim=8).fit(sample.text[:100], sample.label[:100])


@pytest.mark.parametrize("language", ["ko", "en"])
def test_users_text_is_never_a_template(language):
    with pytest.raises(InputError) as refused:
        check_name("language", BRACES, [BRACES + "x"])
    with speaking(language):
        assert str(pickle.loads(pickle.dumps(refused.value))).count(BRACES) == 3
        assert str(Message("Error: {error}", error=Term(BRACES))).endswith(BRACES)


def test_errors_keep_their_class_and_facts_through_pickle(tmp_path):
    (path := tmp_path / "a.csv").write_text("글,답\n좋다,긍정\n싫다,부정\n", "utf-8")
    with pytest.raises(ChoiceError) as refused:
        read_examples(path, text_column="없음")
    for error in (refused.value, UploadTooLargeError("{file} is over {n} MB.", file="a", n=1)):
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), copy.args) == (type(error), str(error), error.args)
        assert getattr(copy, "choices", None) == getattr(error, "choices", None)
        with speaking("ko"):
            assert str(copy) == str(error) != error.args[0]
