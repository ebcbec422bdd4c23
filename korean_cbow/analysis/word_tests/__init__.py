"""Scoring word vectors on word-similarity and analogy questions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from korean_cbow.embeddings.table import WordVectors
from korean_cbow.search.exact import nearest, unit_rows


class Pair(NamedTuple):
    """Two words or sentences, and how alike people judged them."""

    first: str
    second: str
    score: float


class Analogy(NamedTuple):
    """`a` is to `b` as `c` is to `answer`."""

    a: str
    b: str
    c: str
    answer: str
    section: str = ""


def score_similarity(vectors: WordVectors, pairs: Sequence[Pair]) -> dict[str, Any]:
    """How well cosines follow the scores, on the pairs in which both words have a vector."""
    firsts, seconds, scores = zip(*pairs, strict=True)
    return correlate(vectors.lookup(firsts), vectors.lookup(seconds), scores)


def correlate(firsts: np.ndarray, seconds: np.ndarray, scores: Sequence[float]) -> dict[str, Any]:
    """Spearman and Pearson correlation of cosines with scores; None where it is undefined."""
    covered = np.logical_and(firsts.any(axis=1), seconds.any(axis=1))
    cosines = (unit_rows(firsts) * unit_rows(seconds)).sum(axis=1)[covered].astype(np.float64)
    judged = np.array(scores)[covered]
    varies = covered.any() and np.ptp(cosines) > 1e-6 and np.ptp(judged) > 0
    return {
        "spearman": float(stats.spearmanr(cosines, judged).statistic) if varies else None,
        "pearson": float(stats.pearsonr(cosines, judged).statistic) if varies else None,
        **_coverage(covered),
    }


def score_analogies(vectors: WordVectors, questions: Sequence[Analogy]) -> dict[str, Any]:
    """Top-1 accuracy of b - a + c, leaving out those three, overall and by section.

    A question is covered when its three words have vectors and its answer is in the vocabulary.
    """
    *asked, answers, sections = zip(*questions, strict=True)
    a, b, c = (unit_rows(vectors.lookup(words)) for words in asked)
    wanted = vectors.rows(answers)
    covered = a.any(axis=1) & b.any(axis=1) & c.any(axis=1) & (wanted >= 0)
    found, _ = nearest((b - a + c) * covered[:, None], unit_rows(vectors.matrix), 4)
    allowed = np.all([found != vectors.rows(words)[:, None] for words in asked], axis=0)
    guesses = found[np.arange(len(found)), allowed.argmax(axis=1)]
    correct = covered & allowed.any(axis=1) & (guesses == wanted)

    def summary(chosen: np.ndarray | slice) -> dict[str, Any]:
        right, figures = int(correct[chosen].sum()), _coverage(covered[chosen])
        accuracy = right / figures["covered"] if figures["covered"] else None
        return {"accuracy": accuracy, "correct": right, **figures}

    names = np.array(sections)
    by_section = {name: summary(names == name) for name in dict.fromkeys(sections) if name}
    return {**summary(slice(None)), "sections": by_section}


def _coverage(covered: np.ndarray) -> dict[str, Any]:
    return {"coverage": float(covered.mean()), "covered": int(covered.sum()), "total": len(covered)}
