"""Labels as users give them, turned into a matrix."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any

import numpy as np
from scipy import sparse

from korean_cbow.errors import InputError, check_name
from korean_cbow.limits import MAX_LABELS
from korean_cbow.messages import listed
from korean_cbow.sentences.texts import as_texts, is_missing

_LABEL_SETS = (list, tuple, set, frozenset, np.ndarray)


@dataclass(frozen=True)
class Targets:
    labels: list[Any]
    matrix: sparse.csr_array  # (texts, labels), with a one where the text has the label
    weights: np.ndarray  # (texts,)
    multi_label: bool
    labelled: np.ndarray  # (texts,): false where the label is missing, which no list of them is

    @classmethod
    def of(cls, y: Any, sample_weight: Any = None, known: Sequence[Any] = ()) -> "Targets":
        """From one label a text, a list of labels a text, or a matrix of zeros and ones.

        The labels are those that occur and the `known` ones, sorted.
        """
        rows, is_multi, labelled = label_rows(y)
        flat = list(chain.from_iterable(rows)) if is_multi else rows
        columns_given = range(np.shape(y)[1]) if is_indicator(y) else ()
        labels = _sorted_labels(flat, [*known, *columns_given])
        number_of = {label: number for number, label in enumerate(labels)}
        numbers = np.fromiter(map(number_of.__getitem__, flat), np.int32, len(flat))
        sizes = labelled.astype(int)
        sizes[labelled] = list(map(len, rows)) if is_multi else 1
        offsets, shape = np.append(0, np.cumsum(sizes)), (len(sizes), len(labels))
        matrix = sparse.csr_array((np.ones(len(flat), np.float32), numbers, offsets), shape)
        return cls(labels, matrix, _checked_weights(sample_weight, len(sizes)), is_multi, labelled)

    def __len__(self) -> int:
        return len(self.weights)

    def __getitem__(self, rows: np.ndarray) -> "Targets":
        weights, labelled = self.weights[rows], self.labelled[rows]
        return replace(self, matrix=self.matrix[rows], weights=weights, labelled=labelled)

    @property
    def priors(self) -> np.ndarray:
        return self.matrix.T @ self.weights.astype(np.float64) / self.weights.sum(dtype=np.float64)

    @property
    def strata(self) -> np.ndarray:
        """Each text's label number; of several, the rarest; of none, -1."""
        if not self.multi_label:
            return self.matrix.indices
        rarity = 1 / np.maximum(self.matrix.sum(axis=0), 1)
        rarest = (self.matrix * rarity).tocsr().argmax(axis=1)
        return np.where(np.diff(self.matrix.indptr) > 0, rarest, -1)

    def given(self) -> list[Any]:
        """Each text's label, or its list of labels."""
        flat = np.array(self.labels, object)[self.matrix.indices]
        if not self.multi_label:
            return flat.tolist()
        return [part.tolist() for part in np.split(flat, self.matrix.indptr[1:-1])]

    def weighted(self, class_weight: str | Mapping[Any, float] | None) -> "Targets":
        """With the class weights multiplied in, and the weights scaled to a mean of one."""
        weights = self.weights
        if class_weight is not None:
            counts = np.diff(self.matrix.indptr)
            of_labels = self.matrix @ self._label_weights(class_weight) / np.maximum(counts, 1)
            weights = weights * np.where(counts > 0, of_labels, 1)
        if not weights.any():
            raise InputError("Every text has a weight of zero.")
        return replace(self, weights=(weights / weights[weights > 0].mean()).astype(np.float32))

    def _label_weights(self, class_weight: str | Mapping[Any, float]) -> np.ndarray:
        if not isinstance(class_weight, Mapping):
            check_name("class_weight", class_weight, ["balanced"])
            if not self.multi_label:  # Thresholds do it instead, and leave the probabilities true.
                return np.ones(len(self.labels))
            return 1 / np.maximum(self.priors * len(self.labels), 1e-12)
        names = [str(label) for label in self.labels]
        for label in class_weight:
            check_name("label in class_weight", str(label), names)
        by_name = {str(label): weight for label, weight in class_weight.items()}
        return _checked_weights([by_name.get(name, 1) for name in names], len(names))


