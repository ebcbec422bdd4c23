"""A tagger works from any folder, or says that it could not start."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from korean_cbow import InputError, get_tokenizer
from korean_cbow.text.taggers.base import Tagger
from korean_cbow.text.taggers.hannanum import Hannanum
from korean_cbow.text.tokenizers import TOKENIZERS

TEXTS = [f"배우들의 연기가 정말 좋은 영화였다 {number}" for number in range(600)]


@pytest.fixture
def konlpy(tmp_path):
    """A copy of konlpy under an awkward name."""
    if not (found := find_spec("konlpy")):
        pytest.skip("needs the konlpy extra")
    return shutil.copytree(Path(found.origin).parent, tmp_path / "내 문서 a+b" / "konlpy")


def tokenize(name, konlpy):
    paths = [str(konlpy.parent), *sys.path]
    return subprocess.run(
        [sys.executable, "-m", "korean_cbow", "tokenize", "--tokenizer", name, "--file", "-"],
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join(paths), "KOREAN_CBOW_CACHE": str(konlpy / "cache")},
        input="\n".join(TEXTS),
        capture_output=True,
        encoding="utf-8",
    )


@pytest.mark.parametrize("name", ["hannanum", "komoran", "okt"])
def test_a_path_with_hangul_and_spaces_works(konlpy, name):
    done = tokenize(name, konlpy)
    assert done.returncode == 0, done.stderr
    assert {"배우", "연기"} & set(done.stdout.splitlines()[0].split("\t"))
    assert "연기가" not in done.stdout


@pytest.mark.parametrize("name", ["hannanum", "komoran"])
def test_a_missing_dictionary_is_an_error_and_nothing_is_cached(konlpy, name):
    shutil.rmtree(konlpy / "java" / "data")
    done = tokenize(name, konlpy)
    assert (done.returncode, done.stdout) == (2, "")
    assert f"The {name} tokenizer could not start" in done.stderr
    assert "영화".encode() not in (konlpy / "cache/tokens/tokens.sqlite").read_bytes()


@pytest.mark.xdist_group("jvm")
def test_hannanum_keeps_konlpys_own_pipeline(sample):
    tag = pytest.importorskip("konlpy.tag")
    ours = Hannanum({}).new_engine()
    texts = [re.sub(r"[^가-힣 .!?]", "", text) + " 끝" for text in sample.text[:200]]
    assert list(map(ours.pos, texts)) == list(map(tag.Hannanum().pos, texts))


def test_any_library_that_fails_to_start_gives_one_message(monkeypatch):
    class Broken(Tagger):
        def __init__(self, user_words):
            raise RuntimeError("no dictionary")

    monkeypatch.setitem(TOKENIZERS, "broken", Broken)
    with pytest.raises(InputError, match=r"broken tokenizer could not start \(no dictionary\)"):
        get_tokenizer("broken").morphs("영화")
