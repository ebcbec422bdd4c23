import os
import sqlite3
from contextlib import closing
from unittest.mock import Mock

import pytest

from korean_cbow import InputError, get_tokenizer
from korean_cbow.text import token_cache
from korean_cbow.text.taggers.base import Tagger
from korean_cbow.text.token_cache import TokenCache
from korean_cbow.text.tokenizers import TOKENIZERS

TEXTS = [f"리뷰 {number} 좋다" for number in range(3_000)]
TOKENS = [text.split() for text in TEXTS]


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setenv("KOREAN_CBOW_CACHE", str(tmp_path))
    return tmp_path / "tokens" / "tokens.sqlite"


@pytest.fixture
def analysed(database, monkeypatch):
    """Offer a tagger called "slow"; the texts that reach it."""
    texts = []

    class Slow(Tagger):
        is_slow = True
        tags = "N"

        def pos(self, text):
            texts.append(text)
            return [(word, "N") for word in text.split()]

    monkeypatch.setitem(TOKENIZERS, "slow", Slow)
    return texts


def test_each_text_is_analysed_once_whatever_batch_it_is_in(analysed):
    assert get_tokenizer("slow").morphs_all(TEXTS[:2_000] * 2) == TOKENS[:2_000] * 2
    assert get_tokenizer("slow").morphs_all([*TEXTS[::-1], "\ud83d"]) == [*TOKENS[::-1], []]
    assert sorted(analysed) == sorted([*TEXTS, ""])


def test_other_settings_get_other_results(analysed):
    get_tokenizer("slow").morphs_all(TEXTS)
    assert get_tokenizer("slow", stop_words=["리뷰"]).morphs_all(TEXTS)[0] == ["0", "좋다"]
    assert get_tokenizer("slow").pos_all(TEXTS)[0][0] == ("리뷰", "N")


def test_nothing_is_stored_for_small_batches_fast_taggers_or_when_off(
    analysed, database, monkeypatch
):
    get_tokenizer("slow").morphs_all(TEXTS[:100])
    get_tokenizer("mecab").morphs_all(TEXTS)
    monkeypatch.setenv("KOREAN_CBOW_TOKEN_CACHE_MB", "0")
    assert get_tokenizer("slow").morphs_all(TEXTS) == TOKENS
    assert not database.parent.exists()


def test_a_wrong_size_is_refused(analysed, monkeypatch):
    monkeypatch.setenv("KOREAN_CBOW_TOKEN_CACHE_MB", "off")
    with pytest.raises(InputError, match="0 for no cache"):
        get_tokenizer("slow").morphs_all(TEXTS)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read_it(analysed, database):
    get_tokenizer("slow").morphs_all(TEXTS)
    assert (database.stat().st_mode | database.parent.stat().st_mode) & 0o077 == 0


def test_a_damaged_cache_is_rebuilt(analysed, database):
    database.parent.mkdir()
    database.write_bytes(b"not a database" * 1_000)
    for _ in range(2):
        assert get_tokenizer("slow").morphs_all(TEXTS) == TOKENS
    assert len(analysed) == len(TEXTS)


def test_a_cache_that_cannot_be_written_is_no_error(analysed, database):
    database.parent.touch()
    assert get_tokenizer("slow").morphs_all(TEXTS) == TOKENS


def test_the_oldest_lines_make_room(database, monkeypatch):
    monkeypatch.setenv("KOREAN_CBOW_TOKEN_CACHE_MB", "1")
    cache = TokenCache("settings")
    for start in range(0, 3_000, 500):
        cache.write(dict.fromkeys(TEXTS[start : start + 500], "x" * 1_000))
        assert database.stat().st_size <= 1_000_000
    assert list(cache.read([TEXTS[0], TEXTS[-1]])) == [TEXTS[-1]]


def test_no_changed_byte_changes_or_stops_a_result(database):
    lines = {"좋은 영화": "좋\t은\t영화", "별로": "별로", "": ""}
    TokenCache("settings").write(lines)
    assert TokenCache("settings").read(lines) == lines
    whole = database.read_bytes()
    for at in (at for at, byte in enumerate(whole) if byte):
        database.write_bytes(whole[:at] + bytes([whole[at] ^ (1, 0x80)[at % 2]]) + whole[at + 1 :])
        assert TokenCache("settings").read(lines).items() <= lines.items()


def test_a_changed_line_is_analysed_again_once(analysed, database):
    get_tokenizer("slow").morphs_all(TEXTS)
    database.write_bytes(database.read_bytes().replace(b"\t1234\t", b"\t4321\t"))
    for _ in range(2):
        assert get_tokenizer("slow").morphs_all(TEXTS) == TOKENS
    assert analysed[len(TEXTS) :] == [TEXTS[1234]]


def test_changed_code_gets_no_earlier_lines(database, tmp_path, monkeypatch):
    monkeypatch.setattr(token_cache, "__file__", str(tmp_path / "token_cache.py"))
    (tmp_path / "taggers").mkdir()
    for code in ("old", "new"):
        (tmp_path / "taggers" / "okt.py").write_text(code, "utf-8")
        monkeypatch.setattr(token_cache, "_CODE_VERSION", token_cache._code_version())
        assert TokenCache("settings").read(["영화"]) == {}
        TokenCache("settings").write({"영화": code})
        assert TokenCache("settings").read(["영화"]) == {"영화": code}


def test_what_the_first_release_stored_is_removed(analysed, database):
    database.parent.mkdir()
    with closing(sqlite3.connect(database)) as old, old:
        old.execute("PRAGMA auto_vacuum = FULL")
        old.execute("CREATE TABLE tokens (key BLOB UNIQUE, line TEXT)")
        old.execute("INSERT INTO tokens VALUES (x'00', 'never analysed')")
    assert get_tokenizer("slow").morphs_all(TEXTS) == TOKENS
    assert b"never analysed" not in database.read_bytes()


def test_no_home_folder_is_no_error(analysed, monkeypatch):
    monkeypatch.setattr(token_cache, "cache_folder", Mock(side_effect=RuntimeError))
    assert get_tokenizer("slow").morphs_all(TEXTS) == TOKENS
