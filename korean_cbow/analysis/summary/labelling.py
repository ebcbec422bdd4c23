"""Giving rows, and then their clauses, their labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from korean_cbow.analysis.summary.shares import Labelled
from korean_cbow.analysis.themes.clauses import Clauses, on_its_own
from korean_cbow.errors import InputError
from korean_cbow.model.file import load_model
from korean_cbow.model.model import Model
from korean_cbow.tables.examples import checked_labels
from korean_cbow.tables.layout.columns import Columns
from korean_cbow.tables.layout.ratings import RatingScale
from korean_cbow.text.sentiments import NEGATIVE, NEUTRAL, POSITIVE, sentiment_of

MOST_LABELS = 200
_CALIBRATED_TEXTS = 200  # A model of fewer holds its probabilities back, which EM would magnify.
# Below this, a clause keeps the label of its text. One before a 지만 is expected to differ.
_SURE, _SURE_IF_CONCEDED = 0.8, 0.55


def from_model(model: Model, texts: list[str]) -> Labelled:
    _check_count(model.labels)
    probabilities, evidence = model.probabilities(texts)
    known = evidence > 0
    decided = model.confidence.decide(probabilities, evidence)
    if model.multi_label:
        return Labelled(model.labels, decided, known)
    given = (decided[:, None] == np.arange(len(model.labels))) & known[:, None]
    is_calibrated = model.is_calibrated and model.text_count >= _CALIBRATED_TEXTS
    likelihoods = probabilities / (model.priors + 1e-9) + 1e-12 if is_calibrated else None
    return Labelled(model.labels, given, known, likelihoods)


def from_column(
    columns: Columns, texts: list[str], used: list[int], scale: RatingScale | None
) -> Labelled:
    """The labels in the last `used` column, whoever gave them."""
    # In a file from `label` the model's rows count too, since the user's are no random sample.
    column = checked_labels(columns, texts, used, scale, with_models=True)
    _check_count(labels := sorted({label for found in column.labels.values() for label in found}))
    marks = {cell: np.isin(labels, found) for cell, found in column.labels.items()}
    none = np.zeros(len(labels), bool)
    given = np.array([marks.get(cell, none) for cell in column.cells])
    return Labelled(labels, given, np.array([cell in marks for cell in column.cells]))


def complaints_first(labelled: Labelled) -> list[int]:
    """The labels' numbers: any negative one, then the rest by size."""
    sizes, labels = labelled.given.sum(axis=0), labelled.labels
    return sorted(
        range(len(labels)), key=lambda n: (sentiment_of(labels[n]) != NEGATIVE, -sizes[n])
    )


def clauses_by_label(
    clauses: Clauses, rows: Labelled, model: Model | None
) -> dict[Any, np.ndarray]:
    """Each label's clauses. Where the labels are sentiments, a clause may differ from its text."""
    given, sides = rows.given[clauses.rows], list(map(sentiment_of, rows.labels))
    if {POSITIVE, NEGATIVE} <= set(sides) <= {POSITIVE, NEGATIVE, NEUTRAL}:
        judge = model or load_model()
        alone = list(map(on_its_own, clauses.texts))
        probabilities = judge.probabilities(alone)[0]
        is_conceded = np.fromiter(map(str.__ne__, alone, clauses.texts), bool, len(alone))
        is_one_of_several = np.bincount(clauses.rows)[clauses.rows] > 1
        for number, side in enumerate(map(sentiment_of, judge.labels)):
            sure = np.where(is_conceded & (side != NEUTRAL), _SURE_IF_CONCEDED, _SURE)
            moved = (probabilities[:, number] > sure) & is_one_of_several
            moved &= rows.known[clauses.rows]
            # A mere fact within an opinion is no theme of either.
            given[moved] = (np.array(sides) == side) & (given[moved] | (side != NEUTRAL))
    return {rows.labels[n]: np.flatnonzero(given[:, n]) for n in complaints_first(rows)}


def _check_count(labels: Sequence[Any]) -> None:
    if not 0 < len(labels) <= MOST_LABELS:
        raise InputError(
            "A summary takes from 1 to {most} labels, and there are {n:,}.",
            most=MOST_LABELS,
            n=len(labels),
        )
