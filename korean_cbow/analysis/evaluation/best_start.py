"""Whether to go on from a ready-made model or to start from nothing."""

from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from korean_cbow.analysis.evaluation import split_examples
from korean_cbow.analysis.evaluation.metrics import Evaluation, answer
from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.model.restricted import restricted
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.targets import Targets
from korean_cbow.training.trainer import Trainer
from korean_cbow.training.update import updated

_FOLDS, _TEXTS_FOR_ONE_SPLIT = 5, 5_000


class Start(NamedTuple):
    model: Model  # Trained on every example.
    is_update: bool
    # Held-out macro F1 as an update and from nothing; None if they could not be compared.
    scores: tuple[float, float] | None = None


def best_start(ready_made: Model, examples: pd.DataFrame) -> Start:
    """The start that does better on held-out examples; of equals, the ready-made one.

    The model drops those of its labels that the examples lack, if they have two of the others.
    """

    def update(rows: pd.DataFrame) -> Model:
        return updated(ready_made, rows.text, rows.label, known=targets.labels)

    def fresh(rows: pd.DataFrame) -> Model:
        return Trainer(rows.text, rows.label).fit(Recipe())

    def score(train: Callable[[pd.DataFrame], Model]) -> float:
        answers = pd.concat(answer(train(rest), held) for rest, held in trials)
        by_label = Evaluation(answers).per_label
        return float(by_label.f1[by_label.support > 0].mean())

    targets = Targets.of(examples.label)
    size = int(targets.labelled.sum())
    is_unrelated = len(targets.labels) > 1 and set(targets.labels).isdisjoint(ready_made.labels)
    if is_unrelated or targets.multi_label != ready_made.multi_label:
        return Start(fresh(examples), False)
    if len(shared := [label for label in ready_made.labels if label in targets.labels]) > 1:
        ready_made = restricted(ready_made, shared)
    try:
        folds = min(_FOLDS, size) if size < _TEXTS_FOR_ONE_SPLIT else None
        trials = split_examples(examples, folds)
    except InputError:  # One label, or a handful of texts: too little to start from nothing.
        return Start(update(examples), True)
    scores = score(update), score(fresh)
    is_update = scores[0] >= scores[1]
    return Start((update if is_update else fresh)(examples), is_update, scores)
