"""Continued training keeps what the new corpus does not mention."""

import numpy as np

from korean_cbow.embeddings.subwords import Subwords
from korean_cbow.embeddings.table import WordVectors


def keep_earlier_words(trained: WordVectors, earlier: WordVectors | None) -> WordVectors:
    """The trained table, then the earlier words and n-grams that it lacks. Counts add up."""
    if earlier is None:
        return trained
    absent = np.flatnonzero(trained.rows(earlier.words) < 0)
    words = trained.words + [earlier.words[row] for row in absent]
    counts = np.zeros(len(words), np.int64)
    for table in (trained, earlier):
        if table.counts is not None:
            rows = table.rows(words)
            counts += np.where(rows >= 0, table.counts[rows], 0)
    subwords = trained.subwords
    if subwords is not None and earlier.subwords is not None:
        subwords = _keep_earlier_ngrams(subwords, earlier.subwords)
    matrix = np.vstack([trained.matrix, earlier.matrix[absent]])
    return WordVectors(words, matrix, counts, subwords=subwords)


def _keep_earlier_ngrams(trained: Subwords, earlier: Subwords) -> Subwords:
    known = set(trained.ngrams)
    absent = [place for place, ngram in enumerate(earlier.ngrams) if ngram not in known]
    kept, rows = np.unique(earlier.rows[absent], return_inverse=True)
    return Subwords(
        trained.rule,
        trained.ngrams + [earlier.ngrams[place] for place in absent],
        np.append(trained.rows, len(trained.matrix) + rows).astype(np.int32),
        np.vstack([trained.matrix, earlier.matrix[kept].astype(trained.matrix.dtype)]),
    )
