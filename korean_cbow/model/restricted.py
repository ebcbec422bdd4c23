"""A model that answers with only some of its labels."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.model.model import Model, Texts

Only = str | Iterable[Any] | None


@dataclass(kw_only=True)
class Restricted(Model):
    whole: Model
    numbers: np.ndarray  # (labels,): their places among the whole model's

    fused = None  # The whole model has the kernel.

    def prepared(self) -> Self:
        self.whole.prepared()
        return self

    @property
    def is_quick(self) -> bool:
        return self.whole.is_quick

    def contrast(self, vector: np.ndarray, label: int, rival: int | None) -> np.ndarray:
        other = None if rival is None else self.numbers[rival]
        return self.whole.contrast(vector, self.numbers[label], other)

    def _probabilities(self, texts: Texts) -> tuple[np.ndarray, np.ndarray]:
        probabilities, evidence = self.whole._probabilities(texts)
        kept = probabilities[:, self.numbers]
        if not self.multi_label:
            kept += 1e-300  # A text that was corrected to another label has only zeros here.
            kept /= kept.sum(axis=1, keepdims=True)
        return kept, evidence


def restricted(model: Model, only: Only) -> Model:
    """The model with only these labels, in its own order; with None, as it is."""
    if only is None:
        return model
    names, whole = [model.labels[number] for number in label_numbers(model, only)], whole_of(model)
    numbers = np.sort([whole.labels.index(name) for name in names])
    if len(numbers) == len(whole.labels):
        return whole
    confidence, priors = whole.confidence, whole.priors[numbers]
    by_label = {"thresholds": confidence.thresholds, "boosts": confidence.boosts}
    kept: dict[str, Any] = {k: v[numbers] for k, v in by_label.items() if v is not None}
    own = {
        "labels": [whole.labels[number] for number in numbers],
        "phrases": [whole.phrases[number] for number in numbers],
        "priors": priors if whole.multi_label else priors / (priors.sum() or 1),
        "confidence": replace(confidence, **kept),
    }
    shared = {each.name: getattr(whole, each.name) for each in fields(Model) if each.init}
    return Restricted(**shared | own, whole=whole, numbers=numbers)


def whole_of(model: Model) -> Model:
    return model.whole if isinstance(model, Restricted) else model


def label_numbers(model: Model, only: Any) -> list[int]:
    """Those of the labels in `only`, in its order. Commas part a string that is itself no label."""
    names = {str(label) for label in model.labels}
    wanted = [
        piece
        for item in map(str, [only] if isinstance(only, str) or not np.iterable(only) else only)
        for piece in ([item] if item in names else map(str.strip, item.split(",")))
    ]
    numbers = list(dict.fromkeys(map(model.label_number, wanted)))
    if len(numbers) < (least := 1 if model.multi_label else 2):
        raise InputError("{option.only} must name at least {n} of the model's labels.", n=least)
    return numbers
