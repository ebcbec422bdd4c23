"""Auditing labelled texts before training."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain
from typing import Any

import pandas as pd

from korean_cbow.analysis.evaluation import Trial, evaluate_recipe, split_examples
from korean_cbow.analysis.evaluation.metrics import label_errors
from korean_cbow.embeddings.builders import DEFAULT_DIM, check_sizes
from korean_cbow.errors import InputError
from korean_cbow.messages import Message, listed
from korean_cbow.model.model import check_min_probability
from korean_cbow.tables.examples import ReadReport
from korean_cbow.text.copies import copy_keys, near_copy_groups
from korean_cbow.training.recipe import Recipe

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
        skipped = (
            {"finding": f"skipped: {reason}", "line": line}
            for reason, lines in self.skipped.items()
            for line in lines
        )
        found = (
            {"finding": name.removesuffix("s")} | row
            for name, table in self.tables.items()
            if table is not None
            for row in table.to_dict("records")
        )
        table = pd.DataFrame([*skipped, *found], columns=_COLUMNS)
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
    rows = _keyed(examples, report)
    labels = _label_counts(rows)
    notes = _balance_notes(labels)
    duplicates = rows[rows.duplicated(["group", "label_key"])]
    conflicts = rows[rows.duplicated("key") & ~rows.duplicated(["key", "label_key"])]
    overlap = suspects = None
    if test is not None:
        test_rows = _keyed(test, test_report)
        test_rows["group"] = Trial(rows, test_rows).overlap()
        overlap = _beside_first(test_rows, rows, ["group"])
        if unseen := [label for label in _label_counts(test_rows) if label not in labels]:
            notes.append(Message("Labels that only the test file has: {x}.", x=listed(unseen, 10)))
    try:
        suspects = _suspects(rows, labels, min_probability, random_state)
    except InputError as error:
        notes.append(Message("Wrong labels were not looked for. {why}", why=error.message))
    return Audit(
        rows=len(rows),
        labels=labels,
        skipped=report.skipped if report else {},
        duplicates=_beside_first(duplicates, rows, ["group", "label_key"]),
        conflicts=_beside_first(conflicts, rows, ["key"]),
        overlap=overlap,
        suspects=suspects,
        notes=list(map(str, notes)),
    )


def _keyed(examples: pd.DataFrame, report: ReadReport | None) -> pd.DataFrame:
    if examples.empty:
        raise InputError("There are no rows to check.")
    rows = examples[["text", "label"]].reset_index(drop=True)
    sets = (label if isinstance(label, list) else [label] for label in rows.label)
    return rows.assign(
        line=list(report.lines if report else examples.index),
        key=copy_keys(texts := rows.text.tolist()),
        group=near_copy_groups(texts),
        label_key=[tuple(sorted(map(str, labels))) for labels in sets],
    )


def _beside_first(rows: pd.DataFrame, among: pd.DataFrame, on: list[str]) -> pd.DataFrame:
    """Each of `rows` that has a match, with the line and label of its first one."""
    firsts = among.drop_duplicates(on)[[*on, "line", "label"]]
    firsts = firsts.rename(columns={"line": "other_line", "label": "other_label"})
    return rows.merge(firsts, on=on)[["line", "text", "label", "other_line", "other_label"]]


def _label_counts(rows: pd.DataFrame) -> dict[str, int]:
    return dict(Counter(chain.from_iterable(rows.label_key)).most_common())


def _balance_notes(labels: dict[str, int]) -> list[Message]:
    if len(labels) < 2:
        return [Message("Training needs at least two labels.")]
    notes = []
    if rare := listed([label for label, count in labels.items() if count < _FEW_TEXTS], 10):
        notes.append(Message("Labels with fewer than 5 texts, too few to learn: {x}.", x=rare))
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
    evaluation, _ = evaluate_recipe(recipe, split_examples(rows, folds, seed))
    errors = label_errors(evaluation)
    errors = errors[errors.probability >= min_probability]
    if evaluation.multi_label:
        errors = errors.assign(predicted=[labels[0] for labels in errors.predicted])
    else:  # A model never gives a label that it has hardly seen.
        errors = errors[errors.label.isin(learnable)]
    found = rows.loc[errors.index, ["line", "text", "label"]]
    found = found.assign(other_label=errors.predicted, probability=errors.probability)
    return found.reset_index(drop=True)