def weighted_examples(
    texts: Any, y: Any, sample_weight: Any = None, known: Any = ()
) -> tuple[list[str], Targets, list[str]]:
    """Checked texts and their targets, then the texts with no label. A weight of zero drops one."""
    texts, targets = as_texts(texts), Targets.of(y, sample_weight, known)
    if len(texts) != len(targets):
        raise InputError("Got {x:,} texts but {y:,} labels.", x=len(texts), y=len(targets))
    if not targets.labelled.any():
        raise InputError("There are no texts with a label to train on.")
    counted = targets.weights > 0 if targets.weights.any() else np.ones(len(texts), bool)
    if (kept := counted & targets.labelled).all():
        return texts, targets, []
    unlabelled = list(compress(texts, counted & ~kept))
    return list(compress(texts, kept)), targets[np.flatnonzero(kept)], unlabelled


def check_label_count(targets: Targets) -> None:
    if len(labels := targets.labels) < 2:
        raise InputError("Training needs at least two labels, not one class: {x}.", x=labels)


def check_shared_labels(known: Any, given: Any) -> None:
    """Refuse a file's labels if none of them is known. A file's labels are always strings."""
    ours, theirs = ([str(label) for label in Targets.of(side).labels] for side in (known, given))
    if set(ours).isdisjoint(theirs):
        raise InputError(
            "The model's labels ({ours}) and this file's ({theirs}) have none in common. "
            "Numbers can be renamed with {option.ratings}, as in 0=부정,1=긍정.",
            ours=listed(ours),
            theirs=listed(theirs),
        )


def is_indicator(y: Any) -> bool:
    shape: tuple[int, ...] = getattr(y, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def label_rows(y: Any) -> tuple[list[Any], bool, np.ndarray]:
    """Each labelled text's label or list of labels, whether they are lists, and which texts
    those are."""
    if isinstance(y, str | bytes | Mapping | Set) or not (
        isinstance(y, Iterable) or hasattr(y, "__array__")
    ):
        raise InputError("Training requires y to be passed, but the target y is {y!r:.40}.", y=y)
    if is_indicator(y):
        matrix = y.toarray() if sparse.issparse(y) else np.asarray(y)
        if not np.isin(matrix, (0, 1)).all():
            raise InputError("A table of labels must hold only 0 and 1, a column for each label.")
        return [np.flatnonzero(row).tolist() for row in matrix], True, np.ones(len(matrix), bool)
    rows = np.asarray(y).ravel().tolist() if hasattr(y, "__array__") else list(y)
    kinds, labelled = set(map(type, rows)), np.ones(len(rows), bool)
    if not kinds <= {str, int, bool, list}:  # These are never missing, and are the usual case.
        labelled = ~np.fromiter(map(is_missing, rows), bool, len(rows))
        kinds = set(map(type, rows := list(compress(rows, labelled))))
    are_sets = {issubclass(kind, _LABEL_SETS) for kind in kinds}
    if len(are_sets) > 1:
        raise InputError("Give every text one label, or give every text a list of labels.")
    is_multi = True in are_sets
    return [list(dict.fromkeys(row)) for row in rows] if is_multi else rows, is_multi, labelled


def _sorted_labels(flat: list[Any], known: Sequence[Any]) -> list[Any]:
    labels = [x.item() if isinstance(x, np.generic) else x for x in dict.fromkeys([*known, *flat])]
    if any(map(is_missing, labels)):
        raise InputError("A list of labels holds a missing value (None or NaN). Take it out.")
    if len(labels) > MAX_LABELS:
        raise InputError(
            "There are {count:,} different labels; the limit is {limit:,}. Are they ids or texts?",
            count=len(labels),
            limit=MAX_LABELS,
        )
    if any(isinstance(label, float) and not label.is_integer() for label in labels):
        raise InputError("Unknown label type: continuous numbers. Round them or make them strings.")
    try:
        return sorted(labels)
    except TypeError as error:
        kinds = ", ".join(sorted({type(label).__name__ for label in labels}))
        raise InputError("The labels mix types ({x}). Give them all one type.", x=kinds) from error


def _checked_weights(values: Any, count: int) -> np.ndarray:
    try:
        weights = np.ones(count) if values is None else np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError("Weights must be numbers, not {values!r:.60}.", values=values) from error
    if weights.shape != (count,):
        raise InputError("Expected {n:,} weights, not a shape of {x}.", n=count, x=weights.shape)
    if not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("Weights must be finite numbers from 0 up.")
    return weights
