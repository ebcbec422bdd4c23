"""Whether two models' scores on the same texts differ by more than chance."""

from math import comb

import numpy as np
from scipy.stats import binomtest

from korean_cbow.analysis.evaluation.metrics import Evaluation


def paired_p_value(first: Evaluation, second: Evaluation, models: int = 2) -> float:
    """The exact sign test over texts, which for one label a text is McNemar's test.
    A group of near copies counts as one text.

    The best of several `models` is known only after looking at them all, so the value is
    multiplied by the number of pairs among them (Bonferroni), not only those with the best.
    """
    gaps = np.bincount(first.groups, _text_scores(first) - _text_scores(second))
    if not (differing := np.count_nonzero(gaps)):
        return 1.0
    p_value = binomtest(np.count_nonzero(gaps > 0), differing).pvalue
    return min(1.0, float(p_value) * comb(models, 2))


def _text_scores(evaluation: Evaluation) -> np.ndarray:
    """One or zero; with several labels a text, the F1 of its answer."""
    answers = evaluation.answers
    if not evaluation.multi_label:
        return answers.correct.to_numpy(float)
    pairs = zip(map(set, answers.label), map(set, answers.predicted), strict=True)
    return np.array([2 * len(a & b) / (len(a) + len(b)) if a or b else 1.0 for a, b in pairs])
