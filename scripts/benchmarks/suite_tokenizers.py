"""Mecab on all cores beside the bare tagger, and each tokenizer's speed and accuracy."""

import os
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.harness import isolated, show, target, timed
from benchmarks.public_sets import read
from korean_cbow import InputError, get_tokenizer
from korean_cbow.tables.datasets import dataset_files
from korean_cbow.text.tokenizers import TOKENIZERS

TRAINING_ROWS = 2_000  # Kkma sets the limit: it needs about a minute for both parts.
TEST_ROWS = 2_000
ROUNDS = 2


def run() -> None:
    _mecab_on_all_cores()
    installed = [name for name in TOKENIZERS if _is_installed(name)]
    title = f"Tokenizers: {TRAINING_ROWS:,} NSMC reviews to train on, {TEST_ROWS:,} to test on"
    show(title, [isolated(_speed_and_accuracy, name) for name in installed])


def _mecab_on_all_cores() -> None:
    """Each run is a fresh process, so ours pays for starting its workers."""
    ways = ("bare tagger loop", "morphs_all")
    runs = [isolated(_tokenize_nsmc, way) for _ in range(ROUNDS) for way in ways]
    rows = [
        min((run for run in runs if run["way"] == way), key=lambda run: run["seconds"])
        for way in ways
    ]
    for row in rows:
        row["speed-up"] = rows[0]["seconds"] / row["seconds"]
    show(f"Mecab on all of NSMC, best of {ROUNDS}", rows)
    target("Mecab's morphs_all over the bare tagger", rows[1]["speed-up"], at_least=1.6)


def _tokenize_nsmc(way: str) -> dict[str, Any]:
    texts = [text for file in dataset_files("nsmc") for text in read(file).text]
    work = _bare_loop if way == "bare tagger loop" else get_tokenizer("mecab").morphs_all
    return {"way": way, "seconds": timed(work, texts)[1]}


def _bare_loop(texts: list[str]) -> list[list[str]]:
    import mecab_ko

    parse = mecab_ko.Tagger("-Owakati").parse
    return [parse(text).split() for text in texts]


def _speed_and_accuracy(name: str) -> dict[str, Any]:
    from korean_cbow import CBoWClassifier

    train, test = map(read, dataset_files("nsmc"))
    train, test = (
        train.sample(TRAINING_ROWS, random_state=0),
        test.sample(TEST_ROWS, random_state=0),
    )
    texts, tokenizer = [*train.text, *test.text], get_tokenizer(name)
    with TemporaryDirectory() as empty_cache:
        os.environ["KOREAN_CBOW_CACHE"] = empty_cache
        start_seconds = timed(tokenizer.morphs, "시작")[1]
        seconds = timed(tokenizer.tabbed_all, texts)[1]
        model = CBoWClassifier(tokenizer=name, random_state=0).fit(train.text, train.label)
        accuracy = model.score(test.text, test.label)
    return {
        "tokenizer": name,
        "start_seconds": round(start_seconds, 2),
        "reviews_per_second": f"{len(texts) / seconds:,.0f}",
        "accuracy": f"{accuracy:.1%}",
    }


def _is_installed(name: str) -> bool:
    try:
        get_tokenizer(name)
    except InputError as error:
        print(f"Skipping {name}: {error}")
        return False
    return True
