"""Fitting and testing many recipes on one trial, each charged what it would cost alone."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import pandas as pd

from korean_cbow.analysis.evaluation import Trial
from korean_cbow.analysis.metrics import answer
from korean_cbow.model.file import save_model
from korean_cbow.model.model import Model
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.training.recipe import Recipe, is_builder
from korean_cbow.training.trainer import Trainer


@dataclass(frozen=True)
class Run:
    """What is kept of a model once it has been tested."""

    recipe: dict[str, Any]  # With the choices left open filled in.
    answers: pd.DataFrame
    fit_seconds: float
    predict_seconds: float
    model_bytes: int


class Bench:
    """Tokenizes once for each tokenizer, and trains vectors once for neighbouring recipes."""

    def __init__(self, trial: Trial) -> None:
        self._test, texts = trial.test, trial.test.text.tolist()
        self._trainer = Trainer(trial.train.text, trial.train.label)
        self._test_tokens = cache(lambda tokenizer: Tokenized.of(texts, tokenizer, True))
        self._seen = trial.seen()
        self._costs: dict[tuple[Any, ...], float] = {}

    def run(self, recipe: Recipe) -> Run:
        shared_seconds = self._prepare(recipe)
        started = perf_counter()
        model = self._trainer.fit(recipe)
        fit_seconds = shared_seconds + perf_counter() - started

        tokenizer, tokens, shared_seconds = model.encoder.tokenizer, None, 0.0
        if model.encoder.words or not tokenizer.keeps_characters:
            shared_seconds = self._cost(("test", tokenizer), lambda: self._test_tokens(tokenizer))
            tokens = self._test_tokens(tokenizer)
        started = perf_counter()
        answers = answer(model, self._test, tokenized=tokens).assign(seen=self._seen)
        predict_seconds = shared_seconds + perf_counter() - started
        return Run(model.recipe, answers, fit_seconds, predict_seconds, _saved_size(model))

    def _prepare(self, recipe: Recipe) -> float:
        """Make what the recipe shares with others, and give the seconds that it took to make."""
        materials, completed = self._trainer.materials, recipe.completed()
        source = completed.word_source
        seconds = self._cost(("file", source), lambda: materials.ready_made(completed))
        suited = self._trainer.suited(recipe)
        tokenizer = suited.tokenizer
        if source is not None or not tokenizer.keeps_characters:
            seconds += self._cost(("tokens", tokenizer), lambda: materials.tokens(tokenizer))
        if is_builder(source):
            seconds += self._cost(("corpus", tokenizer), lambda: materials.corpus(suited, True))
        if source is not None:
            params = repr(None if suited.is_supervised else suited.embedding_params)
            key = (tokenizer, source, params, suited.dim)
            seconds += self._cost(key, lambda: materials.vectors(suited))
        return seconds

    def _cost(self, key: tuple[Any, ...], make: Callable[[], object]) -> float:
        """Call `make`, which remembers its result. The slowest call was the one that worked."""
        started = perf_counter()
        make()
        self._costs[key] = max(self._costs.get(key, 0), perf_counter() - started)
        return self._costs[key]


def _saved_size(model: Model) -> int:
    with TemporaryDirectory() as folder:
        save_model(model, path := Path(folder, "model.kcbow"))
        return path.stat().st_size
