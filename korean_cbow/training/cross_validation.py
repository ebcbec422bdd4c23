"""Labelling every text by vectors that never saw it, without a whole model for each fold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.parallel import single_threaded_blas, slices
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.parts.base import Scorer, ScoringFitter
from korean_cbow.training.plan import resolve
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.references.calibration import calibrate, fit_confidence
from korean_cbow.training.references.prototypes import by_label
from korean_cbow.training.splits import HELD_OUT_CELLS, range_splits, split_keys
from korean_cbow.training.targets import Targets

_TEXTS_AT_ONCE = 20_000  # To score, and so to calibrate on.


class Disputes(NamedTuple):
    rows: np.ndarray
    labels: np.ndarray  # The number of the likeliest label that each gets, but lacks.
    probabilities: np.ndarray


def disputed_labels(texts: Sequence[str], targets: Targets, recipe: Recipe, folds: int) -> Disputes:
    """The texts that get a label which they lack. All the recipe's parts must score labels."""
    cache, targets = FitCache(texts), targets.weighted(None)
    keys = split_keys(cache.groups, targets.strata, recipe.random_state)
    if not (splits := range_splits(keys, np.linspace(0, 1, folds + 1))):
        raise InputError("There are too few different texts to hold any out. Add some.")
    fold_of, labels = np.zeros(len(keys), np.int8), len(targets.labels)
    by_part: list[list[Scorer]] = []
    for fold, (_, held) in enumerate(splits):
        fold_of[held] = fold

    def scores(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(parts, texts, labels), and whether each text has a known n-gram."""
        found = np.empty((len(by_part), len(rows), labels), np.float32)
        known = np.zeros(len(rows), bool)
        for part, scorers in enumerate(by_part):
            for fold, (encode, bias) in enumerate(scorers):
                if len(own := np.flatnonzero(fold_of[rows] == fold)):
                    vectors = encode(rows[own])
                    found[part, own] = by_label(vectors + bias, labels)
                    known[own] |= vectors.any(axis=1)
        return found, known

    with single_threaded_blas():
        for fitter in resolve(recipe, cache, labels).fitters:
            assert isinstance(fitter, ScoringFitter)
            by_part.append(fitter.scorers(cache, targets, splits))
        at_once = min(_TEXTS_AT_ONCE, HELD_OUT_CELLS // labels)
        drawn = np.random.default_rng(recipe.random_state or 0).permutation(len(keys))[:at_once]
        sample, distinct = scores(drawn)[0], cache.group_count
        fit, no_features = calibrate(sample, targets[drawn]), np.zeros(0)
        confidence = fit_confidence(fit.logits(sample, no_features), targets[drawn], distinct)
        batches = []
        for batch in slices(len(keys), at_once):
            found, known = scores(rows := np.arange(batch.start, batch.stop))
            probabilities = confidence.probabilities(fit.logits(found, no_features))
            decided = confidence.decide(probabilities, known)
            given = decided if targets.multi_label else decided[:, None] == np.arange(labels)
            given[targets.matrix[batch].nonzero()] = False
            disputed = np.flatnonzero(given.any(axis=1) & known)
            probabilities = probabilities[disputed] * given[disputed]
            batches.append((rows[disputed], probabilities.argmax(1), probabilities.max(1)))
    return Disputes(*map(np.concatenate, zip(*batches, strict=True)))
