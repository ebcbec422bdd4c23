"""The name, words and sentences that stand for a group of texts."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from korean_cbow.analysis.themes import group_matrix, marking_phrases, name_of
from korean_cbow.text.phrases import content_words, marking_scores, named_phrases
from korean_cbow.text.tokenizer import Tokenizer

_WORDS, _SENTENCES = 8, 3


def typical_words(samples: Sequence[Sequence[str]], tokenizer: Tokenizer) -> list[list[str]]:
    """For a sample of each group, the words that most mark it."""
    own = [entry.split("\t")[0] for entry in tokenizer.user_words]
    held = [
        content_words(text).union(filter(text.__contains__, own)).difference(tokenizer.stop_words)
        for text in chain(*samples)
    ]
    scored = marking_scores(held, group_matrix(list(map(len, samples))), least=1)
    return [[word for word, _ in found[:_WORDS]] for found in scored]


def group_names(samples: Sequence[Sequence[str]], words: Sequence[Sequence[str]]) -> list[str]:
    """The phrase that most marks each group; failing that, its first words."""
    held = list(map(named_phrases, chain(*samples)))
    marking = zip(marking_phrases(held, list(map(len, samples))), words, strict=True)
    return [name_of(found[0], held) if found else ", ".join(own[:2]) for found, own in marking]


def typical_sentences(texts: Sequence[str], vectors: np.ndarray) -> list[str]:
    """The different texts nearest to the group's mean."""
    order = np.argsort(-(vectors @ vectors.mean(axis=0)), kind="stable")
    return list(dict.fromkeys(texts[row] for row in order))[:_SENTENCES]
