import os

import pytest

from korean_cbow import InputError, get_tokenizer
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
