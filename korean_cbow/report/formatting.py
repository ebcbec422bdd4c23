"""Results as short strings, the same in a terminal and on a page."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from korean_cbow.analysis.comparison import Comparison
from korean_cbow.analysis.evaluation.metrics import Evaluation
from korean_cbow.messages import Message, listed, translate

_LOPSIDED = 0.8  # The share of the commonest label.
_LONGEST_TEXT = 300
_CONTROLS = dict.fromkeys([*range(0x20), *range(0x7F, 0xA0), 0xFFFE, 0xFFFF], " ")


def shorten(value: object, longest: int = _LONGEST_TEXT) -> str:
    """On one line, and with no character that SVG forbids."""
    text = str(value)
    return (text if len(text) <= longest else f"{text[: longest - 1]}…").translate(_CONTROLS)


def cell(value: Any) -> str:
    """A text, a label, a probability, or a list of them."""
    if isinstance(value, list):
        return ", ".join(map(cell, value)) or "-"
    if value is None or value != value:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else shorten(value)


def standing(row: dict[str, Any]) -> str:
    """How a ranked row compares with the best."""
    return {None: "best", True: "significant", False: "unclear"}[row["significant"]]


def accuracy_name(evaluation: Evaluation) -> str:
    return translate("Exact matches" if evaluation.multi_label else "Accuracy")


def ranking(comparison: Comparison) -> pd.DataFrame:
    """The ranked table. Whoever shows it translates the headers."""
    rows = [
        {
            "#": str(row["rank"]),
            **{name.title(): row[name] for name in ("tokenizer", "embedding", "weighting")},
            accuracy_name(comparison.ranked[0].evaluation): f"{row['accuracy']:.2%}",
            "95% interval": f"{100 * row['accuracy_low']:.1f}-{100 * row['accuracy_high']:.1f}",
            "Macro F1": f"{row['macro_f1']:.2%}",
            "Gap": translate(standing(row)),
            "a": _optional(row["sif_a"], "g"),
            "k": _optional(row["n_neighbors"], "d"),
            "Coverage": _optional(row["coverage"], ".1%"),
            "Fit, s": f"{row['fit_seconds']:.1f}",
            "MB": f"{row['model_bytes'] / 1e6:.1f}",
        }
        for row in comparison.rows[: len(comparison.ranked)]
    ]
    return pd.DataFrame(rows)


def _optional(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)


def ranking_notes(evaluation: Evaluation) -> Iterator[Message]:
    """How the recipes were ranked."""
    yield Message(
        "The gap to the best is judged by McNemar's exact test at 5%, corrected for all pairs. "
        "Fit time includes tokenizing and embedding."
    )
    if evaluation.multi_label:
        yield Message(
            "With several labels a text, the rank follows macro F1 "
            "and the gap is a sign test on each text's F1."
        )


def verdicts(evaluation: Evaluation) -> Iterator[Message]:
    """What a reader must know before trusting the accuracy, in plain sentences."""
    guess, score = cell(evaluation.baseline.label), evaluation.baseline.accuracy
    yield Message("Always guessing the commonest answer ({x}) scores {p:.2%}.", x=guess, p=score)
    if not evaluation.beats_baseline:
        yield Message(
            "In accuracy, the model is no better than that guess, as far as these texts can tell."
        )
    if score > _LOPSIDED:
        yield Message(
            "With one label this common, accuracy says little. "
            "Read each label's precision and recall."
        )
    if missed := evaluation.never_found:
        yield Message("The model never found these labels: {labels}", labels=listed(missed))
    if evaluation.accuracy_without_overlap is not None:
        yield Message(
            "{it.overlap:,} test texts ({share:.1%}) are near copies of training texts. "
            "On the others, accuracy is {it.accuracy_without_overlap:.2%}.",
            it=evaluation,
            share=evaluation.overlap / evaluation.total,
        )
    elif evaluation.overlap:
        yield Message(
            "Every test text is a near copy of a training text, "
            "so this score says nothing about new texts."
        )
