"""Learning n-gram vectors and their weights from the labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from operator import add, sub
from typing import Any

import numpy as np
from scipy import sparse

from korean_cbow.errors import InputError
from korean_cbow.parallel import Result, thread_map
from korean_cbow.progress import progress
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts.ngram_sum import NgramSum
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.weights import label_weights, sif_weights
from korean_cbow.text.ngrams import JAMO, KIND_MASK
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.parts.base import FittedPart, Scorer, ScoringFitter
from korean_cbow.training.parts.ngram_counts import (
    FEW_LABELS,
    Collected,
    collect_ngrams,
    count_by_label,
)
from korean_cbow.training.parts.ngram_settings import SupervisedSettings
from korean_cbow.training.parts.sgd import run_epoch, scratch_for
from korean_cbow.training.splits import Split
from korean_cbow.training.targets import Targets

_BIAS_STEP = 0.01  # Small, since every text moves the bias.
_NO_ANCHORS = np.zeros((0, 0), np.float32)
_USUAL_MARGINS = np.zeros(0, np.float32)
_DENSE_CELLS = 6_000_000  # A budget: 24 MB for each of the runs that share the cores.
# Among very many labels, an n-gram has so many axes for each text that a label has. Half as many
# lost 0.3 points on sentences of Wikipedia, labelled by passage.
_AXES_A_TEXT = 96
_DENSE_SPEED_UP = 3  # A full vector this many times as long still takes less time.
_JAMO_WEIGHT = 0.35  # They outnumber the rest and overlap more. Chosen on NSMC's training file.


@dataclass(frozen=True)
class SgdState:
    """Trainable arrays and their step sizes."""

    weights: np.ndarray  # (n-grams,), which stay fixed
    steps: np.ndarray  # (n-grams,)
    vectors: VectorRows  # (n-grams, dim)
    bias: np.ndarray  # (dim,)
    bias_step: float


@dataclass(frozen=True)
class NgramFitter(ScoringFitter):
    tokenizer: Tokenizer
    settings: SupervisedSettings
    weighting: str
    sif_a: float
    seed: int | None

    @property
    def cost(self) -> float:
        """N-grams a character, times the passes over them; fitted to timings on NSMC."""
        of = self.settings
        ngrams = (
            of.syllables
            + (of.affixes + of.tokens + of.pairs + of.edges) / 2
            + 2.5 * max(of.jamo - 2, 0)
        )
        return 1 + ngrams * (10 + of.epochs) + 250 * (not self.tokenizer.keeps_characters)

    def fit(
        self, cache: FitCache, targets: Targets | None, splits: list[Split]
    ) -> Iterator[FittedPart]:
        assert targets is not None
        (keys, counts, _, bags), settings = (found := self._collect(cache)), self.settings
        everything = np.arange(len(targets)), np.zeros(0, int)

        def finish(state: SgdState, held: np.ndarray) -> Any:
            """The held-out texts' scores; with none held out, the state."""
            return _encode(bags, state, held) + state.bias if len(held) else state

        final, *scores = self._train(found, targets, [everything, *splits], finish)
        weights, vectors, bias = final.weights, final.vectors, final.bias
        rate, dropout = settings.rate_for_updates(len(targets)), settings.dropout
        part = NgramSum(settings.sizes, keys, weights, counts, vectors, bias, rate, dropout)
        # Each split has its own bias, and the prototypes will add the final one back.
        held_out = np.vstack([np.zeros((0, len(bias)), np.float32), *scores]) - bias
        yield FittedPart(part, held_out, lambda: pool(bags, weights, vectors, True))

    def scorers(self, cache: FitCache, targets: Targets, splits: list[Split]) -> list[Scorer]:
        found = self._collect(cache)
        states = self._train(found, targets, splits, lambda state, _: state)
        return [Scorer(partial(_encode, found.bags, state), state.bias) for state in states]

    def _collect(self, cache: FitCache) -> Collected:
        sizes = self.settings.sizes
        texts = cache.tokens(self.tokenizer, sizes.need_tokens)
        found = collect_ngrams(texts, cache.groups, sizes, self.settings.min_count)
        if not len(found.keys):
            raise InputError("The texts share no n-grams to learn from. Are they blank?")
        return found

    def _train(
        self,
        found: Collected,
        targets: Targets,
        splits: list[Split],
        finish: Callable[[SgdState, np.ndarray], Result],
    ) -> list[Result]:
        """What `finish` makes of each split's trained state and held-out rows.

        Each run has one thread, so that the result does not depend on how many there are.
        """
        (keys, _, least, bags), dim = found, axes_for(targets)
        counted = partial(count_by_label, bags, len(keys), targets)
        halves = np.array_split(np.arange(len(targets)), 2)
        whole, by_kind = list(map(add, *thread_map(counted, halves))), kind_weights(keys)

        def blank_state(rows: np.ndarray, held: np.ndarray) -> SgdState:
            by_label, frequency = map(sub, whole, counted(held)) if len(held) else whole
            weights = self._weights(by_label, frequency, len(rows)) * by_kind * (frequency >= least)
            bias = (2 * targets.priors[-dim:] - 1).astype(np.float32)
            vectors = blank_vectors(by_label, dim, len(targets))
            return SgdState(weights, weights, vectors, bias, _BIAS_STEP)

        def run(split: Split) -> Result:
            state = blank_state(*split)
            descend(bags, targets, split[0], state, self.settings, self.seed, advance)
            return finish(state, split[1])

        with progress("Training", len(splits) * self.settings.epochs) as advance:
            return thread_map(run, splits)

    def _weights(self, by_label: Any, frequency: np.ndarray, texts: int) -> np.ndarray:
        if self.weighting == "label":
            return label_weights(by_label, frequency, texts)
        if self.weighting == "sif":
            return sif_weights(frequency, self.sif_a, frequency.sum())
        return np.ones(len(frequency), np.float32)


