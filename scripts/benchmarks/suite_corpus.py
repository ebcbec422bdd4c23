"""What unlabelled text adds: with few labels, and with the accurate preset."""

from statistics import mean

import numpy as np

from benchmarks.contenders import FASTTEXT_MECAB, contest
from benchmarks.harness import isolated, show, target
from benchmarks.public_sets import nsmc, unlabelled_reviews
from korean_cbow import CBoWClassifier


def run() -> None:
    data, corpus = nsmc(), [unlabelled_reviews()]
    texts, labels, *test = (np.array(column, object) for column in data)
    rows = []
    for seed in range(3):
        draw = np.random.default_rng(seed).permutation(len(texts))[:500]
        alone, helped = (
            100 * CBoWClassifier(corpus=files).fit(texts[draw], labels[draw]).score(*test)
            for files in (None, corpus)
        )
        rows.append({"draw": seed, "labels alone": alone, "with the corpus": helped})
    show("500 NSMC labels: accuracy", rows)
    target("500 labels and the corpus", mean(row["with the corpus"] for row in rows), at_least=79)

    rows = [
        isolated(
            contest, "accurate, with the corpus", data, {"preset": "accurate", "corpus": corpus}
        ),
        isolated(contest, "accurate", data, {"preset": "accurate"}),
        isolated(contest, FASTTEXT_MECAB, data),
    ]
    show("The accurate preset on NSMC", rows)
    target("accurate preset", rows[0]["accuracy"], at_least=89.2)
    ratio = rows[-1]["predict_s"] / rows[0]["predict_s"]
    target("its prediction, times as fast as fastText with Mecab", ratio, at_least=1)
