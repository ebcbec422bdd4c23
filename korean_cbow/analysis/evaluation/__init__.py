"""Training on one part of the examples and testing on another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from korean_cbow.analysis.evaluation.metrics import Evaluation, answer
from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.model.restricted import Only, restricted
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.splits import range_splits, split_keys
from korean_cbow.training.targets import Targets, check_label_count
from korean_cbow.training.trainer import Trainer

TEST_SHARE = 0.2
_MOST_FOLDS = 100


class Trial(NamedTuple):
    """Two tables of `text` and `label`."""

    train: pd.DataFrame
    test: pd.DataFrame

    @classmethod
    def of(cls, train: pd.DataFrame, test: pd.DataFrame) -> "Trial":
        """Without the unlabelled training rows that would give test texts away."""
        if (blank := train.label.isna()).any():
            train = train[~(blank & cls(test, train).seen())]
        return cls(train, test)

    @classmethod
    def of_test(cls, examples: pd.DataFrame) -> "Trial":
        """With nothing to train on, for models that are already trained."""
        return cls(examples[:0], examples.dropna(subset="label"))

    def overlap(self) -> np.ndarray:
        """For each test text, the position of its first near copy in training, or -1."""
        size = len(self.train)
        firsts = near_copy_groups([*self.train.text.tolist(), *self.test.text.tolist()])[size:]
        return np.where(firsts < size, firsts, -1)

    def seen(self) -> np.ndarray:
        return self.overlap() >= 0


class _HeldOut(Trial):
    """A split that kept near copies together, so there are none to look for."""

    def overlap(self) -> np.ndarray:
        return np.full(len(self.test), -1)


def split_examples(
    examples: pd.DataFrame, folds: int | None = None, random_state: int | None = None
) -> list[Trial]:
    """One stratified fifth held out, or each of `folds` parts in turn; near copies go together.

    Rows with no label are for training, unless they are near copies of held-out texts.
    """
    targets = Targets.of(examples.label)
    most = min(_MOST_FOLDS, int(targets.labelled.sum()))
    if folds is not None and not 2 <= folds <= most:
        raise InputError("{option.folds} must be from 2 to {most}, not {n}.", most=most, n=folds)
    check_label_count(targets)
    order, size = np.argsort(~targets.labelled, kind="stable"), targets.labelled.sum()
    examples, targets = examples.iloc[order], targets[order[:size]]
    groups = near_copy_groups(examples.text.tolist())
    keys = split_keys(groups[:size], targets.strata, random_state)
    if folds:
        edges = np.linspace(0, 1, folds + 1)
    else:  # Even the smallest file gives a text to test on.
        edges = np.array([0, max(TEST_SHARE, keys.min() + 1e-9)])
    splits = range_splits(keys, edges)
    if not splits:
        raise InputError("There are too few different texts to hold any out. Add some.")
    if any(len(set(targets[rest].matrix.indices)) < 2 for rest, _ in splits):
        raise InputError("Holding texts out would leave one label to train on. Add some.")
    return [
        _HeldOut(examples[~np.isin(groups, groups[held])], examples.iloc[held])
        for _, held in splits
    ]


def evaluate_recipe(
    recipe: Recipe, trials: Sequence[Trial], min_probability: float = 0.0, only: Only = None
) -> tuple[Evaluation, Model]:
    """The answers of all the trials together, and the last trial's model."""
    answers = []
    for trial in trials:
        model = restricted(Trainer(trial.train.text, trial.train.label).fit(recipe), only)
        answers.append(answer(model, trial.test, min_probability).assign(seen=trial.seen()))
    return Evaluation(pd.concat(answers)), model
