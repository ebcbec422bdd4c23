"""Going on training n-gram vectors with new texts."""

from typing import Any

import numpy as np
from scipy import sparse

from korean_cbow.sentences.ngram_index import Bags
from korean_cbow.sentences.ngram_sum import NgramSum
from korean_cbow.sentences.pooling import VectorRows
from korean_cbow.sentences.texts import Tokenized
from korean_cbow.training.ngram_counts import collect_ngrams, count_by_label
from korean_cbow.training.prototypes import label_axes
from korean_cbow.training.supervised import Moving, axes_for, dense_rows, descend, kind_weights
from korean_cbow.training.supervised_settings import SupervisedSettings
from korean_cbow.training.targets import Targets

_CAUTION = 7


def update_ngrams(
    old: NgramSum,
    texts: Tokenized,
    targets: Targets,
    places: np.ndarray,
    priors: np.ndarray,
    recipe: dict[str, Any],
) -> NgramSum:
    """`places` are the old labels' numbers among the targets'; `priors` are the old shares."""
    settings = SupervisedSettings.parse(recipe["embedding_params"]).for_update(len(targets))
    found, found_counts, _, bags = collect_ngrams(texts, old.sizes, settings.min_count, old.index)
    rows = old.index.find(found)
    new_keys = found[rows < 0]
    rows[rows < 0] = len(old.keys) + np.arange(len(new_keys))
    bags = Bags(rows[bags.rows].view(np.uint32), bags.offsets)

    rarest = old.counts <= np.median(old.counts)
    rare_weight = np.median((old.weights / kind_weights(old.keys))[rarest])
    weights = np.append(old.weights, rare_weight * kind_weights(new_keys))
    counts = np.pad(old.counts, (0, len(new_keys)))
    counts[rows] += found_counts
    # The old texts are not here to push back. So the more the new labels' mix differs from the
    # old, the more typical of the new texts an n-gram must be to move; otherwise examples of one
    # label would drag every text toward it.
    skew = np.abs(targets.priors - priors).sum() / max(targets.priors.sum() + priors.sum(), 1e-9)
    old_rates = (counts[rows] - found_counts) / recipe["texts"]
    steps = np.zeros_like(weights)
    steps[rows] = weights[rows] * (found_counts / len(targets) >= _CAUTION * skew * old_rates)

    dim, everything = axes_for(targets), np.arange(len(targets))
    old_axes = np.eye(old.dim, dtype=np.float32)
    bias = old.bias.copy()
    if dim > 1:
        old_axes = np.zeros((old.dim, dim), np.float32)
        old_axes[:, places] = label_axes(len(places), old.dim).T
        bias = np.where(old_axes.any(axis=0), old.bias @ old_axes, np.float32(-1))
    by_label = count_by_label(bags, len(weights), targets, everything)[0]
    vectors = _grown(old.vectors, old_axes, by_label)
    moving = Moving(weights, steps, vectors, bias, bias_step=0.0)
    descend(bags, targets, everything, moving, settings, recipe["random_state"])
    return NgramSum(old.sizes, np.append(old.keys, new_keys), counts, weights, vectors, bias)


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
