"""The words and sentences that stand for a group of texts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from math import log

import numpy as np

from korean_cbow.text.tokenizer import Tokenizer

_WORDS, _SENTENCES = 8, 3
_MECAB_CONTENT_TAGS = ("NNG", "NNP", "SL", "VA", "XR")  # Nouns, foreign words, adjectives, roots.


def typical_words(
    samples: Sequence[Sequence[str]], sizes: Sequence[int], tokenizer: Tokenizer
) -> list[list[str]]:
    """For a sample of each group, the words that are common in it and rarer in the whole."""
    if tokenizer.tagger_type.tags and not tokenizer.keep_pos:  # Endings make poor descriptions.
        is_mecab = tokenizer.name == "mecab"
        tags = _MECAB_CONTENT_TAGS if is_mecab else tokenizer.tagger_type.noun_tags
        tokenizer = replace(tokenizer, keep_pos=tuple(tags))
    shares, overall, total = [], Counter[str](), sum(sizes)
    for texts, size in zip(samples, sizes, strict=True):
        holding = Counter(word for row in tokenizer.morphs_all(texts) for word in set(row))
        shares.append({w: n / len(texts) for w, n in holding.items() if any(map(str.isalpha, w))})
        overall.update({word: share * size / total for word, share in shares[-1].items()})

    def best(own: dict[str, float]) -> list[str]:
        scored = ((share * log(share / overall[word]), word) for word, share in own.items())
        return [word for score, word in nlargest(_WORDS, scored) if score > 1e-9]

    return list(map(best, shares))


def typical_sentences(texts: Sequence[str], vectors: np.ndarray) -> list[str]:
    """The different texts nearest to the group's mean."""
    order = np.argsort(-(vectors @ vectors.mean(axis=0)), kind="stable")
    return list(dict.fromkeys(texts[row] for row in order))[:_SENTENCES]
