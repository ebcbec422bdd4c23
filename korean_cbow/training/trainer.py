"""Fitting a model: its parts, then its references, then its probabilities."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import ceil
from time import perf_counter
from typing import Any
from warnings import catch_warnings

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.model.model import Model
from korean_cbow.parallel import core_count, single_threaded_blas
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.held_out import held_out_score
from korean_cbow.training.marking import find_phrases
from korean_cbow.training.parts.base import FittedPart, ScoringFitter
from korean_cbow.training.plan import Plan, resolve
from korean_cbow.training.recipe import Recipe, is_builder
from korean_cbow.training.references.calibration import FittedReferences, fit_confidence
from korean_cbow.training.references.prototypes import fit_prototypes
from korean_cbow.training.references.thresholds import fit_boosts, has_rare_label
from korean_cbow.training.references.vote import fit_vote
from korean_cbow.training.splits import (
    HELD_OUT_CELLS,
    Split,
    held_rows,
    split_keys,
    validation_folds,
    validation_splits,
)
from korean_cbow.training.targets import Targets, check_label_count, weighted_examples

# How many texts to hold out. These are budgets: more texts cost time and changed little on NSMC.
_CALIBRATION_TEXTS = 4_000
_RARE_TEXTS = 50  # Of the rarest label, to set its threshold by.
_COSTLY_RUN = 4_000_000  # Characters times labels, from where one run takes about a second.
# Fewer unlabelled texts than this, or than labelled ones, teach too little; more take too long.
_LEAST_UNLABELLED, _MOST_UNLABELLED = 100, 100_000
# To time a fit by: a sample that shows only the fixed costs, and a 30th of the texts or more.
_TINY_SAMPLE, _LEAST_SAMPLE, _SAMPLE_PARTS = 20, 500, 30


class Trainer:
    """Fits any number of recipes to one set of texts, tokenizing and embedding them once."""

    def __init__(self, texts: Any, y: Any, sample_weight: Any = None, known: Any = ()) -> None:
        self.texts, self.targets, unlabelled = weighted_examples(texts, y, sample_weight, known)
        check_label_count(self.targets)
        self.cache, self.unlabelled = FitCache(self.texts), _own_corpus(unlabelled)

    def plan(self, recipe: Recipe) -> Plan:
        return resolve(recipe, self.cache, len(self.targets.labels))

    def fit(self, recipe: Recipe) -> Model:
        plans, groups = self._plans(recipe), self.cache.groups
        targets = self.targets.weighted(recipe.class_weight)
        keys = split_keys(groups, targets.strata, recipe.random_state)
        splits = validation_splits(keys, self._held_out_size(plans[-1], targets))
        if not targets.multi_label and np.mean(targets.priors > 0) <= 0.5:
            splits = []  # Most labels are yet to come, and these texts would calibrate it wrongly.

        with single_threaded_blas():
            candidates = (
                (plan, parts, _fit_references(plan, parts, targets, splits))
                for plan in plans
                for parts in product(*(it.fit(self.cache, targets, splits) for it in plan.fitters))
            )
            plan, parts, best = max(candidates, key=lambda candidate: candidate[2].merit)
            held_out = targets[held_rows(splits)]
            confidence = fit_confidence(best.held_out_logits, held_out, self.cache.group_count)
            probabilities = confidence.probabilities(best.held_out_logits)
            boosts = fit_boosts(probabilities, targets, recipe.class_weight)

        learned = {k: v for each in parts for k, v in each.learned.items()} | best.learned
        model = Model(
            encoder=Encoder(plan.tokenizer, [each.part for each in parts]),
            references=best.references,
            labels=targets.labels,
            priors=targets.priors,
            confidence=replace(confidence, boosts=boosts),
            choices=plan.shown | learned,
            given=recipe.described(),
            text_count=len(targets),
            phrases=find_phrases(self.cache, targets, keys),
            kept_texts=list(self.texts) if recipe.keep_sentences else [],
            kept_labels=targets.given() if recipe.keep_sentences else [],
        )
        model.held_out = held_out_score(best, held_out, model.confidence)
        return model

    def expected_seconds(self, recipe: Recipe) -> float:
        """Roughly how long `fit` will take, from fitting the parts to a sample.

        It leaves out a corpus and a vote's search, whose time does not follow the texts'.
        """
        plan, targets = self.plan(recipe), self.targets.weighted(None)
        drawn = np.random.default_rng(0).permutation(len(targets))

        def timed(count: int) -> float:
            rows, started = np.sort(drawn[:count]), perf_counter()
            cache = FitCache([self.texts[row] for row in rows.tolist()])
            # So few texts may be refused or warned of; `fit` will say what holds for them all.
            with suppress(InputError), single_threaded_blas(), catch_warnings(action="ignore"):
                for fitter in (each for each in plan.fitters if not each.reads_corpus):
                    next(fitter.fit(cache, targets[rows], []))
            return perf_counter() - started

        size = min(max(len(targets) // _SAMPLE_PARTS, _LEAST_SAMPLE), len(targets))
        sampled = min(timed(size), timed(size))  # The first also loads kernels and libraries.
        fixed = min(timed(_TINY_SAMPLE), sampled)
        one_run = (sampled - fixed) * len(targets) / size
        runs = 1 + validation_folds(len(targets), self._held_out_size(plan, targets))
        # Counting, calibrating and finding phrases together add about half a run.
        return fixed + one_run * (0.5 + ceil(runs / core_count()))

    def _plans(self, recipe: Recipe) -> list[Plan]:
        """Those for the held-out texts to choose among: without the unlabelled texts, and with."""
        plain, labels = self.plan(recipe), len(self.targets.labels)
        if not self.unlabelled:
            return [plain]
        if is_builder(recipe.word_source):  # It learns word vectors anyway, and more text helps.
            return [resolve(recipe, self.cache, labels, self.unlabelled)]
        if recipe.source is None and len(self.unlabelled) >= max(
            _LEAST_UNLABELLED, len(self.texts)
        ):
            return [plain, resolve(recipe, self.cache, labels, self.unlabelled)]
        return [plain]

    def _held_out_size(self, plan: Plan, targets: Targets) -> int:
        wanted, labels = _CALIBRATION_TEXTS, len(targets.labels)
        if self.cache.characters * labels > _COSTLY_RUN:
            wanted = min(wanted, len(targets) // 2)  # Three folds instead of five.
        if has_rare_label(priors := targets.priors):
            enough = min(_RARE_TEXTS / max(priors.min(), 1e-9), HELD_OUT_CELLS / labels)
            wanted = max(wanted, int(min(enough, len(targets) / 5)))
        if not (plan.neighbor_counts or all(isinstance(it, ScoringFitter) for it in plan.fitters)):
            return max(wanted, HELD_OUT_CELLS // labels)  # Prototypes learn what the axes mean.
        if plan.neighbor_counts or targets.multi_label:
            return wanted
        return min(wanted, HELD_OUT_CELLS // labels)  # All the labels share the few slopes to fit.


def _own_corpus(unlabelled: list[str]) -> list[str]:
    """Different texts, evenly drawn if there are very many."""
    texts = unlabelled[:: 1 + len(unlabelled) // _MOST_UNLABELLED]
    return [texts[row] for row in np.unique(near_copy_groups(texts)).tolist()] if texts else []


def _fit_references(
    plan: Plan, parts: Sequence[FittedPart], targets: Targets, splits: list[Split]
) -> FittedReferences:
    held_out = np.hstack([each.held_out for each in parts])
    biases = Encoder(plan.tokenizer, [each.part for each in parts]).label_biases
    if not plan.neighbor_counts:
        return fit_prototypes(held_out, biases, targets[held_rows(splits)])
    vectors = np.hstack([each.encode_training() for each in parts])
    return fit_vote(vectors, held_out, targets, splits, plan.neighbor_counts, bool(biases))


def fit_encoder(
    recipe: Recipe, texts: list[str], y: Any = None
) -> tuple[Encoder, Callable[[], np.ndarray]]:
    """Only the encoder, and a function that gives the texts' vectors without tokenizing again.

    Of several values of SIF's a it takes the first.
    """
    targets = None
    if recipe.needs_labels:
        texts, targets, _ = weighted_examples(texts, y)
        check_label_count(targets := targets.weighted(None))
    plan = resolve(recipe, cache := FitCache(texts), len(targets.labels) if targets else 0)
    with single_threaded_blas():
        parts = [next(each.fit(cache, targets, [])) for each in plan.fitters]
    encoder = Encoder(plan.tokenizer, [each.part for each in parts])
    return encoder, lambda: np.hstack([each.encode_training() for each in parts])
