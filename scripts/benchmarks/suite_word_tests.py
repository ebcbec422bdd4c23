"""Every builder's word-test scores, trained on the Wikipedia sample and the reviews."""

from pathlib import Path
from typing import Any

from benchmarks.harness import data_folder, show, target
from korean_cbow import WordVectors, get_tokenizer
from korean_cbow.analysis.word_tests.files import score_file
from korean_cbow.embeddings.builders import BUILDERS, build_vectors
from korean_cbow.embeddings.corpus import TokenCorpus

CORPUS = ["kowiki/kowiki_sample.txt.gz", "nsmc/ratings_train.txt", "nsmc/unlabelled_reviews.txt.gz"]
TESTS = {
    "wordsim": "word-tests/kor_ws353.csv",
    "semantic": "word-tests/kor_analogy_semantic.txt",
    "syntactic": "word-tests/kor_analogy_syntactic.txt",
    "korsts": "korsts/sts-test.tsv",
}


def run() -> None:
    folder = data_folder()
    corpus = TokenCorpus.build(get_tokenizer("mecab"), sources=[folder / name for name in CORPUS])
    rows = [
        {"builder": name, **scores(build_vectors(name, corpus, random_state=0), folder)}
        for name in BUILDERS
    ]
    show(f"Word tests, {corpus.token_count:,} Mecab tokens", rows)
    target("Best WordSim Spearman", max(row["wordsim"] for row in rows), at_least=0.60)


def scores(vectors: WordVectors, folder: Path) -> dict[str, Any]:
    row = {}
    for test, path in TESTS.items():
        result = score_file(vectors, folder / path, "mecab", "sif")
        row[test] = result.get("spearman", result.get("accuracy"))
        if test == "wordsim":
            row["wordsim_pearson"] = result["pearson"]
        row[f"{test}_covered"] = f"{result['covered']}/{result['total']}"
    return row
