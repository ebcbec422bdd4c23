"""Reading the labels out of the pretrained table, and learning what is on topic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from korean_cbow.parallel import thread_map
from korean_cbow.sentences.encoder import Encoder
from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts.ngram_sum import hashes_of
from korean_cbow.sentences.parts.pretrained_sum import PretrainedSum, installed_table
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.text.tokenizer import Tokenizer
from korean_cbow.training.fit_cache import FitCache
from korean_cbow.training.parts.base import FittedPart, Scorer, ScoringFitter
from korean_cbow.training.parts.ngram_update import Batch, axes_map, updated_part
from korean_cbow.training.parts.ngrams import axes_for
from korean_cbow.training.splits import Split, held_rows
from korean_cbow.training.targets import Targets

# The penalty, in units of the texts' total variance, is 0.9 for 50 texts and grows with their
# number, as the supervised n-grams take over the fine detail. Chosen on the few-label pools.
_PENALTY, _PENALTY_TEXTS, _PENALTY_POWER = 0.9, 50, 0.6
_MOST_TEXTS = 20_000  # A hundred for each axis of the table; more change little.
# This share of on-topic texts starts to lose confidence, over so many standard deviations.
_UNFAMILIAR_SHARE, _RAMP = 0.025, 0.7
_LEAST_HELD_OUT = 40  # Fewer cannot show where that share ends.


@dataclass(frozen=True)
class PretrainedFitter(ScoringFitter):
    tokenizer: Tokenizer
    seed: int | None

    def fit(
        self, cache: FitCache, targets: Targets | None, splits: list[Split]
    ) -> Iterator[FittedPart]:
        assert targets is not None
        texts, table = cache.tokens(self.tokenizer, False), installed_table()
        rows = np.union1d(self._drawn(len(texts)), held_rows(splits))
        bags = _bags(table, texts.characters, rows)
        folds = [np.searchsorted(rows, held) for _, held in splits]
        vectors, targets = table.pooled(bags, True), targets[rows]
        whole, axes = _moments(vectors, targets), axes_for(targets)
        scores = [np.zeros((0, axes), np.float32)]
        for held in folds:
            readout, bias = _ridge(whole - _moments(vectors[held], targets[held]), axes)
            scores.append(vectors[held] @ readout + bias)
        part = replace(table.read_out(*_ridge(whole, axes)), moments=whole)
        part = _with_topic(part, bags, cache.groups[rows] == rows, folds, targets)
        encoder = Encoder(self.tokenizer, [part])
        yield FittedPart(part, np.vstack(scores) - part.bias, lambda: encoder.encode(texts)[0])

    def scorers(self, cache: FitCache, targets: Targets, splits: list[Split]) -> list[Scorer]:
        texts, table = cache.tokens(self.tokenizer, False), installed_table()

        def pooled(rows: np.ndarray) -> np.ndarray:
            return table.pooled(_bags(table, texts.characters, rows), True)

        def scorer(split: Split) -> Scorer:
            own = np.flatnonzero(np.isin(drawn, split[0]))
            readout, bias = _ridge(_moments(vectors[own], targets[drawn[own]]), axes_for(targets))
            return Scorer(lambda rows: pooled(rows) @ readout, bias)

        vectors = pooled(drawn := self._drawn(len(texts)))
        return list(map(scorer, splits))

    def _drawn(self, texts: int) -> np.ndarray:
        return np.random.default_rng(self.seed or 0).permutation(texts)[:_MOST_TEXTS]


@updated_part.register
def _updated_readout(old: PretrainedSum, batch: Batch) -> PretrainedSum:
    """The readout that all the texts so far would give, whatever their order."""
    if old.moments is None:
        return old
    targets, axes, size = batch.targets, axes_for(batch.targets), len(old.moments)
    bags = _bags(old, batch.texts.characters, np.arange(len(targets)))
    if old.counts is not None:
        firsts = np.unique(near_copy_groups(batch.texts.characters))
        added = np.bincount(bags.take(firsts).rows, minlength=len(old.keys))
        old = _counted(old, old.counts + added, old.texts + len(firsts))
    table = old if old.scales is not None else installed_table()
    if table.checksum != old.checksum:  # Its table is gone, so new labels get no say from it.
        spread = axes_map(old.dim, axes, batch.old_labels)
        return replace(old, vectors=old.vectors @ spread, bias=old.bias @ spread)
    table = replace(old, vectors=table.vectors, scales=table.scales, readout=None)
    moments = _moments(table.pooled(bags, True), targets)
    moments[:, np.append(np.arange(size), size + batch.old_labels)] += old.moments
    return replace(table.read_out(*_ridge(moments, axes)), moments=moments)


def _bags(table: PretrainedSum, texts: Sequence[str], rows: np.ndarray) -> Bags:
    chosen = Tokenized([texts[row] for row in rows.tolist()], None)

    def found(chunk: slice) -> Bags:
        return table.index.bags(*hashes_of(chosen[chunk], table.sizes, masked=True)[:2])

    return Bags.joined(thread_map(found, chosen.chunks(table.chunk_characters)))


def _counted(part: PretrainedSum, counts: np.ndarray, texts: int) -> PretrainedSum:
    """The n-grams of a single text are not marked, since they could be chained into it."""
    return replace(part, counts=(counts * (counts > 1)).astype(np.float32), texts=int(texts))


def _with_topic(
    part: PretrainedSum, bags: Bags, is_first: np.ndarray, folds: list[np.ndarray], targets: Targets
) -> PretrainedSum:
    """The part that also knows how familiar a text must be: as nearly all held-out ones are."""

    def counts(rows: np.ndarray) -> np.ndarray:
        return np.bincount(bags.take(rows[is_first[rows]]).rows, minlength=len(part.keys))

    if sum(map(len, folds)) < _LEAST_HELD_OUT:
        return part
    whole, texts = counts(np.arange(len(is_first))), int(is_first.sum())
    rests = (_counted(part, whole - counts(held), texts - is_first[held].sum()) for held in folds)
    scores = np.hstack(
        [it.familiarity(bags.take(held)) for it, held in zip(rests, folds, strict=True)]
    )
    # Where one label is nearly everything, unusual texts are the very ones that the user is after.
    share = _UNFAMILIAR_SHARE * (1 if targets.multi_label else min(1, 2 - 2 * targets.priors.max()))
    threshold, ramp = float(np.quantile(scores, share)), _RAMP * float(scores.std()) + 1e-6
    return replace(_counted(part, whole, texts), threshold=threshold, ramp=ramp)


def _moments(vectors: np.ndarray, targets: Targets) -> np.ndarray:
    """The weighted products of (vector, 1) with itself, then with the texts' labels."""
    inputs = np.hstack([vectors, np.ones_like(vectors[:, :1])])
    weighted = inputs * targets.weights[:, None]
    return np.hstack([weighted.T @ inputs, (targets.matrix.T @ weighted).T], dtype=np.float64)


def _ridge(moments: np.ndarray, axes: int) -> tuple[np.ndarray, np.ndarray]:
    """The (width, axes) readout and the bias that give 1 for a text's label and -1 for the rest."""
    gram, by_label = np.hsplit(moments, [len(moments)])
    texts = max(gram[-1, -1], 1e-6)
    variance = np.trace(gram[:-1, :-1]) / texts - np.square(gram[-1, :-1] / texts).sum()
    penalty = _PENALTY * (texts / _PENALTY_TEXTS) ** _PENALTY_POWER * variance
    penalties = np.diag(np.append(np.full(len(gram) - 1, penalty), 0) + 1e-3)
    plane = np.linalg.solve(gram + penalties, 2 * by_label[:, -axes:] - gram[:, -1:])
    return plane[:-1].astype(np.float32), plane[-1].astype(np.float32)
