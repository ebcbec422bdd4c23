"""Auditing labelled texts before training."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from korean_cbow.embeddings.builders import DEFAULT_DIM, check_sizes
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, listed
from korean_cbow.model.model import check_min_probability
from korean_cbow.parallel import slices
from korean_cbow.sentences.texts import as_texts
from korean_cbow.tables.examples import ReadReport
from korean_cbow.text.copies import copy_groups, first_places, near_copy_groups
from korean_cbow.training.cross_validation import disputed_labels
from korean_cbow.training.recipe import Recipe
from korean_cbow.training.targets import Targets, check_label_count

DEFAULT_TOP = 10
DEFAULT_MIN_PROBABILITY = 0.8
_FEW_TEXTS, _LEAST_TEXTS = 5, 30  # Of one label, and in all: fewer cannot fill five folds.
_MANY_TEXTS = 5_000  # From here a model learns enough from two thirds, by the fast preset.
_LOPSIDED = 10  # The ratio of the largest label to the smallest.
_COLUMNS = ["finding", "line", "text", "label", "other_line", "other_label", "probability"]


@dataclass
class Audit:
    """Each table has the `line`, `text` and `label` of a row, and what it clashes with."""

    rows: int
    labels: dict[str, int]  # The commonest first.
    skipped: dict[str, list[int]]  # Reason: line numbers.
    duplicates: pd.DataFrame  # Near copies of `other_line`, with its label.
    conflicts: pd.DataFrame  # Copies of `other_line`, with another label.
    overlap: (
        pd.DataFrame | None
    )  # Test rows that are near copies of the training file's `other_line`.
    suspects: pd.DataFrame | None  # Rows that a model takes for `other_label`, surest first.
    notes: list[str]

    @property
    def tables(self) -> dict[str, pd.DataFrame | None]:
        """The findings by kind; None for a check that was not made."""
        names = ("duplicates", "conflicts", "overlap", "suspects")
        return {name: getattr(self, name) for name in names}

    def findings(self) -> pd.DataFrame:
        """Every finding and skipped row in one table."""
        skipped = [
            pd.DataFrame({"finding": f"skipped: {reason}", "line": lines})
            for reason, lines in self.skipped.items()
        ]
        found = [
            table.assign(finding=name.removesuffix("s"))
            for name, table in self.tables.items()
            if table is not None
        ]
        tables = [table for table in (*skipped, *found) if len(table)] or [pd.DataFrame()]
        table = pd.concat(tables, ignore_index=True).reindex(columns=_COLUMNS)
        return table.astype({"line": "Int64", "other_line": "Int64"})

    def summary(self, top: int = DEFAULT_TOP) -> dict[str, Any]:
        """JSON values: the count of each kind of finding, and the first `top` of each."""
        tables = self.tables.items()
        return {
            "rows": self.rows,
            "skipped": {reason: len(lines) for reason, lines in self.skipped.items()},
            "skipped_lines": self.skipped,
            "labels": self.labels,
            **{name: None if table is None else len(table) for name, table in tables},
            "examples": {n: t.head(top).to_dict("records") for n, t in tables if t is not None},
            "notes": self.notes,
        }


def check_examples(
    examples: pd.DataFrame,
    report: ReadReport | None = None,
    test: pd.DataFrame | None = None,
    test_report: ReadReport | None = None,
    *,
    min_probability: float = DEFAULT_MIN_PROBABILITY,
    random_state: int | None = None,
) -> Audit:
    """Audit a table of `text` and `label`. Without a reader's report, its index gives the lines."""
    check_min_probability(min_probability)
    check_sizes(DEFAULT_DIM, random_state)
    rows = _numbered(examples, report)
    labels = _label_counts(rows)
    notes = _balance_notes(labels)
    overlap = suspects = None
    if test is not None:
        from korean_cbow.analysis.evaluation import Trial  # It loads scikit-learn, which is slow.

        test_rows = _numbered(test, test_report)
        overlap = _beside(test_rows, rows, Trial(rows, test_rows).overlap())
        if unseen := [label for label in _label_counts(test_rows) if label not in labels]:
            notes.append(Message("Labels that only the test file has: {x}.", x=listed(unseen, 10)))
    try:
        suspects = _suspects(rows, labels, min_probability, random_state)
    except InputError as error:
        notes.append(Message("Wrong labels were not looked for. {why}", why=error.message))
    duplicates, conflicts = _repeats(rows)
    return Audit(
        rows=len(rows),
        labels=labels,
        skipped=report.skipped if report else {},
        duplicates=duplicates,
        conflicts=conflicts,
        overlap=overlap,
        suspects=suspects,
        notes=list(map(str, notes)),
    )


