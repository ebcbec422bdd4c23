"""Labelled data of any size, text length and label count, spliced from NSMC's training reviews."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.public_sets import nsmc


class Shape(NamedTuple):
    rows: int
    labels: int = 2
    reviews_a_text: int = 1


def spliced(shape: Shape) -> pd.DataFrame:
    """Past NSMC's size, a text is halves of two reviews, so that new n-grams keep coming.

    More than two labels are made up, each marked by a word of its own in most of its texts.
    """
    texts, labels = (np.array(column, object) for column in nsmc()[:2])
    rng, count = np.random.default_rng(0), shape.rows * shape.reviews_a_text
    by_label = np.argsort(labels, kind="stable")
    picks = (
        rng.permutation(len(texts))[:count]
        if count <= len(texts)
        else rng.integers(len(texts), size=count)
    )
    picks = np.sort(picks)  # So that the reviews joined below share a label.
    first, second = texts[by_label[picks]], texts[by_label[np.roll(picks, 37)]]
    if count > len(texts):
        first = np.array(
            [a[: len(a) // 2] + b[len(b) // 2 :] for a, b in zip(first, second, strict=True)],
            object,
        )
    table = pd.DataFrame(
        {
            "text": list(map(" ".join, first.reshape(shape.rows, -1))),
            "label": labels[by_label[picks[:: shape.reviews_a_text]]],
        }
    )
    if shape.labels > 2:
        marks = np.array(
            ["".join(map(chr, codes)) for codes in rng.integers(0xAC00, 0xD7A4, (shape.labels, 2))]
        )
        table["label"] = marks[rng.integers(shape.labels, size=shape.rows)]
        table["text"] += np.where(rng.random(shape.rows) < 0.8, " " + table.label, "")
    return table.sample(frac=1, random_state=0, ignore_index=True)