def _encode(bags: Bags, state: SgdState, rows: np.ndarray) -> np.ndarray:
    return pool(bags.take(rows), state.weights, state.vectors, True)


def axes_for(targets: Targets) -> int:
    """An axis for each label; but two labels that exclude each other are the ends of one."""
    return 1 if len(targets.labels) == 2 and not targets.multi_label else len(targets.labels)


def kind_weights(keys: np.ndarray) -> np.ndarray:
    return np.where(keys & KIND_MASK == JAMO, np.float32(_JAMO_WEIGHT), np.float32(1))


def dense_rows(size: int, dim: int) -> int:
    return size if dim <= FEW_LABELS else min(size, _DENSE_CELLS // dim)


def blank_vectors(by_label: sparse.csr_array, dim: int, texts: int) -> VectorRows:
    """Zeros. Past a budget, an n-gram has only the axes of the labels that it occurs with."""
    size, most_axes = by_label.shape[0], _AXES_A_TEXT * max(texts // dim, 2)
    if dim > _DENSE_SPEED_UP * most_axes:
        dense, rare = np.zeros((0, dim), np.float32), _commonest_labels(by_label, most_axes)
    else:
        dense = np.zeros((dense_rows(size, dim), dim), np.float32)
        if len(dense) == size:
            return VectorRows(dense)
        rare = by_label[len(dense) :]
    starts, columns = rare.indptr.astype(np.int64), rare.indices.astype(np.uint16)
    return VectorRows(dense, starts, columns, np.zeros(len(columns), np.float32))


def _commonest_labels(by_label: sparse.csr_array, most: int) -> sparse.csr_array:
    """With at most so many counts a row. Labels that tie for the last place all go."""
    kept = by_label.copy()
    for row in np.flatnonzero(np.diff(kept.indptr) > most):
        counts = kept.data[kept.indptr[row] : kept.indptr[row + 1]]
        counts[counts <= np.partition(counts, -most - 1)[-most - 1]] = 0
    kept.eliminate_zeros()
    return kept


def descend(
    bags: Bags,
    targets: Targets,
    rows: np.ndarray,
    state: SgdState,
    settings: SupervisedSettings,
    seed: int | None,
    advance: Callable[[float], None] = lambda amount: None,
    anchors: np.ndarray = _NO_ANCHORS,
    margins: np.ndarray = _USUAL_MARGINS,
) -> None:
    """Move the vectors and the bias, in place, at a rate that falls to zero.

    Every second pass trains on the n-grams that the one before left out (antithetic sampling), so
    that the noise of dropout cancels in fewer passes.
    """
    rng = np.random.default_rng(seed or 0)
    labels = targets.matrix.indices.astype(np.int32), targets.matrix.indptr.astype(np.int64)
    rates = np.linspace(settings.learning_rate, 0, settings.epochs + 1).tolist()
    scratch = scratch_for(bags.offsets, len(state.bias))
    for epoch in range(settings.epochs):
        order, mirrored = rng.permutation(rows), epoch % 2 == 1
        if not mirrored:
            random = rng.integers(2**63, dtype=np.uint64)
        run_epoch(
            order,
            *bags,
            *labels,
            targets.weights,
            anchors,
            margins,
            state.weights,
            state.steps,
            *state.vectors,
            state.bias,
            state.bias_step,
            (rates[epoch], rates[epoch + 1]),
            float(settings.dropout),
            random,
            mirrored,
            scratch,
        )
        advance(1)
