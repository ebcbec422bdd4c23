"""How good the answers' model is, and which answers may be slips."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
from scipy.special import betaincinv

from korean_cbow.labelling.record import Answer
from korean_cbow.model.model import Model
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.trainer import Trainer

LEAST_CHECKS = 5
_CHECKS_FOR_A_TREND = 15
_FOLDS, _MANY_ANSWERS = 5, 5_000  # From so many, three folds do.
_WORTHWHILE_GAIN = 0.015  # In the mean probability of the right answer, for twice the labels.


@dataclass(frozen=True)
class Assessment:
    """From the checks alone, since the other texts were chosen for being hard."""

    checks: int = 0
    accuracy: float | None = None
    interval: tuple[float, float] | None = None
    still_helps: bool | None = None  # Whether the later half of the answers did.
    baseline: float | None = None  # The accuracy of always giving their commonest answer.
    # By text, from a model that never saw it: its answer, and its probability for the user's.
    second_opinions: dict[str, tuple[list[str], float]] = field(default_factory=dict, repr=False)


def fit_answers(answers: Sequence[Answer], multi_label: bool) -> Model | None:
    """None until they hold two labels."""
    if len({label for each in answers for label in each.labels or ()}) < 2:
        return None
    labels = [
        each.labels if multi_label else next(iter(each.labels or ()), None) for each in answers
    ]
    return Trainer([each.text for each in answers], labels).fit(Recipe())


def assess(
    answers: Sequence[Answer], multi_label: bool, between_fits: Callable[[], None] = lambda: None
) -> Assessment:
    """By cross-validation, so no text is scored by a model that learned from it or a near copy."""
    count = _FOLDS if len(answers) < _MANY_ANSWERS else 3
    groups = near_copy_groups([it.text for it in answers])
    is_check = np.array([each.is_check for each in answers], bool)

    def folds(scored: np.ndarray) -> Iterator[tuple[list[Answer], list[Answer], Model]]:
        """Some of the `scored` answers, the rest of all, and a model of those."""
        own = np.unique(groups[scored])
        for fold in range(min(count, len(own))):
            between_fits()
            is_held = np.isin(groups, own[fold::count])
            rest = list(compress(answers, ~is_held))
            if model := fit_answers(rest, multi_label):
                yield list(compress(answers, is_held & scored)), rest, model

    opinions: dict[str, tuple[list[str], float]] = {}
    for held, _, model in folds(np.ones(len(answers), bool)):
        opinions |= zip((each.text for each in held), _opinions(model, held), strict=True)
    # The checks have folds of their own, whose models lack few answers and so are not much worse.
    rights, gains, given = list[bool](), list[float](), Counter[frozenset[str]]()
    for held, rest, model in folds(is_check):
        found = list(_opinions(model, held))
        rights += [set(a) == set(b.labels or ()) for (a, _), b in zip(found, held, strict=True)]
        given.update(frozenset(each.labels or ()) for each in held)
        has_trend = is_check.sum() >= _CHECKS_FOR_A_TREND
        if has_trend and (earlier := fit_answers(rest[: len(rest) // 2], multi_label)):
            gains += [a[1] - b[1] for a, b in zip(found, _opinions(earlier, held), strict=True)]
    if len(rights) < LEAST_CHECKS:
        return Assessment(len(rights), second_opinions=opinions)
    accuracy, baseline = sum(rights) / len(rights), max(given.values()) / len(rights)
    helps = bool(np.mean(gains) > _WORTHWHILE_GAIN) if gains else None
    interval = _exact_interval(sum(rights), len(rights))
    return Assessment(len(rights), accuracy, interval, helps, baseline, opinions)


def _exact_interval(right: int, total: int) -> tuple[float, float]:
    """Clopper and Pearson's, at 95%. With ten or so checks, Wilson's covered too seldom."""
    low = betaincinv(right, total - right + 1, 0.025) if right else 0
    high = betaincinv(right + 1, total - right, 0.975) if right < total else 1
    return float(low), float(high)


def _opinions(model: Model, answers: Sequence[Answer]) -> Iterator[tuple[list[str], float]]:
    texts, labels = [each.text for each in answers], np.array(model.labels, object)
    by_text, evidence = model.probabilities(texts)
    rows = zip(answers, model.confidence.decide(by_text, evidence), by_text, strict=True)
    for answer, decided, probabilities in rows:
        is_given = np.isin(labels, answer.labels or [])
        if model.multi_label:
            agreement = np.where(is_given, probabilities, 1 - probabilities)
            yield labels[decided].tolist(), float(agreement.min())
        else:
            yield [labels[decided]], float(probabilities[is_given].sum())
