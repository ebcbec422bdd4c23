"""Cutting the sources into short, distinct texts, none of them a test text."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from korean_cbow.text.copies import near_copy_groups
from korean_cbow.text.normalize import mask_long_numbers, normalize_all
from pretrain.sources import benchmark_test_texts, training_texts

_LONGEST = 120  # Characters. Users' texts are short, and a sum says little of a long one.
_SENTENCE_END = re.compile(r"(?<=[.!?~]) |(?<=[다요][.!?])")
_KOREAN = re.compile("[가-힣].*[가-힣]")


def pieces(texts: Iterable[str]) -> list[str]:
    """Short texts whole, and the sentences of long ones."""
    cut = (_SENTENCE_END.split(text) if len(text) > _LONGEST else [text] for text in texts)
    return [piece.strip() for each in cut for piece in each]


def is_clear(texts: Sequence[str], test_texts: Sequence[str]) -> np.ndarray:
    """Whether each text is the first of its near copies, and no near copy of a test text or of a
    piece of one."""
    banned = [*test_texts, *pieces(normalize_all(test_texts))]
    groups = near_copy_groups([*banned, *texts])[len(banned) :]
    return groups == len(banned) + np.arange(len(texts))


def cleaned(texts: Sequence[str], test_texts: Sequence[str]) -> list[str]:
    """The filter sees the texts whole, and then again as pieces."""
    for step in (normalize_all, pieces):
        texts = step(texts)
        texts = [
            text for text, clear in zip(texts, is_clear(texts, test_texts), strict=True) if clear
        ]
    return [
        mask_long_numbers(text)
        for text in texts
        if len(text) <= 2 * _LONGEST and _KOREAN.search(text)
    ]


def build_corpus(wikipedia: Path | None, seed: int) -> pd.DataFrame:
    """Columns `source` and `text`, shuffled."""
    test_texts = benchmark_test_texts()
    tables = [
        pd.DataFrame({"source": source, "text": cleaned(texts, test_texts)})
        for source, texts in training_texts(wikipedia)
    ]
    return pd.concat(tables).sample(frac=1, random_state=seed, ignore_index=True)


def drawn(corpus: pd.DataFrame, shares: dict[str, float], count: int) -> np.ndarray:
    """Rows of the corpus, with the sources in these shares for as long as each lasts.

    A larger count gives the same rows first.
    """
    due = (corpus.groupby("source").cumcount() + 1) / corpus.source.map(shares)
    return np.argsort(due.to_numpy(float), kind="stable")[:count]
