"""Learning n-gram vectors and their weights from the labels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from korean_cbow.errors import InputError
from korean_cbow.parallel import thread_map
from korean_cbow.progress import progress
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.ngram_sum import NgramSum
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.ngrams import JAMO, KIND_MASK
from korean_cbow.training.ngram_counts import FEW_LABELS, collect_ngrams, count_by_label
from korean_cbow.training.sgd import run_epoch
from korean_cbow.training.splits import Split
from korean_cbow.training.supervised_settings import SupervisedSettings
from korean_cbow.training.targets import Targets

_BIAS_STEP = 0.01
_NO_ANCHORS = np.zeros((0, 0), np.float32)
_DENSE_CELLS = 6_000_000
_JAMO_WEIGHT = 0.35  # Jamo n-grams outnumber all the rest and overlap more.

# From counts by label, counts of texts and the number of texts, to each row's weight.
Weigh = Callable[[np.ndarray | sparse.csr_array, np.ndarray, float], np.ndarray]


@dataclass(frozen=True)
class Learned:
    ngrams: NgramSum
    bags: Bags  # Of the training texts.
    held_out: np.ndarray  # The splits' held-out texts, encoded by vectors that never saw them.


@dataclass(frozen=True)
class Moving:
    """What descent moves, and how far."""

    weights: np.ndarray
    steps: np.ndarray
    vectors: VectorRows
    bias: np.ndarray
    bias_step: float


def learn_ngrams(
    texts: Tokenized,
    groups: np.ndarray,
    targets: Targets,
    settings: SupervisedSettings,
    weigh: Weigh,
    splits: list[Split],
    seed: int | None,
) -> Learned:
    """Train on all the texts and on each split. Each run has one thread, so that the result does
    not depend on how many there are."""
    keys, counts, least_counts, bags = collect_ngrams(
        texts, groups, settings.sizes, settings.min_count
    )
    if not len(keys):
        raise InputError("The texts share no n-grams to learn from. Are they blank?")
    by_kind = kind_weights(keys)

    def train(split: Split) -> tuple[np.ndarray, VectorRows, np.ndarray] | np.ndarray:
        rows, held = split
        by_label, holding = count_by_label(bags, len(keys), targets, rows)
        weights = weigh(by_label, holding, len(rows)) * by_kind * (holding >= least_counts)
        vectors = blank_vectors(by_label, axes_for(targets))
        bias = (2 * targets.priors[-axes_for(targets) :] - 1).astype(np.float32)
        descend(
            bags,
            targets,
            rows,
            Moving(weights, weights, vectors, bias, _BIAS_STEP),
            settings,
            seed,
            advance,
        )
        if not len(held):
            return weights, vectors, bias
        return pool(bags.take(held), weights, vectors, True) + bias

    runs = [(np.arange(len(targets)), np.zeros(0, int)), *splits]
    with progress("Training", len(runs) * settings.epochs) as advance:
        (weights, vectors, bias), *scores = thread_map(train, runs)
    # Each split has its own bias, and the prototypes will add the final one back.
    held_out = np.vstack([np.zeros((0, len(bias)), np.float32), *scores]) - bias
    return Learned(NgramSum(settings.sizes, keys, counts, weights, vectors, bias), bags, held_out)


def axes_for(targets: Targets) -> int:
    """An axis for each label; but two labels that exclude each other are the ends of one."""
    return 1 if len(targets.labels) == 2 and not targets.multi_label else len(targets.labels)


def kind_weights(keys: np.ndarray) -> np.ndarray:
    return np.where(keys & KIND_MASK == JAMO, np.float32(_JAMO_WEIGHT), np.float32(1))


def dense_rows(size: int, dim: int) -> int:
    return size if dim <= FEW_LABELS else min(size, _DENSE_CELLS // dim)


def blank_vectors(by_label: sparse.csr_array, dim: int) -> VectorRows:
    """Zeros. Past a budget, an n-gram has only the axes of the labels that it occurs with."""
    dense = np.zeros((dense_rows(by_label.shape[0], dim), dim), np.float32)
    if len(dense) == by_label.shape[0]:
        return VectorRows(dense)
    rare = by_label[len(dense) :]
    starts, columns = rare.indptr.astype(np.int64), rare.indices.astype(np.uint16)
    return VectorRows(dense, starts, columns, np.zeros(len(columns), np.float32))


def descend(
    bags: Bags,
    targets: Targets,
    rows: np.ndarray,
    moving: Moving,
    settings: SupervisedSettings,
    seed: int | None,
    advance: Callable[[float], None] = lambda amount: None,
    anchors: np.ndarray = _NO_ANCHORS,
) -> None:
    """Move the vectors and the bias, in place, at a rate that falls to zero."""
    rng = np.random.default_rng(seed or 0)
    labels = targets.matrix.indices.astype(np.int32), targets.matrix.indptr.astype(np.int64)
    rates = np.linspace(settings.learning_rate, 0, settings.epochs + 1).tolist()
    for epoch in range(settings.epochs):
        run_epoch(
            rng.permutation(rows),
            *bags,
            *labels,
            targets.weights,
            anchors,
            moving.weights,
            moving.steps,
            *moving.vectors,
            moving.bias,
            moving.bias_step,
            (rates[epoch], rates[epoch + 1]),
            float(settings.dropout),
            rng.integers(2**63, dtype=np.uint64),
        )
        advance(1)
