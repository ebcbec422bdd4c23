"""Choosing how many neighbours vote, and calibrating their vote."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.model.references import Vote, extended
from korean_cbow.search.exact import nearest, unit_rows
from korean_cbow.training.references.calibration import FittedReferences, calibrate
from korean_cbow.training.references.thresholds import has_rare_label
from korean_cbow.training.splits import Split, held_rows
from korean_cbow.training.targets import Targets


def _voters(vectors: np.ndarray, targets: Targets, biased: bool) -> Vote:
    """An uncalibrated vote of one neighbour among the texts whose vector is not zero."""
    rows = np.flatnonzero(vectors.any(axis=1))
    matrix, labels = targets.matrix[rows], len(targets.labels)
    counts = np.diff(matrix.indptr)
    label_sets = np.full((len(rows), counts.max(initial=1)), -1, np.int16)
    label_sets[np.arange(label_sets.shape[1]) < counts[:, None]] = matrix.indices
    return Vote(
        vectors=unit_rows(extended(vectors[rows], biased)),
        label_sets=label_sets,
        weights=targets.weights[rows],
        biased=biased,
        k=1,
        slopes=np.ones(labels),
        intercepts=np.zeros(labels),
    )


def fit_vote(
    vectors: np.ndarray,
    held_out: np.ndarray,
    targets: Targets,
    splits: list[Split],
    counts: Sequence[int],
    biased: bool,
) -> FittedReferences:
    """The vote that does best, from the (texts, dim) vectors of all and of the held-out texts."""
    vote = _voters(vectors, targets, biased)
    if not len(vote.vectors):
        raise InputError("No training text has a token with a vector. Do the tokenizers match?")
    truth = targets[held_rows(splits)]
    found, start = [], 0
    for rest, held in splits:
        others = _voters(vectors[rest], targets[rest], biased)
        neighbours = nearest(
            extended(held_out[start : start + len(held)], biased), others.vectors, max(counts)
        )
        found.append((replace(others, vectors=others.vectors[:0]), *neighbours))
        start += len(held)

    def shares(k: int) -> np.ndarray:
        parts = [others.shares(rows[:, :k], cosines[:, :k]) for others, rows, cosines in found]
        return np.vstack([np.zeros((0, len(targets.labels))), *parts])

    merits = [_merit(shares(k), truth) for k in counts]
    k = counts[int(np.argmax(merits))]
    fit = calibrate(shares(k)[None], truth, keep_order=not has_rare_label(targets.priors))
    # A label that every neighbour has, and no other, must pass its threshold.
    slopes = fit.slopes[0].copy()
    intercepts = fit.intercepts if len(truth) else -slopes / 2
    vote = replace(vote, k=int(k), slopes=slopes, intercepts=intercepts)
    logits = shares(k) * slopes + intercepts
    return FittedReferences(vote, logits, max(merits), {"n_neighbors": vote.k})


def with_new_voters(
    old: Vote, vectors: np.ndarray, targets: Targets, old_labels: np.ndarray
) -> Vote:
    """Both sets of sentences. The new come first, since of equal cosines the first one wins."""
    added = _voters(vectors, targets, old.biased)
    width = max(old.label_sets.shape[1], added.label_sets.shape[1])
    label_sets = [added.label_sets, np.append(old_labels, -1)[old.label_sets]]
    padded = [np.pad(s, [(0, 0), (0, width - s.shape[1])], constant_values=-1) for s in label_sets]
    return replace(
        old,
        vectors=np.vstack([added.vectors, old.vectors]),
        label_sets=np.vstack(padded).astype(np.int16),
        weights=np.append(added.weights, old.weights),
    )


def _merit(shares: np.ndarray, truth: Targets) -> float:
    """Weighted accuracy; for several labels a text, minus the squared error."""
    if truth.multi_label:
        return -float(truth.weights @ ((shares - truth.matrix.toarray()) ** 2).sum(axis=1))
    return float(truth.weights @ (shares.argmax(axis=1) == truth.matrix.indices))
