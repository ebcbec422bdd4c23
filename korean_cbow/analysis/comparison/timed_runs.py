"""Fitting and testing many recipes on one trial, each charged what it would cost alone."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import pandas as pd

from korean_cbow.analysis.evaluation import Trial
from korean_cbow.analysis.evaluation.metrics import answer
from korean_cbow.model.file import save_model
from korean_cbow.model.model import Model
from korean_cbow.training.fit_cache import FitCache, Made
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.trainer import Trainer


@dataclass(frozen=True)
class Run:
    """What is kept of a model once it has been tested."""

    recipe: dict[str, Any]  # With the choices left open filled in.
    answers: pd.DataFrame
    fit_seconds: float | None  # None for a saved model.
    predict_seconds: float
    model_bytes: int


class TimedRuns:
    """Tokenizes once for each tokenizer, and trains vectors once for neighbouring recipes."""

    def __init__(self, trial: Trial) -> None:
        self._trainer = Trainer(trial.train.text, trial.train.label)
        self._test, self._seen = trial.test, trial.seen()
        self._test_cache = FitCache(trial.test.text.tolist())

    def run(self, recipe: Recipe) -> Run:
        def test() -> pd.DataFrame:
            tokens = self._test_cache.tokens(model.encoder.tokenizer, model.encoder.needs_tokens)
            return answer(model, self._test, tokenized=tokens).assign(seen=self._seen)

        model, fit_seconds = _timed(self._trainer.cache, lambda: self._trainer.fit(recipe))
        answers, predict_seconds = _timed(self._test_cache, test)
        return Run(model.recipe, answers, fit_seconds, predict_seconds, saved_size(model))


def _timed(cache: FitCache, work: Callable[[], Made]) -> tuple[Made, float]:
    """The result, and the seconds that it would have taken with an empty cache."""
    cache.saved_seconds.clear()
    started = perf_counter()
    return work(), perf_counter() - started + sum(cache.saved_seconds.values())


def saved_size(model: Model) -> int:
    with TemporaryDirectory() as folder:
        save_model(model, path := Path(folder, "model.kcbow"))
        return path.stat().st_size
