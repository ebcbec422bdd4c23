"""A model from no labels: only their names, any keywords, and unlabelled texts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import softmax

from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.search.exact import unit_rows
from korean_cbow.sentences.centring import Centred
from korean_cbow.sentences.parts.pretrained_sum import table_vectors
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.trainer import Trainer

_MOST_TEXTS, _MOST_CELLS = 10_000, 2_000_000
# Chosen on the training pool of stylekqc.
_STEPS, _SHARPNESS = 3, 20.0
_PULL = 0.6  # Of the names, against the texts that a label has gathered.
_HOLDS_KEYWORD = 0.2  # Added to the cosine.
_SURE_SHARE = 0.6  # Of a label's texts, those that the model is trained on.
_CENTRING_TEXTS = 20  # The mean of fewer would be one of the topics.


def fit_from_keywords(
    keywords: Mapping[str, Sequence[str]], texts: Sequence[str], recipe: Recipe
) -> Model:
    """An ordinary model, of the texts that lie nearest to each label's words."""
    if len(keywords) < 2:
        raise InputError("Training needs at least two labels, not one class: {x}.", x=[*keywords])
    words = {label: list(dict.fromkeys([label, *given])) for label, given in keywords.items()}
    examples = [(word, label) for label, own in words.items() for word in own]
    if texts := [text for text in dict.fromkeys(texts) if text.strip()]:
        most = min(_MOST_TEXTS, _MOST_CELLS // len(words))
        texts = texts[:: 1 + len(texts) // most]
        for label, rows in zip(words, _surest(list(words.values()), texts), strict=True):
            examples += [(texts[row], label) for row in rows]
    model = Trainer(*map(list, zip(*examples, strict=True))).fit(recipe)
    # Its held-out texts were labelled by itself, so they cannot show how often it is right.
    return replace(model, choices=model.choices | {"calibrated": False})


def _surest(words: list[list[str]], texts: list[str]) -> list[list[int]]:
    """Each label's texts, by soft k-means whose centres are pulled back toward its words."""
    vectors = Centred(table_vectors(texts), _CENTRING_TEXTS).vectors
    names = np.array([unit_rows(table_vectors(own)).mean(axis=0) for own in words])
    names = centres = unit_rows(unit_rows(names) - unit_rows(names).mean(axis=0) / 2)
    lowered = [text.casefold() for text in texts]
    holds = np.array(
        [[any(map(text.__contains__, own)) for text in lowered] for own in _lowered(words)]
    ).T
    for _ in range(_STEPS):
        scores = vectors @ centres.T + _HOLDS_KEYWORD * holds
        gathered = unit_rows(softmax(_SHARPNESS * scores, axis=1).T @ vectors)
        centres = unit_rows(_PULL * names + (1 - _PULL) * gathered)
    runner_up, best = np.sort(scores, axis=1)[:, -2:].T
    order, nearest = np.argsort(runner_up - best, kind="stable"), scores.argmax(axis=1)
    own = (order[nearest[order] == label] for label in range(len(words)))
    return [rows[: round(_SURE_SHARE * len(rows))].tolist() for rows in own]


def _lowered(words: list[list[str]]) -> list[list[str]]:
    return [[word.casefold() for word in own] for own in words]
