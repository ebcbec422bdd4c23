"""Training on one part of the examples and testing on another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from korean_cbow.analysis.metrics import Evaluation, answer
from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.text.normalize import normalize_all
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.splits import range_splits, shuffled_places
from korean_cbow.training.targets import Targets
from korean_cbow.training.trainer import Trainer, check_label_count

TEST_SHARE = 0.2
_MOST_FOLDS = 100


class Trial(NamedTuple):
    """Two tables of `text` and `label`."""

    train: pd.DataFrame
    test: pd.DataFrame


def text_keys(texts: Sequence[str]) -> list[str]:
    """Equal for texts that differ only in spacing, case or Unicode form."""
    return [text.replace(" ", "").lower() for text in normalize_all(texts)]


def split_examples(
    examples: pd.DataFrame, folds: int | None = None, random_state: int | None = None
) -> list[Trial]:
    """One stratified fifth held out, or each of `folds` parts in turn. No text is on both sides."""
    if folds is not None and not 2 <= folds <= min(_MOST_FOLDS, len(examples)):
        most = min(_MOST_FOLDS, len(examples))
        raise InputError(f"folds must be from 2 to {most} for these examples, not {folds}.")
    targets = Targets.of(examples.label)
    check_label_count(targets)
    places = shuffled_places(text_keys(examples.text.tolist()), targets.strata, random_state)
    if folds:
        edges = np.linspace(0, 1, folds + 1)
    else:  # Even the smallest file gives a text to test on.
        edges = np.array([0, max(TEST_SHARE, places.min() + 1e-9)])
    splits = range_splits(places, edges)
    if not splits:
        raise InputError("There are too few different texts to hold any out. Add some, or --test.")
    if any(len(set(targets[rest].matrix.indices)) < 2 for rest, _ in splits):
        raise InputError(
            "Holding texts out would leave one label to train on. Add some, or --test."
        )
    return [Trial(examples.iloc[rest], examples.iloc[held]) for rest, held in splits]


def evaluate_recipe(
    recipe: Recipe, trials: Sequence[Trial], min_probability: float = 0.0
) -> tuple[Evaluation, Model]:
    """The answers of all the trials together, and the last trial's model."""
    answers = []
    for train, test in trials:
        model = Trainer(train.text, train.label).fit(recipe)
        answers.append(answer(model, test, min_probability))
    return Evaluation(pd.concat(answers)), model
