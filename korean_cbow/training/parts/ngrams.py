"""Learning n-gram vectors and their weights from the labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from korean_cbow.errors import InputError
from korean_cbow.parallel import thread_map
from korean_cbow.progress import progress
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts.ngram_sum import NgramSum
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.weights import label_weights, sif_weights
from korean_cbow.text.ngrams import JAMO, KIND_MASK
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.parts.base import FittedPart, Fitter
from korean_cbow.training.parts.ngram_counts import FEW_LABELS, collect_ngrams, count_by_label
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
class NgramFitter(Fitter):
    tokenizer: Tokenizer
    settings: SupervisedSettings
    weighting: str
    sif_a: float
    seed: int | None

    scores_labels = True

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
        """Train on all the texts and on each split. Each run has one thread, so that the result
        does not depend on how many there are."""
        assert targets is not None
        settings, sizes, dim = self.settings, self.settings.sizes, axes_for(targets)
        texts = cache.tokens(self.tokenizer, sizes.need_tokens)
        keys, counts, least, bags = collect_ngrams(texts, cache.groups, sizes, settings.min_count)
        if not len(keys):
            raise InputError("The texts share no n-grams to learn from. Are they blank?")
        by_kind = kind_weights(keys)

        def counted(rows: np.ndarray) -> tuple[Any, np.ndarray]:
            return count_by_label(bags, len(keys), targets, rows)

        every = np.arange(len(targets))
        whole = [a + b for a, b in zip(*thread_map(counted, np.array_split(every, 2)), strict=True)]

        def train(split: Split) -> Any:
            """The held-out texts' scores; with none held out, the state."""
            rows, held = split
            by_label, frequency = (a - b for a, b in zip(whole, counted(held), strict=True))
            weights = self._weights(by_label, frequency, len(rows)) * by_kind * (frequency >= least)
            bias = (2 * targets.priors[-dim:] - 1).astype(np.float32)
            vectors = blank_vectors(by_label, dim, len(targets))
            del by_label, frequency
            state = SgdState(weights, weights, vectors, bias, _BIAS_STEP)
            descend(bags, targets, rows, state, settings, self.seed, advance)
            return (
                pool(bags.take(held), weights, state.vectors, True) + bias if len(held) else state
            )

        runs = [(every, np.zeros(0, int)), *splits]
        with progress("Training", len(runs) * settings.epochs) as advance:
            final, *scores = thread_map(train, runs)
        weights, vectors, bias = final.weights, final.vectors, final.bias
        rate, dropout = settings.rate_for_updates(len(targets)), settings.dropout
        part = NgramSum(sizes, keys, weights, counts, vectors, bias, rate, dropout)
        # Each split has its own bias, and the prototypes will add the final one back.
        held_out = np.vstack([np.zeros((0, dim), np.float32), *scores]) - bias
        yield FittedPart(part, held_out, lambda: pool(bags, weights, vectors, True))

    def _weights(self, by_label: Any, frequency: np.ndarray, texts: int) -> np.ndarray:
        if self.weighting == "label":
            return label_weights(by_label, frequency, texts)
        if self.weighting == "sif":
            return sif_weights(frequency, self.sif_a, frequency.sum())
        return np.ones(len(frequency), np.float32)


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
