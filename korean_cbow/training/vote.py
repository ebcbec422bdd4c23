"""Choosing how many neighbours vote, and calibrating their vote."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from korean_cbow.errors import InputError
from korean_cbow.model.references import Vote, extended
from korean_cbow.search.exact import nearest, unit_rows
from korean_cbow.training.calibration import calibrate
from korean_cbow.training.splits import Split
from korean_cbow.training.targets import Targets
from korean_cbow.training.thresholds import has_rare_label

NEIGHBOR_COUNTS = (1, 3, 5, 9, 15, 25, 41, 65, 101)


def voters(vectors: np.ndarray, targets: Targets, biased: bool) -> Vote:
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


def learn_vote(
    vectors: np.ndarray,
    held_out: np.ndarray,
    targets: Targets,
    splits: list[Split],
    counts: Sequence[int],
    biased: bool,
) -> tuple[Vote, np.ndarray, float]:
    """The vote that does best on the held-out texts, their logits, and how well it does."""
    vote = voters(vectors, targets, biased)
    if not len(vote.vectors):
        raise InputError("No training text has a token with a vector. Do the tokenizers match?")
    truth = targets[held_rows(splits)]
    found, start = [], 0
    for rest, held in splits:
        others = voters(vectors[rest], targets[rest], biased)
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
    fit = calibrate(shares(k), truth, keep_order=not has_rare_label(targets.priors))
    # A label that every neighbour has, and no other, must pass its threshold.
    intercepts = fit.intercepts if len(truth) else -fit.slopes / 2
    vote = replace(vote, k=int(k), slopes=fit.slopes, intercepts=intercepts)
    return vote, shares(k) * fit.slopes + intercepts, max(merits)


def held_rows(splits: list[Split]) -> np.ndarray:
    return np.concatenate([np.zeros(0, int), *(held for _, held in splits)])


def _merit(shares: np.ndarray, truth: Targets) -> float:
    """Weighted accuracy; for several labels a text, minus the squared error."""
    if truth.multi_label:
        return -float(truth.weights @ ((shares - truth.matrix.toarray()) ** 2).sum(axis=1))
    return float(truth.weights @ (shares.argmax(axis=1) == truth.matrix.indices))
