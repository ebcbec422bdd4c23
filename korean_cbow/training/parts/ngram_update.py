"""Going on training n-gram vectors with new texts."""

from dataclasses import replace
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.parts import NgramSum, Part
from korean_cbow.sentences.pooling import VectorRows, pool
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.text.copies import near_copy_groups
from korean_cbow.training.parts.ngram_counts import collect_ngrams, count_by_label
from korean_cbow.training.parts.ngram_settings import SupervisedSettings, by_size
from korean_cbow.training.parts.ngrams import SgdState, axes_for, dense_rows, descend, kind_weights
from korean_cbow.training.references.prototypes import label_axes
from korean_cbow.training.targets import Targets

# Chosen on splits of the NSMC, 3i4k and chatbot training files, fed in label-sorted batches.
_STAND_INS_A_TEXT, _STAND_IN_WEIGHT = 8, 2.0
_RATE_FACTOR = 1.4  # New examples have confident scores to overcome.
_STAND_INS = (30, 20_000)  # The fewest, and the most unless the new texts are more still.


class Batch(NamedTuple):
    texts: Tokenized
    targets: Targets
    old_labels: np.ndarray  # The old labels' numbers among the targets'.
    old_texts: int
    seed: int | None
    margins: np.ndarray  # (texts,): the score that each must reach


@singledispatch
def updated_part(old: Part, batch: Batch) -> Part:
    """A part that has also learned the batch. Those not learned from labels stay as they are."""
    return old


@updated_part.register
def _updated_ngrams(old: NgramSum, batch: Batch) -> NgramSum:
    texts, targets, old_labels, old_texts, seed, margins = batch
    settings = SupervisedSettings(dropout=old.dropout).model_copy(
        update=by_size(len(targets)) | {"learning_rate": _RATE_FACTOR * old.learning_rate}
    )
    groups = near_copy_groups(texts.characters)
    found, found_counts, _, bags = collect_ngrams(
        texts, groups, old.sizes, settings.min_count, old.index
    )
    rows = old.index.find(found)
    new_keys = found[rows < 0]
    rows[rows < 0] = len(old.keys) + np.arange(len(new_keys))
    bags = Bags(rows[bags.rows].view(np.uint32), bags.offsets)

    rarest = old.counts <= np.median(old.counts)
    rare_weight = np.median((old.weights / kind_weights(old.keys))[rarest])
    weights = np.append(old.weights, rare_weight * kind_weights(new_keys))
    counts = np.pad(old.counts, (0, len(new_keys)))
    # The old texts are not here to push back, so an n-gram moves by the new texts' share of all
    # that hold it. One that they lack moves as if a single text held it.
    added = np.ones_like(counts)
    added[rows] = found_counts
    steps = weights * added / (added + counts)
    counts[rows] += found_counts

    dim, everything = axes_for(targets), np.arange(len(targets))
    old_axes = axes_map(old.dim, dim, old_labels)
    bias = np.where(old_axes.any(axis=0), old.bias @ old_axes, np.float32(-1))
    by_label = count_by_label(bags, len(weights), targets, everything)[0]
    vectors = _grown(old.vectors, old_axes, by_label)
    state = SgdState(weights, steps, vectors, bias, bias_step=0.0)

    # Stand-ins for the old texts must keep their scores, or a batch of one label would drag every
    # text toward it.
    wanted = max(np.clip(_STAND_INS_A_TEXT * len(targets), *_STAND_INS), len(targets))
    stand_ins = _stand_ins(old.counts, old_texts, min(wanted, old_texts))
    anchors = pool(stand_ins, weights, vectors, True) + bias
    no_labels = sparse.csr_array((len(anchors), len(targets.labels)), dtype=np.float32)
    paces = targets.weights * np.maximum(margins - 1, 1)  # A far margin takes longer steps.
    both = replace(
        targets,
        matrix=sparse.vstack([targets.matrix, no_labels], "csr"),
        weights=np.append(paces, np.full(len(anchors), _STAND_IN_WEIGHT, np.float32)),
        labelled=np.pad(targets.labelled, (0, len(anchors))),
    )
    bags, keys = Bags.joined([bags, stand_ins]), np.append(old.keys, new_keys)
    descend(
        bags, both, np.arange(len(both)), state, settings, seed, anchors=anchors, margins=margins
    )
    return replace(old, keys=keys, counts=counts, weights=weights, vectors=vectors, bias=bias)


def axes_map(old_dim: int, dim: int, old_labels: np.ndarray) -> np.ndarray:
    """(old_dim, dim): from the old labels' axes to theirs among more labels."""
    if dim == 1:
        return np.ones((1, 1), np.float32)
    mapping = np.zeros((old_dim, dim), np.float32)
    mapping[:, old_labels] = label_axes(len(old_labels), old_dim).T
    return mapping


def _stand_ins(counts: np.ndarray, texts: int, wanted: int) -> Bags:
    """Bags of random n-grams, which are as common as they were in the old `texts`."""
    rng, total = np.random.default_rng(0), counts.sum(dtype=np.float64)
    size = max(1, round(total / texts))
    drawn = rng.multinomial(wanted * size, counts.astype(np.float64) / total)
    rows = rng.permutation(np.repeat(np.arange(len(counts), dtype=np.uint32), drawn))
    return Bags(rows, np.arange(wanted + 1) * size)


def _grown(old: VectorRows, old_axes: np.ndarray, by_label: Any) -> VectorRows:
    """The old vectors along their new axes, with zeros for the new n-grams and labels."""
    size, dim = by_label.shape[0], old_axes.shape[1]
    dense_count = len(old.dense) if len(old.values) else max(len(old.dense), dense_rows(size, dim))
    dense = np.pad(old.dense @ old_axes, [(0, dense_count - len(old.dense)), (0, 0)])
    if dense_count == size:
        return VectorRows(dense)
    # The imaginary part keeps a zero from being dropped when the two patterns are added.
    starts = np.pad(old.starts, (0, size - dense_count + 1 - len(old.starts)), "edge")
    columns = old_axes.argmax(axis=1)[old.columns]
    rare = sparse.csr_array((old.values + 1j, columns, starts), (size - dense_count, dim))
    rare = rare + sparse.csr_array(by_label[dense_count:]) * 1j
    values = rare.data.real.astype(np.float32)
    return VectorRows(dense, rare.indptr.astype(np.int64), rare.indices.astype(np.uint16), values)
