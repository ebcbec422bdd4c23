"""The words and word pairs that most mark each label."""

import re
from collections import Counter
from itertools import chain, pairwise, repeat

import numpy as np
from scipy import sparse

from korean_cbow.text.normalize import normalize_all
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.targets import Targets

_KEPT_A_LABEL = 30
_SAMPLE_CHARACTERS = 150_000  # For each label, and for ten at most.
# A shared model must not give its texts away, so a phrase is short, common, and not a number.
_LONGEST, _LEAST_TEXTS = 8, 3
_WORD = re.compile(r"(?<![\w@])[^\W\d_]+(?![\w@])")


def find_phrases(
    cache: FitCache, targets: Targets, split_keys: np.ndarray
) -> list[list[tuple[str, float]]]:
    """For each label, phrases with the z-score of their log odds (Monroe et al., 2008)."""
    budget = _SAMPLE_CHARACTERS * min(len(targets.labels), 10)
    rows = np.unique(cache.groups[split_keys < budget / max(cache.characters, 1)]).tolist()
    held = [_phrases_of(text) for text in normalize_all([cache.texts[row] for row in rows])]
    counted = Counter(chain.from_iterable(held))
    phrases = sorted(p for p, n in counted.items() if n >= _LEAST_TEXTS and len(p) <= _LONGEST)
    if not phrases:
        return [[] for _ in targets.labels]

    number_of = {phrase: number for number, phrase in enumerate(phrases)}
    numbers = np.fromiter(map(number_of.get, chain(*held), repeat(len(phrases))), np.int32)
    offsets = np.cumsum([0, *map(len, held)])
    holds = sparse.csr_array(
        (np.ones(len(numbers)), numbers, offsets), (len(held), len(phrases) + 1)
    )
    labels = targets.matrix[rows]
    by_label, totals = (labels.T.tocsr() @ holds)[:, :-1], holds.sum(axis=0)[:-1]

    found = []
    for label, own_texts in enumerate(labels.sum(axis=0)):
        row = slice(*by_label.indptr[label : label + 2])
        present, inside = by_label.indices[row], by_label.data[row]
        outside, other_texts = totals[present] - inside, len(held) - own_texts
        cells = np.array([inside, own_texts - inside, outside, other_texts - outside]) + 1
        scores = [1, -1, -1, 1] @ np.log(cells) / np.sqrt((1 / cells).sum(axis=0))
        scores = scores.round(2)  # Before sorting, so that rounding errors break no tie.
        best = np.lexsort([present, -scores])[:_KEPT_A_LABEL]
        found.append([(phrases[present[at]], scores[at]) for at in best if scores[at] > 0])
    return found


def _phrases_of(text: str) -> set[str]:
    words = _WORD.findall(text)
    return {*words, *map(" ".join, pairwise(words))}
