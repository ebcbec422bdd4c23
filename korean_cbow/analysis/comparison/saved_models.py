"""Models that are already trained, as entries of a comparison."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter
from typing import Any

import pandas as pd

from korean_cbow.analysis.comparison.timed_runs import Run, saved_size
from korean_cbow.analysis.evaluation.metrics import answer
from korean_cbow.analysis.evaluation.saved import check_fits, with_seen
from korean_cbow.bundled import SENTIMENT_MODEL, names_bundled
from korean_cbow.model.file import load_model
from korean_cbow.model.model import Model, as_fitted
from korean_cbow.model.restricted import Only, restricted

# Model files or fitted classifiers, or a dict from a name to each.
Models = Iterable[Any] | Mapping[str, Any]


@dataclass(frozen=True)
class SavedModel:
    name: str
    model: Model
    file_bytes: int | None

    def described(self) -> dict[str, Any]:
        return self.model.recipe

    def run(self, test: pd.DataFrame) -> Run:
        check_fits(self.model, test)
        started = perf_counter()
        answers = answer(self.model, test)
        seconds, size = perf_counter() - started, self.file_bytes or saved_size(self.model)
        return Run(self.described(), with_seen(self.model, answers), None, seconds, size)


def saved_models(models: Models, only: Only = None) -> list[SavedModel]:
    if isinstance(models, str) or not isinstance(models, Iterable):
        models = [models]
    if not isinstance(models, Mapping):
        models = dict(zip(_names(given := list(models)), given, strict=True))
    return [_opened(str(name), model, only) for name, model in models.items()]


def _opened(name: str, given: Any, only: Only) -> SavedModel:
    if isinstance(given, SavedModel):
        return given
    if not isinstance(given, str | os.PathLike):
        return SavedModel(name, restricted(as_fitted(given), only), None)
    model, file = load_model(given), SENTIMENT_MODEL if names_bundled(given) else Path(given)
    return SavedModel(name, restricted(model, only), file.stat().st_size)


def _names(models: list[Any]) -> list[str]:
    """With no more of their folders than tells them apart, since a report may be shared."""
    paths = [
        Path(it).parts if isinstance(it, str | os.PathLike) else (f"#{n}",)
        for n, it in enumerate(models, 1)
    ]

    def shortest(path: tuple[str, ...]) -> str:
        others, size = set(paths) - {path}, 1
        while size < len(path) and any(other[-size:] == path[-size:] for other in others):
            size += 1
        return Path(*path[-size:]).as_posix()

    return list(map(shortest, paths))
