"""The name, words and sentences that stand for a group of texts."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from korean_cbow.analysis.themes import group_matrix, marking_phrases, name_of
from korean_cbow.text.phrases import marking_scores, words_and_phrases
from korean_cbow.text.tokenizer import Tokenizer

_WORDS, _SENTENCES = 8, 3


def names_and_words(
    samples: Sequence[Sequence[str]], tokenizer: Tokenizer
) -> list[tuple[str, list[str]]]:
    """For a sample of each group, the phrase and the words that most mark it.

    A group that no phrase marks is named by its first words.
    """
    user_words = [entry.split("\t")[0] for entry in tokenizer.user_words]
    sizes, text_words, text_phrases = list(map(len, samples)), [], []
    for text in chain(*samples):
        words, phrases = words_and_phrases(text)
        text_words.append(words.union(filter(text.__contains__, user_words)) - tokenizer.stop_words)
        text_phrases.append(phrases)
    scored = marking_scores(text_words, group_matrix(sizes), least=1)
    best_words = [[word for word, _ in found[:_WORDS]] for found in scored]
    return [
        (name_of(ranked[0], text_phrases) if ranked else ", ".join(best[:2]), best)
        for ranked, best in zip(marking_phrases(text_phrases, sizes), best_words, strict=True)
    ]


def typical_sentences(texts: Sequence[str], vectors: np.ndarray) -> list[str]:
    """The different texts nearest to the group's mean."""
    order = np.argsort(-(vectors @ vectors.mean(axis=0)), kind="stable")
    return list(dict.fromkeys(texts[row] for row in order))[:_SENTENCES]