class _Texts(Sequence[str]):
    """A column's texts, a slice at a time: as a list of strings they take far more memory."""

    def __init__(self, column: pd.Series) -> None:
        self._array = column.array

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, rows: Any) -> Any:
        taken = self._array[rows]
        return as_texts(taken) if isinstance(rows, slice) else as_texts([taken])[0]

    def __iter__(self) -> Iterator[str]:
        for rows in slices(len(self), _MANY_TEXTS):
            yield from self[rows]


def _numbered(examples: pd.DataFrame, report: ReadReport | None) -> pd.DataFrame:
    if examples.empty:
        raise InputError("There are no rows to check.")
    rows = examples[["text", "label"]].reset_index(drop=True)
    rows.insert(0, "line", pd.Index(report.lines) if report else examples.index.to_flat_index())
    return rows


def _label_sets(rows: pd.DataFrame) -> tuple[np.ndarray, list[tuple[str, ...]]]:
    """Each row's number among the different sets of labels, and those sets."""
    given = rows.label
    if given.dtype == object:  # It may hold lists.
        given = given.map(
            lambda it: tuple(sorted(map(str, it))) if isinstance(it, list) else str(it)
        )
    numbers, sets = pd.factorize(given, use_na_sentinel=False)
    return numbers, [each if isinstance(each, tuple) else (str(each),) for each in sets]


def _label_counts(rows: pd.DataFrame) -> dict[str, int]:
    numbers, sets = _label_sets(rows)
    counts: Counter[str] = Counter()
    for labels, count in zip(sets, np.bincount(numbers).tolist(), strict=True):
        counts.update(dict.fromkeys(labels, count))
    return dict(counts.most_common())


def _repeats(rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The near copies of an earlier row with its labels, and the copies of one with new labels."""
    texts, (numbers, sets), own = _Texts(rows.text), _label_sets(rows), np.arange(len(rows))
    copies = copy_groups(texts)
    repeated = first_places(near_copy_groups(texts) * len(sets) + numbers)
    is_conflict = (copies != own) & (first_places(copies * len(sets) + numbers) == own)
    return (
        _beside(rows, rows, np.where(repeated != own, repeated, -1)),
        _beside(rows, rows, np.where(is_conflict, copies, -1)),
    )


def _beside(rows: pd.DataFrame, others: pd.DataFrame, places: np.ndarray) -> pd.DataFrame:
    """Each of `rows` that has a place among the `others`, with the line and label there."""
    found = rows[places >= 0].reset_index(drop=True)
    matches = others[["line", "label"]].iloc[places[places >= 0]].reset_index(drop=True)
    return found.assign(other_line=matches.line, other_label=matches.label)


def too_few_notes(counts: dict[Any, int]) -> list[Message]:
    rare = listed([label for label, count in counts.items() if count < _FEW_TEXTS], 10)
    message = Message("Labels with fewer than 5 texts, too few to learn: {x}.", x=rare)
    return [message] if rare else []


def _balance_notes(labels: dict[str, int]) -> list[Message]:
    if len(labels) < 2:
        return [Message("Training needs at least two labels.")]
    notes = too_few_notes(labels)
    if (ratio := max(labels.values()) / min(labels.values())) >= _LOPSIDED:
        lopsided = Message(
            "The largest label has {ratio:,.0f} times the texts of the smallest. "
            "Judge a model by each label's F1, since accuracy will say little.",
            ratio=ratio,
        )
        notes.append(lopsided)
    return notes


def _suspects(
    rows: pd.DataFrame, counts: dict[str, int], min_probability: float, seed: int | None
) -> pd.DataFrame:
    """Rows that lack a label which a model trained without them is sure of, the surest first.

    `rows` has `line`, `text` and `label`, and `counts` gives each label's number of rows.
    """
    learnable = {label for label, count in counts.items() if count >= _FEW_TEXTS}
    if len(rows) < _LEAST_TEXTS or len(learnable) < 2:
        raise InputError(
            "That takes {rows} rows, and two labels with {texts} texts each.",
            rows=_LEAST_TEXTS,
            texts=_FEW_TEXTS,
        )
    folds, preset = (3, "fast") if len(rows) >= _MANY_TEXTS else (5, None)
    recipe = Recipe(preset=preset, random_state=seed)
    rows = rows.dropna(subset="label")
    check_label_count(targets := Targets.of(rows.label))
    found = disputed_labels(_Texts(rows.text), targets, recipe, folds)
    suspects = rows.iloc[found.rows].assign(
        other_label=np.array(list(map(str, targets.labels)), object)[found.labels],
        probability=found.probabilities.round(6),
    )
    suspects = suspects[suspects.probability >= min_probability]
    if not targets.multi_label:  # A model never gives a label that it has hardly seen.
        suspects = suspects[suspects.label.map(str).isin(learnable)]
    return suspects.sort_values("probability", ascending=False, kind="stable", ignore_index=True)
