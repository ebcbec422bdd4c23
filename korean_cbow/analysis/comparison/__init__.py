"""Ranking recipes and saved models on the same test texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean
from typing import Any

import pandas as pd

from korean_cbow.analysis.comparison.saved_models import Models, SavedModel, saved_models
from korean_cbow.analysis.comparison.significance import paired_p_value
from korean_cbow.analysis.comparison.timed_runs import Run, TimedRuns
from korean_cbow.analysis.evaluation import Trial
from korean_cbow.analysis.evaluation.metrics import Evaluation
from korean_cbow.analysis.evaluation.saved import label_warnings, leak_warnings
from korean_cbow.analysis.intervals import LEVEL
from korean_cbow.errors import InputError
from korean_cbow.messages import Message
from korean_cbow.model.restricted import Only
from korean_cbow.training.recipe import Recipe

_NAMES = ("tokenizer", "embedding", "weighting")
_CHOSEN = ("sif_a", "n_neighbors", "coverage")
_COLUMNS = (
    *("rank", *_NAMES, "accuracy", "accuracy_low", "accuracy_high", "macro_f1"),
    *("p_value", "significant", *_CHOSEN, "fit_seconds", "predict_seconds", "model_bytes", "error"),
    *("baseline_accuracy", "accuracy_without_overlap", "model", "warning"),
)


@dataclass
class Entry:
    """A recipe or a saved model, and its run on each trial or why it failed."""

    recipe: Recipe | SavedModel
    runs: list[Run] = field(default_factory=list)
    error: Message | None = None

    @property
    def saved(self) -> SavedModel | None:
        return self.recipe if isinstance(self.recipe, SavedModel) else None

    @property
    def described(self) -> dict[str, Any]:
        recipe = self.runs[-1].recipe if self.runs else self.recipe.described()
        return recipe | {"model": self.saved and self.saved.name}

    @property
    def name(self) -> str:
        return self.described["model"] or " / ".join(filter(None, map(self.described.get, _NAMES)))

    @property
    def warning(self) -> str | None:
        """Why a saved model's score may not be comparable with the others."""
        if self.saved is None:
            return None
        tested = self.saved.model, self.evaluation
        return " ".join(map(str, [*leak_warnings(*tested), *label_warnings(*tested)])) or None

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(pd.concat([run.answers for run in self.runs]))

    @property
    def merit(self) -> tuple[float, float]:
        """Few texts get exactly their set of labels, so multi-label recipes rank by macro F1."""
        accuracy, macro_f1 = self.evaluation.accuracy, self.evaluation.macro_f1
        return (macro_f1, accuracy) if self.evaluation.multi_label else (accuracy, macro_f1)


@dataclass
class Comparison:
    ranked: list[Entry]  # The best first.
    failed: list[Entry]
    interrupted: bool

    @property
    def has_saved_models(self) -> bool:
        return any(entry.saved for entry in self.ranked)

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        """JSON values with the same keys for every recipe; the failed ones come last."""
        rows = [self._figures(rank, entry) for rank, entry in enumerate(self.ranked, 1)]
        for entry in self.failed:
            names = {name: entry.described[name] for name in (*_NAMES, "model")}
            rows.append(names | {"error": str(entry.error)})
        return [{name: row.get(name) for name in _COLUMNS} for row in rows]

    def table(self) -> pd.DataFrame:
        whole = dict.fromkeys(["rank", "n_neighbors", "model_bytes"], "Int64")
        return pd.DataFrame(self.rows).astype(whole)

    def _figures(self, rank: int, entry: Entry) -> dict[str, Any]:
        evaluation, best = entry.evaluation, self.ranked[0].evaluation
        p_value = None if rank == 1 else paired_p_value(best, evaluation, len(self.ranked))
        low, high = evaluation.interval
        fits = [run.fit_seconds for run in entry.runs if run.fit_seconds is not None]
        return entry.described | {
            "rank": rank,
            "accuracy": evaluation.accuracy,
            "accuracy_low": low,
            "accuracy_high": high,
            "macro_f1": evaluation.macro_f1,
            "baseline_accuracy": evaluation.baseline.accuracy,
            "accuracy_without_overlap": evaluation.accuracy_without_overlap,
            "p_value": p_value,
            "significant": None if p_value is None else p_value < LEVEL,
            "fit_seconds": fmean(fits) if fits else None,
            "predict_seconds": fmean(run.predict_seconds for run in entry.runs),
            "model_bytes": entry.runs[-1].model_bytes,
            "warning": entry.warning,
        }


def compare_recipes(
    recipes: Sequence[Recipe],
    trials: Sequence[Trial],
    notify: Callable[[str], None] = lambda message: None,
    *,
    models: Models = (),
    only: Only = None,
) -> Comparison:
    """Fit and test each recipe, one model at a time. A failure or Ctrl-C keeps what is done.

    `models` are tested as they are, on the same texts: model files or fitted classifiers, in a
    list or by name in a dict. `only` restricts their labels.
    """
    entries = [*map(Entry, saved_models(models, only)), *map(Entry, recipes)]
    if not (entries and trials):
        raise InputError("A comparison needs at least one recipe and one trial.")
    finished_trials = 0
    try:
        for trial in trials:
            runs = TimedRuns(trial) if recipes else None
            fold = f"{finished_trials + 1}/{len(trials)}, " if len(trials) > 1 else ""
            for number, entry in enumerate(entries, 1):
                if entry.error is None:
                    outcome = _attempt(entry, trial, runs)
                    notify(f"{fold}{number}/{len(entries)} {entry.name}: {outcome}")
            finished_trials += 1
    except KeyboardInterrupt:
        for entry in entries:
            del entry.runs[max(finished_trials, 1) :]  # All are ranked on the same texts.
            entry.error = entry.error or (None if entry.runs else Message("Interrupted."))
        if all(entry.error for entry in entries):
            raise
    failed = [entry for entry in entries if entry.error]
    if len(failed) == len(entries):
        first = failed[0]
        raise InputError("Every recipe failed. {name}: {why}", name=first.name, why=first.error)
    ranked = sorted((e for e in entries if not e.error), key=lambda e: e.merit, reverse=True)
    return Comparison(ranked, failed, finished_trials < len(trials))


def compare_models(models: Models, examples: pd.DataFrame, only: Only = None) -> Comparison:
    """Only trained models, on a table of `text` and `label`."""
    return compare_recipes([], [Trial.of_test(examples)], models=models, only=only)


def _attempt(entry: Entry, trial: Trial, runs: TimedRuns | None) -> Message:
    try:
        if isinstance(entry.recipe, SavedModel):
            run = entry.recipe.run(trial.test)
        else:
            assert runs is not None
            run = runs.run(entry.recipe)
        entry.runs.append(run)
    except Exception as error:  # Whatever stops one recipe must not cost hours of the others.
        unexpected = Message("It stopped with {error!r}.", error=error)
        entry.error = error.message if isinstance(error, InputError) else unexpected
        return Message("failed")
    scores = Evaluation(run.answers)
    merit = f"F1 {scores.macro_f1:.2%}" if scores.multi_label else f"{scores.accuracy:.2%}"
    return Message(
        "{merit} in {seconds:.1f} s", merit=merit, seconds=run.fit_seconds or run.predict_seconds
    )
