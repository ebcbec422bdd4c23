"""Searching for a better recipe within a time budget, on the training data alone."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import ceil
from statistics import median
from typing import Any

import numpy as np
import pandas as pd

from korean_cbow.analysis.evaluation import TEST_SHARE, split_examples
from korean_cbow.analysis.evaluation.metrics import Evaluation, answer
from korean_cbow.errors import InputError, warn
from korean_cbow.messages import Message
from korean_cbow.model.model import Model
from korean_cbow.progress import progress
from korean_cbow.training.plan import Plan
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.trainer import Trainer

DEFAULT_SECONDS = 60.0
_TEXTS_FOR_ONE_SPLIT = 10_000
_FOLDS = 3
_MARGIN = 1.25  # On the time that the final training should take.
_USABLE_SHARE = 0.95  # The rest is for saving the model.
_START = "(start)"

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


def tune(
    examples: pd.DataFrame,
    start: Recipe,
    seconds: float = DEFAULT_SECONDS,
    *,
    spent: float = 0.0,
    notify: Callable[[Message], None] = warn,
) -> Tuned:
    """Change one open choice at a time, keeping each change that gains more than chance would.

    What `start` sets stays. `seconds` covers the final training too, and the time already `spent`.
    If they are too few for a search, it says so as soon as it knows, and trains `start`.
    """
    if not 0 < seconds < float("inf"):
        raise InputError("The time budget must be above 0 seconds, not {x}.", x=seconds)
    began = time.monotonic() - spent
    deadline = began + _USABLE_SHARE * seconds
    final = Trainer(examples.text, examples.label)
    size, metric = len(final.targets), "macro_f1" if final.targets.multi_label else "accuracy"
    best = replace(start, preset=final.plan(start).preset)  # As for all the texts, not a split.
    folds = None if size >= _TEXTS_FOR_ONE_SPLIT else min(_FOLDS, size)
    fits_a_trial = folds - 1 if folds else 1 - TEST_SHARE

    def has_no_time(fit_seconds: float, fits_left: int) -> bool:
        """For so many trainings, then the least search: two trials and one more training."""
        alone = time.monotonic() + fits_left * fit_seconds
        searched = alone + (2 * fits_a_trial + _MARGIN) * fit_seconds
        if searched > deadline:
            message = Message(
                "{budget:g} seconds are too few for a search, so the starting recipe is trained as "
                "it is. That alone takes about {alone:,} seconds. To search, set {option.seconds} "
                "to {enough:,} or more.",
                budget=seconds,
                alone=ceil(alone - began),
                enough=ceil(2 * (searched - began)),
            )
            notify(message)
        return searched > deadline

    # The start is trained first: then there is a model to give, and its time is known exactly.
    is_hopeless, started = has_no_time(final.expected_seconds(best), 1), time.monotonic()
    model, first_plan = final.fit(best), final.plan(best)
    fit_seconds = time.monotonic() - started
    if is_hopeless or has_no_time(fit_seconds, 0):
        score = model.held_out[metric] if model.held_out else None
        row = {"changes": _START, "score": score, "seconds": fit_seconds, "kept": True}
        return Tuned(model, best, pd.DataFrame([row]), metric)

    trials = split_examples(examples, folds, start.random_state)
    trainers = [Trainer(train.text, train.label) for train, _ in trials]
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
        leader, tried = run(best, _START), [first_plan]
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
                most = max(_work(plan), _work(final.plan(best)))
                last = _MARGIN * fit_seconds * most / _work(first_plan)
                if time.monotonic() + pace * _work(plan) + last > deadline:
                    continue
                tried.append(plan)
                result = run(candidate, f"{name}={value}")
                rows[-1]["kept"] = _beats(result, leader, metric)
                if rows[-1]["kept"]:
                    best, leader, kept_any = candidate, result, True
    model = model if final.plan(best) == first_plan else final.fit(best)
    return Tuned(model, best, pd.DataFrame(rows), metric)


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
