"""Train data/sentiment.kcbow on NSMC's training file. Rerun it only when the model gains."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from korean_cbow import CBoWClassifier, read_examples
from korean_cbow.sentences.parts.ngram_sum import NgramSum
from korean_cbow.sentences.pooling import VectorRows
from korean_cbow.tables.datasets import dataset_files

TARGET = Path(__file__).parent.parent / "data" / "sentiment.kcbow"
LIMIT_BYTES = 5_000_000
BYTES_AN_NGRAM = 8 + 3  # Its hash; then its count, weight and vector, quantised.


def most_useful(ngrams: NgramSum, count: int) -> NgramSum:
    """The n-grams that move the most training texts the furthest."""
    usefulness = ngrams.counts * ngrams.weights * (np.abs(ngrams.vectors.dense[:, 0]) + 0.05)
    rows = np.sort(np.argsort(-usefulness, kind="stable")[:count])
    return replace(
        ngrams,
        keys=ngrams.keys[rows],
        counts=ngrams.counts[rows],
        weights=ngrams.weights[rows],
        vectors=VectorRows(ngrams.vectors.dense[rows]),
    )


if __name__ == "__main__":
    train = read_examples(dataset_files("nsmc")[0], ratings="0=부정,1=긍정")
    classifier = CBoWClassifier(pretrained=False).fit(train.text, train.label)
    encoder = classifier.model_.encoder
    encoder.parts[0] = most_useful(encoder.parts[0], (LIMIT_BYTES - 50_000) // BYTES_AN_NGRAM)
    classifier.save(TARGET, quantize=True)
    print(f"Saved {TARGET.name}: {TARGET.stat().st_size:,} bytes")
