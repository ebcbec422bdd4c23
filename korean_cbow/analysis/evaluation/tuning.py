"""Searching for a better recipe within a time budget, on the training data alone."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from korean_cbow.analysis.evaluation import split_examples
from korean_cbow.analysis.evaluation.metrics import Evaluation, answer
from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.progress import progress
from korean_cbow.training.plan import Plan
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.trainer import Trainer

DEFAULT_SECONDS = 60.0
_TEXTS_FOR_ONE_SPLIT = 10_000
_FOLDS = 3
_FINAL_RUN = 1.6  # Training on every text, beside one trial on a split.

# The values to try for each supervised parameter, and for the recipe's own choices.
_SUPERVISED_VALUES: dict[str, list[Any]] = {
    "learning_rate": [0.3, 0.6, 1.2, 2.5],
    "dropout": [0.2, 0.5, 0.7],
    "jamo": [0, 4, 6],
    "syllables": [2, 3, 4, 5],
    "affixes": [0, 2, 4],
    "pairs": [0, 2, 4],
    "min_count": [1, 2, 3],
    "epochs": [5, 10, 25],
}
_WORD_VECTOR_VALUES: dict[str, list[Any]] = {
    "references": ["sentences", "prototypes"],
    "weighting": ["sif", "sum", "label"],
    "remove_component": [False, True],
}


@dataclass(frozen=True)
class Tuned:
    model: Model  # The best recipe, trained on all the examples.
    recipe: Recipe
    trials: pd.DataFrame  # `changes`, `score`, `seconds` and whether the search `kept` them.
    metric: str


def tune(examples: pd.DataFrame, start: Recipe, seconds: float = DEFAULT_SECONDS) -> Tuned:
    """Change one open choice at a time, keeping each change that gains more than chance would.

    What `start` sets stays. `seconds` covers the final training too, but `start` is always tried.
    """
    if not 0 < seconds < float("inf"):
        raise InputError("The time budget must be above 0 seconds, not {x}.", x=seconds)
    deadline = time.monotonic() + seconds
    size = int(examples.label.count())
    folds = None if size >= _TEXTS_FOR_ONE_SPLIT else min(_FOLDS, size)
    trials = split_examples(examples, folds, start.random_state)
    trainers = [Trainer(train.text, train.label) for train, _ in trials]
    final = Trainer(examples.text, examples.label)
    metric = "macro_f1" if final.targets.multi_label else "accuracy"
    best = replace(start, preset=final.plan(start).preset)  # As for all the texts, not a split.
    rows: list[dict[str, Any]] = []

    def run(recipe: Recipe, changes: str) -> Evaluation:
        started = time.monotonic()
        pairs = zip(trainers, trials, strict=True)
        result = Evaluation(pd.concat(answer(one.fit(recipe), test) for one, (_, test) in pairs))
        took = time.monotonic() - started
        rows.append({"changes": changes, "score": getattr(result, metric), "seconds": took})
        advance(took)
        return result

    with progress("Tuning", seconds) as advance:
        leader, tried = run(best, "(start)"), [final.plan(best)]
        rows[-1]["kept"] = kept_any = True
        while kept_any:
            kept_any = False
            for name, value in _changes(start):
                candidate = _changed(best, name, value)
                if (plan := final.plan(candidate)) in tried:
                    continue
                # Time enough to try it, and then to train the costlier of it and the best.
                pace = median(
                    row["seconds"] / _work(each) for row, each in zip(rows, tried, strict=True)
                )
                last = max(_work(plan), _work(final.plan(best))) * _FINAL_RUN / len(trials)
                if time.monotonic() + pace * (_work(plan) + last) > deadline:
                    continue
                tried.append(plan)
                result = run(candidate, f"{name}={value}")
                rows[-1]["kept"] = _beats(result, leader, metric)
                if rows[-1]["kept"]:
                    best, leader, kept_any = candidate, result, True
    return Tuned(final.fit(best), best, pd.DataFrame(rows), metric)


def _work(plan: Plan) -> float:
    return sum(fitter.cost for fitter in plan.fitters)


def _changes(start: Recipe) -> Iterator[tuple[str, Any]]:
    """The choices that the user left open, the likeliest gains first."""
    if not start.is_supervised:
        fixed: dict[str, Any] = {
            "references": start.n_neighbors,
            "weighting": start.sif_a or start.fixed_part,
            "remove_component": start.fixed_part,
        }
        for name, values in _WORD_VECTOR_VALUES.items():
            if not (getattr(start, name) or fixed.get(name)):
                yield from ((name, value) for value in values)
        return
    if start.preset is None:
        yield from (("preset", value) for value in ("accurate", "standard", "fast"))
    for name, values in _SUPERVISED_VALUES.items():
        if name not in (start.embedding_params or {}):
            yield from ((name, value) for value in values)


def _changed(recipe: Recipe, name: str, value: Any) -> Recipe:
    if name in _SUPERVISED_VALUES:
        return replace(recipe, embedding_params={**(recipe.embedding_params or {}), name: value})
    return replace(recipe, **{name: value})


def _beats(result: Evaluation, leader: Evaluation, metric: str) -> bool:
    """By a standard error of the paired difference, so that the search does not chase noise."""
    gain = getattr(result, metric) - getattr(leader, metric)
    if metric == "macro_f1":
        return bool(gain > 0.1 / np.sqrt(result.total))
    differing = (result.answers.correct.to_numpy() != leader.answers.correct.to_numpy()).sum()
    return bool(gain > np.sqrt(differing) / result.total)
