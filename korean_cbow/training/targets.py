"""Labels as users give them, turned into a matrix."""

from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, compress
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from korean_cbow.errors import InputError, check_name
from korean_cbow.limits import MAX_LABELS
from korean_cbow.messages import listed
from korean_cbow.model.labels import label_finder
from korean_cbow.sentences.texts import as_texts, is_missing

_ROWS = (list, tuple, np.ndarray)
_LABEL_SETS = (*_ROWS, set, frozenset)


@dataclass(frozen=True)
class Targets:
    labels: list[Any]
    matrix: sparse.csr_array  # (texts, labels), with a one where the text has the label
    weights: np.ndarray  # (texts,)
    multi_label: bool
    labelled: np.ndarray  # (texts,): false where the label is missing, which no list of them is
    from_matrix: bool = False  # They came as zeros and ones.

    @classmethod
    def of(cls, y: Any, sample_weight: Any = None, known: Sequence[Any] = ()) -> "Targets":
        """From one label a text, a list of labels a text, or a matrix of zeros and ones.

        The labels are those that occur and the `known` ones, sorted. They take the type of those.
        """
        rows, is_multi, labelled, width = _label_rows(y)
        flat = list(chain.from_iterable(rows)) if is_multi else rows
        known = _sorted_labels(known)
        own = _column_labels(width, known) if width else _as_known(flat, known)
        labels = _sorted_labels([*known, *own.values()])
        places = {label: number for number, label in enumerate(labels)}
        number_of = {given: places[label] for given, label in own.items()}
        numbers = np.fromiter(map(number_of.__getitem__, flat), np.int32, len(flat))
        sizes = labelled.astype(int)
        sizes[labelled] = list(map(len, rows)) if is_multi else 1
        offsets, shape = np.append(0, np.cumsum(sizes)), (len(sizes), len(labels))
        matrix = sparse.csr_array((np.ones(len(flat), np.float32), numbers, offsets), shape)
        weights = _checked_weights(sample_weight, len(sizes))
        return cls(labels, matrix, weights, is_multi, labelled, bool(width))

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

    def accuracy(self, decided: np.ndarray, labels: Sequence[Any]) -> float:
        """The share of texts that get exactly their labels, by a model's `decide` and `labels`."""
        rows, numbers = decided.nonzero() if decided.ndim == 2 else (np.arange(len(self)), decided)
        places = {label: number for number, label in enumerate(self.labels)}
        columns = np.array([places[label] for label in labels])[numbers]
        given = sparse.csr_array((np.ones(len(rows)), (rows, columns)), self.matrix.shape)
        return float(np.average((given != self.matrix).sum(axis=1) == 0, weights=self.weights))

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
        names, find = [str(label) for label in self.labels], label_finder(self.labels)
        by_name = {str(find(label)): weight for label, weight in class_weight.items()}
        for name in by_name:
            check_name("label in class_weight", name, names)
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
    ours, theirs = (Targets.of(side).labels for side in (known, given))
    if set(ours).isdisjoint(map(label_finder(ours), theirs)):
        raise InputError(
            "The model's labels ({ours}) and this file's ({theirs}) have none in common. "
            "Numbers can be renamed with {option.ratings}, as in 0=부정,1=긍정.",
            ours=listed(ours),
            theirs=listed(theirs),
        )


def pairs_as_sets(y: Any) -> Any:
    """For a model that takes lists of labels, to which [0, 1] is two labels and not a matrix."""
    if _is_table(y) or not isinstance(y, Collection):
        return y
    is_pair = (isinstance(row, _ROWS) and len(row) == 2 and set(row) == {0, 1} for row in y)
    return list(map(set, y)) if all(is_pair) else y


class _LabelRows(NamedTuple):
    rows: list[Any]  # Each labelled text's label, or its list of labels or of column numbers.
    are_lists: bool
    labelled: np.ndarray  # (texts,)
    width: int = 0  # The number of columns, if they came as a matrix.


def _is_table(y: Any) -> bool:
    shape: tuple[int, ...] = getattr(y, "shape", ())
    return len(shape) == 2 and shape[1] > 1


def _label_rows(y: Any) -> _LabelRows:
    if isinstance(y, str | bytes | Mapping | Set) or not (
        isinstance(y, Iterable) or hasattr(y, "__array__")
    ):
        raise InputError("Training requires y to be passed, but the target y is {y!r:.40}.", y=y)
    if _is_table(y):
        matrix = y.toarray() if sparse.issparse(y) else np.asarray(y)
        if not np.isin(matrix, (0, 1)).all():
            raise InputError("A table of labels must hold only 0 and 1, a column for each label.")
        return _matrix_rows(matrix, np.ones(len(matrix), bool))
    rows = np.asarray(y).ravel().tolist() if hasattr(y, "__array__") else list(y)
    kinds, labelled = set(map(type, rows)), np.ones(len(rows), bool)
    if not kinds <= {str, int, bool, list}:  # These are never missing, and are the usual case.
        labelled = ~np.fromiter(map(is_missing, rows), bool, len(rows))
        kinds = set(map(type, rows := list(compress(rows, labelled))))
    are_sets = {issubclass(kind, _LABEL_SETS) for kind in kinds}
    if len(are_sets) > 1:
        raise InputError("Give every text one label, or give every text a list of labels.")
    if True not in are_sets:
        return _LabelRows(rows, False, labelled)
    if _are_matrix_rows(rows):
        return _matrix_rows(np.array(rows), labelled)
    return _LabelRows([list(dict.fromkeys(row)) for row in rows], True, labelled)


def _are_matrix_rows(rows: list[Any]) -> bool:
    """As in scikit-learn, rows of one length that hold only zeros and ones are a matrix."""
    if not all(isinstance(row, _ROWS) and set(row) <= {0, 1} for row in rows):
        return False
    if len(widths := set(map(len, rows))) == 1:
        return min(widths) > 1
    if any(len(set(row)) < len(row) for row in rows):
        raise InputError(
            "The labels look like a matrix of zeros and ones, but its rows have from {least} to "
            "{most} columns. Give every row a column for each label.",
            least=min(widths),
            most=max(widths),
        )
    return False


def _matrix_rows(matrix: np.ndarray, labelled: np.ndarray) -> _LabelRows:
    rows = [np.flatnonzero(row).tolist() for row in matrix]
    return _LabelRows(rows, True, labelled, matrix.shape[1])


def _column_labels(width: int, known: list[Any]) -> dict[Any, Any]:
    """Each column's label: the known ones in order, or else its number."""
    if len(known) == width:
        return dict(enumerate(known))
    if not set(known) <= set(range(width)):
        raise InputError(
            "The matrix of labels has {width} columns, but the model has {count} labels: {labels}. "
            "Give a column for each, or give each text a set of labels.",
            width=width,
            count=len(known),
            labels=listed(known),
        )
    return {column: column for column in range(width)}


def _as_known(flat: list[Any], known: list[Any]) -> dict[Any, Any]:
    """Each different label, and what it is in the type of the known ones."""
    find = label_finder(known)
    own = {label: find(label) for label in dict.fromkeys(flat)}
    words = [label for label in own.values() if isinstance(label, str)]
    if words and known and not isinstance(known[0], str):
        raise InputError(
            "The model's labels ({ours}) are of type {kind}, and these are not: {theirs}. "
            "Rename them, or train a new model.",
            ours=listed(known),
            kind=type(known[0]).__name__,
            theirs=listed(words),
        )
    return own


def _sorted_labels(given: Iterable[Any]) -> list[Any]:
    labels = [x.item() if isinstance(x, np.generic) else x for x in dict.fromkeys(given)]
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
